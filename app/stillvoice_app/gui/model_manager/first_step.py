"""The one step before a first transcription: getting a model."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stillvoice_app.base.wording import size
from stillvoice_app.gui.model_manager.dialog import ask_for_model_file
from stillvoice_app.gui.model_manager.progress import ModelProgress
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, frame, label, row, set_kind
from stillvoice_app.gui.widgets.painted import menu_text
from stillvoice_app.jobs.job import State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.processes.messages import ChangeModel


class ModelStep(QWidget):
    """Shown while the chosen model, or one that a job waits for, is not on this computer."""

    models_wanted = Signal()
    model_chosen = Signal(str)

    def __init__(self, models: ModelStore, queue: JobQueue, preferences: Preferences) -> None:
        super().__init__()
        self._models, self._queue, self._preferences = models, queue, preferences
        self._wanted = self._at_hand = ""
        self._title, self._detail = label(scale=1.15, bold=True), label(kind="muted", wrap=True)
        self.download = button("Download", self._download, "primary")
        self.use = button("Use", lambda: self.model_chosen.emit(self._at_hand), "primary")
        actions = row(
            self.use,
            self.download,
            button("Import from a file…", lambda: ask_for_model_file(self, models)),
            button("Other models…", self.models_wanted.emit, "link"),
            STRETCH,
        )
        self.offer = frame(column(self._title, self._detail, 6, actions, spacing=4, margins=(18, 16)), "card")
        self.progress = ModelProgress(models)
        self.setLayout(column(self.offer, self.progress, margins=(16, 16, 16, 0)))
        for signal in (models.progressed, queue.changed, preferences.changed):
            signal.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        names = dict.fromkeys(job.recipe.model for job in self._queue.jobs if job.state == State.WAITING)
        missing = [name for name in (*names, self._preferences.now.model) if self._models.lacks(name)]
        offering = bool(missing) and not self._models.task
        self.offer.setVisible(offering)
        self.setVisible(offering or self._models.task is not None)
        if not offering:
            return
        self._wanted = missing[0]
        self._at_hand = self._models.stand_in_for(self._wanted) or ""
        self.use.setText(f"Use {menu_text(self._at_hand)}")
        self.use.setVisible(bool(self._at_hand))
        set_kind(self.download, "" if self._at_hand else "primary")
        listed = self._models.row(self._wanted)
        self._title.setText(
            f"The model {self._wanted} is not on this computer"
            if self._models.available()
            else "One step first: get a speech model"
        )
        self._detail.setText(
            "Download it once, and Stillvoice works with no network from then on. "
            "On a computer that is never online, import a model pack."
        )
        self.download.setVisible(bool(listed and listed.download_bytes))
        if listed:
            self.download.setText(f"Download {listed.name} ({size(listed.download_bytes)})")

    def _download(self) -> None:
        self._models.request(ChangeModel("download", self._wanted))
