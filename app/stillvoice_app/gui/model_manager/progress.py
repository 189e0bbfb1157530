"""The model download, import or packing under way, with its Cancel button."""

from PySide6.QtWidgets import QFrame

from stillvoice import Progress
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.base.wording import size
from stillvoice_app.gui.widgets.basics import STRETCH, ProgressBar, button, column, label, row
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_models.store.catalogue import SPEAKERS


def describe_task(task: ChangeModel, progress: Progress | None) -> tuple[str, str]:
    """What is being done, and to how much."""
    is_preparing = progress and progress.phase == "preparing" and task.action == "download"
    name = task.name or task.path.name
    doing = {
        "download": tr("Downloading {model}", model=name),
        "prepare": tr("Preparing {model}", model=name),
        "import": tr("Importing {model}", model=name),
        "pack": tr("Packing {model}", model=name),
        "remove": tr("Removing {model}", model=name),
    }["prepare" if is_preparing else task.action]
    if task == ChangeModel("download", SPEAKERS):
        doing = tr("Downloading the speaker models")
    if not (progress and progress.total):
        return doing, ""
    # Translators: such as "20 MB of 75 MB".
    return doing, tr("{done} of {total}", done=size(progress.done), total=size(progress.total))


class ModelProgress(QFrame):
    def __init__(self, models: ModelStore) -> None:
        super().__init__()
        self.setObjectName("card")
        self._models = models
        self._what, self._amount = label(bold=True, shrinks=True), label(kind="muted")
        self._bar = ProgressBar(tr("Model progress"))
        self._note = label(kind="muted", wrap=True)
        self.cancel = button(tr("Cancel"), models.cancel, "link")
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
            doing, amount = describe_task(task, progress)
            self._what.setText(doing)
            self._amount.setText(amount)
            self._note.setText(shown(progress.note) if progress else "")
            self._note.setVisible(bool(self._note.text()))
            self._bar.show_fraction(progress.fraction if progress else None)
