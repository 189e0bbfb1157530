"""Changing the settings and the model."""

from stillvoice.errors import OptionError
from stillvoice.recognizers.abilities import require_abilities
from stillvoice_app.gui.model_manager.dialog import ModelsDialog
from stillvoice_app.gui.model_manager.progress import describe_task
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.settings.dialog import SettingsDialog
from stillvoice_app.gui.widgets.messages import Kind, Message, folder_offer
from stillvoice_app.gui.wording import device_name, joined
from stillvoice_app.processes.messages import ChangeModel, CompileModel
from stillvoice_models.devices import hardware


class Choices:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        parts.model_step.models_wanted.connect(self.show_models)
        parts.model_step.model_chosen.connect(self._choose_model)
        parts.preferences.changed.connect(self._warn_of_conflict)
        parts.models.listed.connect(self._warn_of_conflict)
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
        recipe, conflict = self._parts.preferences.now.recipe(), ""
        try:
            if model := self._parts.models.row(recipe.model):
                require_abilities(recipe.options, model.name, model.abilities)
        except OptionError as error:
            conflict = str(error)
        warning = Message(conflict, Kind.WARNING, (("Settings…", self.show_settings),))
        self._parts.messages.keep("conflict", *[warning] * bool(conflict))

    def _tell_of_progress(self) -> None:
        """The first step shows it by itself."""
        parts, models = self._parts, self._parts.models
        if not models.task or parts.model_step.isVisibleTo(parts.area):
            parts.messages.keep(models)
            return
        text = joined(*describe_task(models.task, models.progress))
        note, fraction = (models.progress.note, models.progress.fraction) if models.progress else ("", None)
        cancel = "Cancel", models.cancel
        parts.messages.keep(models, Message(text, Kind.WORK, (cancel,), detail=note, fraction=fraction))

    def _on_model_changed(self, task: ChangeModel, name: str) -> None:
        messages, models = self._parts.messages, self._parts.models
        if task.action == "pack":
            messages.tell(f"Wrote {task.path}.", folder_offer("Show folder", task.path.parent))
        elif task.action != "remove":
            is_row = models.row(name) is not None
            messages.tell(f"The model {name} is ready." if is_row else "The speaker models are ready.")
            now = self._parts.preferences.now
            if hardware.accelerators_for(now.device):
                models.request(CompileModel(name, now.device, now.preset))
        if not models.has(self._parts.preferences.now.model) and (available := models.available()):
            self._choose_model(name if models.row(name) in available else available[-1].name)

    def _tell_of_compile(self, name: str, device: str) -> None:
        doing = (
            f"Compiling the model {name} for the {device_name(device)} in the background."
            if self._parts.models.row(name)
            else f"Compiling the speaker models for the {device_name(device)} in the background."
        )
        lasting = "This happens once, can take several minutes, and goes on if you close the window."
        self._parts.messages.tell(f"{doing} {lasting}")

    def _add_to_glossary(self, term: str) -> None:
        # First, since a model sees only the start of a long glossary.
        self._parts.preferences.update(glossary=(term, *self._parts.preferences.now.glossary))
        self._parts.messages.tell(
            f"“{term}” is in the glossary for recordings you add.", ("Edit…", self.show_settings)
        )
