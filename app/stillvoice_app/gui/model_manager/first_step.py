"""The one step before a first transcription: getting a model."""

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QWidget

from stillvoice.options import DEFAULT_MODEL, Options
from stillvoice_app.base import model_costs
from stillvoice_app.base.wording import size
from stillvoice_app.gui.model_manager.comparison import Comparison
from stillvoice_app.gui.model_manager.dialog import ask_for_model_file
from stillvoice_app.gui.model_manager.progress import ModelProgress
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, frame, label, row, set_kind
from stillvoice_app.gui.widgets.painted import menu_text
from stillvoice_app.jobs.job import State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_models.store.catalogue import ModelEntry
from stillvoice_models.store.recommending import suggestion

#: Shown beside the default on a first run, for a computer on which that is slow.
_QUICKER = "base"


class ModelStep(QWidget):
    """Shown while the chosen model, or one that a job waits for, is not on this computer."""

    models_wanted = Signal()
    model_chosen = Signal(str)

    def __init__(self, models: ModelStore, queue: JobQueue, preferences: Preferences) -> None:
        super().__init__()
        self._models, self._queue, self._preferences = models, queue, preferences
        self._wanted = self._at_hand = self._suggested = ""
        self._title, self._detail = label(scale=1.15, bold=True), label(kind="muted", wrap=True)
        self.comparison, self.advice = Comparison(), label(wrap=True)
        self.download = button("Download", lambda: self._download(self._wanted), "primary")
        self.download_suggested = button("Download", lambda: self._download(self._suggested))
        self.use = button("Use", lambda: self.model_chosen.emit(self._at_hand), "primary")
        actions = row(
            self.use,
            self.download,
            self.download_suggested,
            button("Import…", lambda: ask_for_model_file(self, models)),
            button("Other models…", self.models_wanted.emit, "link"),
            STRETCH,
        )
        parts = self._title, self._detail, self.comparison, self.advice, 6, actions
        self.offer = frame(column(*parts, spacing=4, margins=(18, 16)), "card")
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
            self.download.setText(_download_text(listed))
        self._recommend()

    def _recommend(self) -> None:
        """Another model is suggested only on a first run, to somebody who has not chosen one."""
        rows, speed = self._models.rows or [], self._models.cpu_speed
        options = self._preferences.now.recipe().options
        first_run = not self._at_hand and self._wanted == self._preferences.now.model == DEFAULT_MODEL
        suggested = suggestion(rows, speed, translating=options.translate) if first_run else None
        self._suggested = suggested.name if suggested else ""
        shown = (self._wanted, self._suggested, _QUICKER if first_run else self._at_hand)
        self.comparison.show_models([model for model in rows if model.name in shown], speed)
        self.advice.setVisible(bool(suggested))
        self.download_suggested.setVisible(bool(suggested))
        if suggested:
            self.advice.setText(model_costs.suggesting(suggested))
            self.download_suggested.setText(_download_text(suggested))
        leads = bool(suggested) and _expects_other_languages(options)
        set_kind(self.download_suggested, "primary" if leads else "")
        set_kind(self.download, "" if leads or self._at_hand else "primary")

    def _download(self, name: str) -> None:
        self._models.request(ChangeModel("download", name))


def _download_text(model: ModelEntry) -> str:
    return f"Download {model.name} ({size(model.download_bytes)})"


def _expects_other_languages(options: Options) -> bool:
    """Until a language is chosen, the computer's own is the best guess."""
    if chosen := (options.language,) if options.language else options.candidates:
        return set(chosen) != {"en"}
    return QLocale().language() not in (QLocale.Language.English, QLocale.Language.C)
