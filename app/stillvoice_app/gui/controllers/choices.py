"""Changing the settings and the model."""

from stillvoice.errors import OptionError
from stillvoice.options import AUTO_MODEL
from stillvoice.recognizers.abilities import require_abilities
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.model_manager.dialog import ModelsDialog
from stillvoice_app.gui.model_manager.progress import describe_task
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.settings.dialog import SettingsDialog
from stillvoice_app.gui.widgets.messages import MODELS, Kind, Message, Offer, folder_offer
from stillvoice_app.gui.wording import device_name, joined
from stillvoice_app.jobs import model_advice
from stillvoice_app.processes.messages import ChangeModel, CompileModel
from stillvoice_models.base.phrases import sentences
from stillvoice_models.devices import hardware
from stillvoice_models.store.catalogue import CATALOGUE, SPEAKERS


class Choices:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        #: The model whose download or import last failed.
        self._failed = ""
        parts.models.abandoned.connect(self._note_failure)
        parts.model_step.models_wanted.connect(self.show_models)
        parts.model_step.model_chosen.connect(self._choose_model)
        parts.area.arranged.connect(self._warn_of_conflict)
        parts.area.arranged.connect(self._tell_of_progress)
        parts.models.completed.connect(self._on_model_changed)
        parts.models.compiling.connect(self._tell_of_compile)
        parts.queue.failed.connect(lambda failure: parts.models.refresh() if failure.blames_model else None)
        parts.area.pane_made.connect(lambda pane: pane.glossary_added.connect(self._add_to_glossary))

    def show_settings(self) -> None:
        parts, before = self._parts, self._parts.preferences.now.model
        dialog = SettingsDialog(parts.preferences, parts.models, parts.area.window())

        def saved() -> None:
            if parts.preferences.now.model != before:
                self._choose_model(parts.preferences.now.model)

        dialog.accepted.connect(saved)
        dialog.open()

    def show_models(self) -> None:
        parts = self._parts
        parts.models.refresh()
        dialog = ModelsDialog(parts.models, parts.queue, parts.preferences, parts.area.window())
        dialog.model_chosen.connect(self._choose_model)
        dialog.open()

    def _choose_model(self, name: str) -> None:
        self._parts.preferences.update(model=name)
        self._parts.queue.switch_model(name)

    def _warn_of_conflict(self) -> None:
        """Choices that are each fine, but that a job would refuse together."""
        parts, recipe, conflict = self._parts, self._parts.preferences.now.recipe(), ""
        offers: list[Offer] = [(tr("Settings…"), self.show_settings)]
        try:
            if model := parts.models.row(recipe.model):
                require_abilities(recipe.options, model.name, model.abilities)
        except OptionError as error:
            conflict = str(error)
            offers.insert(0, self._automatic_offer())
        # The first step says it by itself.
        if not parts.models.used_by(recipe) and not (parts.models.task or self._shows_step()):
            conflict = sentences(
                model_advice.why_missing(parts.models, recipe), tr("New recordings would wait.")
            )
            if wanted := model_advice.to_get(parts.models, recipe):
                offers.insert(0, parts.model_offers.download(wanted))
        parts.messages.keep("conflict", *[Message(conflict, Kind.WARNING, tuple(offers))] * bool(conflict))

    def _automatic_offer(self) -> Offer:
        return tr("Choose models automatically"), lambda: self._choose_model(AUTO_MODEL)

    def _shows_step(self) -> bool:
        return self._parts.model_step.isVisibleTo(self._parts.area)

    def _tell_of_progress(self) -> None:
        """The first step shows it by itself."""
        parts, models = self._parts, self._parts.models
        if not models.task or self._shows_step():
            parts.messages.keep(models)
            return
        text = joined(*describe_task(models.task, models.progress))
        note, fraction = (models.progress.note, models.progress.fraction) if models.progress else ("", None)
        cancel = tr("Cancel"), models.cancel
        parts.messages.keep(models, Message(text, Kind.WORK, (cancel,), detail=note, fraction=fraction))

    def _note_failure(self, task: ChangeModel) -> None:
        self._failed = task.name

    def _on_model_changed(self, task: ChangeModel, name: str) -> None:
        messages, models, now = self._parts.messages, self._parts.models, self._parts.preferences.now
        if task.action == "pack":
            messages.tell(
                tr("Wrote {file}.", file=task.path), folder_offer(tr("Show folder"), task.path.parent)
            )
            return
        if name != SPEAKERS and not (now.model == AUTO_MODEL or models.has(now.model)):
            self._choose_model(AUTO_MODEL)
        if task.action != "remove":
            if name == self._failed:
                messages.forget(MODELS)
            self._tell_of_arrival(name)
            if hardware.accelerators_for(now.device):
                models.request(CompileModel(name, now.device, now.preset))

    def _tell_of_arrival(self, name: str) -> None:
        messages, models, recipe = (
            self._parts.messages,
            self._parts.models,
            self._parts.preferences.now.recipe(),
        )
        ready = tr("The model {model} is ready.", model=name)
        if name == SPEAKERS:
            messages.tell(tr("The speaker models are ready."))
        elif name in models.used_by(recipe) or (recipe.is_automatic and name in CATALOGUE):
            messages.tell(ready)
        elif name in models.used_by(recipe.automatic()):
            still = tr("New recordings still get {model}.", model=recipe.model)
            messages.tell(sentences(ready, still), self._automatic_offer())
        else:
            messages.tell(ready, (tr("Use it"), lambda: self._choose_model(name)))

    def _tell_of_compile(self, name: str, device: str) -> None:
        device = device_name(device)
        doing = (
            tr("Compiling the model {model} for the {device} in the background.", model=name, device=device)
            if self._parts.models.row(name)
            else tr("Compiling the speaker models for the {device} in the background.", device=device)
        )
        lasting = tr("This happens once, can take several minutes, and goes on if you close the window.")
        self._parts.messages.tell(sentences(doing, lasting))

    def _add_to_glossary(self, term: str) -> None:
        # First, since a model sees only the start of a long glossary.
        self._parts.preferences.update(glossary=(term, *self._parts.preferences.now.glossary))
        self._parts.messages.tell(
            tr("“{term}” is in the glossary for recordings you add.", term=term),
            (tr("Edit…"), self.show_settings),
        )
