"""The model download, import or packing under way, with its Cancel button."""

from PySide6.QtWidgets import QFrame

from stillvoice_app.base.wording import size
from stillvoice_app.gui.widgets.basics import STRETCH, ProgressBar, button, column, label, row
from stillvoice_app.jobs.model_store import ModelStore

_VERBS = {"download": "Downloading", "import": "Importing", "pack": "Packing", "remove": "Removing"}


class ModelProgress(QFrame):
    def __init__(self, models: ModelStore) -> None:
        super().__init__()
        self.setObjectName("card")
        self._models = models
        self._what, self._amount = label(bold=True, shrinks=True), label(kind="muted")
        self._bar = ProgressBar("Model progress")
        self._note = label(kind="muted", wrap=True)
        self.cancel = button("Cancel", models.cancel, "link")
        self.setLayout(
            column(
                row(self._what, self._amount, STRETCH, self.cancel), self._bar, self._note, margins=(14, 12)
            )
        )
        models.progressed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        task, progress = self._models.task, self._models.progress
        self.setVisible(task is not None)
        if task:
            preparing = progress and progress.phase == "preparing" and task.action == "download"
            verb = "Preparing" if preparing else _VERBS[task.action]
            self._what.setText(f"{verb} {task.name or task.path.name}")
            self._amount.setText(
                f"{size(progress.done)} of {size(progress.total)}" if progress and progress.total else ""
            )
            self._note.setText(progress.note if progress else "")
            self._note.setVisible(bool(self._note.text()))
            self._bar.show_fraction(progress.fraction if progress else None)
