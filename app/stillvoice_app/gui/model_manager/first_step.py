"""The one step before a first transcription: getting a model."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from stillvoice.options import AUTO_MODEL
from stillvoice_app.base import model_costs
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.base.wording import size
from stillvoice_app.gui.model_manager.progress import ModelProgress
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, frame, label, row, set_kind
from stillvoice_app.gui.widgets.painted import menu_text
from stillvoice_app.gui.wording import language_name
from stillvoice_app.jobs import model_advice
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_app.settings import Recipe
from stillvoice_models.base.phrases import all_of, sentences
from stillvoice_models.store.catalogue import ModelEntry

_ONCE = tr("After this one download, Stillvoice needs no network.")
_OTHER_LANGUAGE = tr("If your recordings are in another language, choose it in the sidebar first.")
_DROP = tr("You can drop recordings here already. Nothing leaves this computer.")


class ModelStep(QWidget):
    """For while no model on this computer serves the settings, or the open job that waits."""

    models_wanted = Signal()
    model_chosen = Signal(str)
    download_started = Signal()
    #: `show_for` may answer otherwise.
    changed = Signal()

    def __init__(self, models: ModelStore, preferences: Preferences) -> None:
        super().__init__()
        self._models, self._preferences = models, preferences
        self._downloads: list[ModelEntry] = []
        self._at_hand: ModelEntry | None = None
        self._recipe = preferences.now.recipe()
        self._title = label(scale=1.6, bold=True, wrap=True, shrinks=True)
        self.advice, self._next = label(wrap=True, shrinks=True), label(kind="muted", wrap=True, shrinks=True)
        for text in (self._title, self.advice, self._next):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.download = button(tr("Download"), self._download, "primary")
        self.use = button(tr("Use"), self._use, "primary")
        self._others = others = button(tr("Other models, or import one…"), self.models_wanted.emit, "link")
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
        self._recipe = recipe = job.recipe if job else settings.recipe()
        if models.rows is None or models.can_write(recipe) or (job and job.state != State.WAITING):
            return False
        if not recipe.options.possible_languages:  # A language may be chosen after the drop.
            chosen = settings.recipe().options
            recipe = recipe.with_options(language=chosen.language, candidates=chosen.candidates)
        model, is_first = model_advice.to_get(models, recipe), not models.available()
        self._at_hand = model if model and model.available else model_advice.stand_in(models, recipe)
        # The speaker models are small, and asking about them would be a second step.
        wants_speakers = is_first and (settings.tells_voices_apart or not settings.speakers_offered)
        wanted = (models.speakers if wants_speakers else None, model) if model else ()
        self._downloads = [entry for entry in wanted if entry and entry.download_bytes]
        is_lacking = not is_first and not (recipe.is_automatic and self._at_hand)
        self._title.setText(
            shown(model_advice.why_missing(models, recipe))
            if is_lacking
            else tr("One step first: get a speech model")
        )
        self.advice.setText(self._describe(model, recipe))
        coming = tr("“{title}” starts as soon as the model is here.", title=job.title) if job else _DROP
        is_guess = is_first and recipe.is_automatic and not recipe.options.possible_languages
        self._next.setText(f"{_OTHER_LANGUAGE}\n{coming}" if is_guess else coming)
        total = size(sum(entry.download_bytes for entry in self._downloads))
        self.download.setText(tr("Download ({size})", size=total))
        self.download.setVisible(bool(self._downloads))
        set_kind(self.download, "" if self._at_hand else "primary")
        if self._at_hand:
            self.use.setText(tr("Use {model}", model=menu_text(self._at_hand.name)))
        self.use.setVisible(self._at_hand is not None)
        self.setFocusProxy(self.use if self._at_hand else self.download if self._downloads else self._others)
        self.offer.setVisible(models.task is None)
        return True

    def _describe(self, model: ModelEntry | None, recipe: Recipe) -> str:
        if not model:
            return tr("Import it, or choose another.")
        if recipe.is_automatic:
            names = all_of(map(language_name, model_advice.expected_languages(recipe.options)[:3]))
            choice = tr("For {languages}, you get the model “{model}”.", languages=names, model=model.name)
        else:
            choice = tr("You get the model “{model}”.", model=model.name)
        lines = [
            sentences(choice, model_costs.reach(model)),
            model_costs.pace(model.measured, self._models.cpu_speed) if model.measured else "",
            tr("Two small models that tell speakers apart come with it.") * (len(self._downloads) > 1),
            _ONCE * bool(self._downloads),
        ]
        return "\n".join(shown(line) for line in lines if line)

    def _download(self) -> None:
        self.download_started.emit()
        for entry in list(self._downloads):
            self._models.request(ChangeModel("download", entry.name))

    def _use(self) -> None:
        """One that the automatic choice does not count yet is prepared, which needs no network."""
        assert self._at_hand
        automatic = self._recipe.automatic()
        if self._recipe.is_automatic and not self._at_hand.installed:
            self._models.request(ChangeModel("download", self._at_hand.name))
        elif self._at_hand.name in self._models.used_by(automatic):
            self.model_chosen.emit(AUTO_MODEL)
        else:
            self.model_chosen.emit(self._at_hand.name)
