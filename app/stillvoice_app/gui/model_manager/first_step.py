"""The one step before a first transcription: getting a model."""

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtWidgets import QWidget

from stillvoice.options import DEFAULT_MODEL
from stillvoice.text.languages import LANGUAGES
from stillvoice_app.base import model_costs
from stillvoice_app.base.wording import size
from stillvoice_app.gui.model_manager.progress import ModelProgress
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, frame, label, row, set_kind
from stillvoice_app.gui.widgets.painted import menu_text
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_app.settings import Recipe
from stillvoice_models.store.catalogue import ModelEntry
from stillvoice_models.store.recommending import first_download

_ONCE = "After this one download, Stillvoice needs no network."


class ModelStep(QWidget):
    """For while the chosen model, or the one that the open job waits for, is not on this computer."""

    models_wanted = Signal()
    model_chosen = Signal(str)
    download_started = Signal()
    #: `show_for` may answer otherwise.
    changed = Signal()

    def __init__(self, models: ModelStore, preferences: Preferences) -> None:
        super().__init__()
        self._models, self._preferences = models, preferences
        self._downloads: list[ModelEntry] = []
        self._at_hand = ""
        self._title = label(scale=1.6, bold=True, wrap=True, shrinks=True)
        self.advice, self._next = label(wrap=True, shrinks=True), label(kind="muted", wrap=True, shrinks=True)
        for text in (self._title, self.advice, self._next):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.download = button("Download", self._download, "primary")
        self.use = button("Use", lambda: self.model_chosen.emit(self._at_hand), "primary")
        others = button("Other models, or import one…", self.models_wanted.emit, "link")
        self.offer = frame(
            column(row(STRETCH, self.use, self.download, STRETCH), row(STRETCH, others, STRETCH))
        )
        self.progress = ModelProgress(models)
        action = frame(column(self.offer, self.progress, STRETCH, spacing=0))
        action.setMinimumHeight(self.offer.sizeHint().height() + 16)  # so that the words above hold still
        self.setLayout(column(self._title, self.advice, 8, action, self._next))
        for signal in (models.progressed, preferences.changed):
            signal.connect(self.changed)

    def show_for(self, job: Job | None) -> bool:
        """Returns whether there is a step to take."""
        models, settings = self._models, self._preferences.now
        recipe = job.recipe if job else settings.recipe()
        if not models.lacks(recipe.model) or (job and job.state != State.WAITING):
            return False
        self._at_hand = models.stand_in_for(recipe.model) or ""
        is_first = not self._at_hand
        model = recommended(models, recipe) if is_first and recipe.model == DEFAULT_MODEL else None
        model = model or models.row(recipe.model)
        # The speaker models are small, and asking about them would be a second step.
        wants_speakers = is_first and (settings.tells_voices_apart or not settings.speakers_offered)
        wanted = (models.speakers if wants_speakers else None, model) if model else ()
        self._downloads = [entry for entry in wanted if entry and entry.download_bytes]
        self._title.setText(
            "One step first: get a speech model"
            if is_first
            else f"The model {recipe.model} is not on this computer"
        )
        self.advice.setText(self._describe(model))
        self._next.setText(
            f"“{job.title}” starts as soon as the model is here."
            if job
            else "You can drop recordings here already. Nothing leaves this computer."
        )
        self.download.setText(f"Download ({size(sum(entry.download_bytes for entry in self._downloads))})")
        self.download.setVisible(bool(self._downloads))
        set_kind(self.download, "primary" if is_first else "")
        self.use.setText(f"Use {menu_text(self._at_hand)}")
        self.use.setVisible(not is_first)
        self.setFocusProxy(self.download if is_first else self.use)
        self.offer.setVisible(models.task is None)
        return True

    def _describe(self, model: ModelEntry | None) -> str:
        if not model:
            return "Import it, or choose another."
        sentences = [
            f"You get the model “{model.name}”, and what it takes to tell speakers apart."
            if len(self._downloads) > 1
            else f"You get the model “{model.name}”.",
            model_costs.pace(model.measured, self._models.cpu_speed) if model.measured else "",
            _ONCE,
        ]
        return "\n".join(filter(None, sentences))

    def _download(self) -> None:
        self.download_started.emit()
        for entry in list(self._downloads):
            self._models.request(ChangeModel("download", entry.name))


def recommended(models: ModelStore, recipe: Recipe) -> ModelEntry | None:
    """Until a language is chosen, the computer's own is the best guess."""
    options, own = recipe.options, QLocale().name().partition("_")[0].replace("nb", "no")
    languages = (options.language,) if options.language else options.candidates
    languages = languages or (own if own in LANGUAGES else "en",)
    return first_download(models.rows or [], models.cpu_speed, languages, translating=options.translate)
