"""Changing the settings and the model."""

from stillvoice.errors import OptionError
from stillvoice.recognizers.abilities import require_abilities
from stillvoice_app.gui.model_manager.dialog import ModelsDialog
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.settings.dialog import SettingsDialog
from stillvoice_app.gui.widgets.banner import folder_offer
from stillvoice_app.gui.wording import device_name
from stillvoice_app.processes.messages import ChangeModel, CompileModel
from stillvoice_models.devices import hardware


class Choices:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._conflict = ""
        parts.options.models_wanted.connect(self.show_models)
        parts.model_step.models_wanted.connect(self.show_models)
        parts.options.model_chosen.connect(self._choose_model)
        parts.model_step.model_chosen.connect(self._choose_model)
        parts.preferences.changed.connect(self._warn_of_conflict)
        parts.models.listed.connect(self._warn_of_conflict)
        parts.models.completed.connect(self._on_model_changed)
        parts.models.compiling.connect(self._tell_of_compile)
        parts.queue.failed.connect(lambda failure: parts.models.refresh() if failure.blames_model else None)
        parts.area.pane_made.connect(lambda pane: pane.glossary_added.connect(self._add_to_glossary))

    def show_settings(self) -> None:
        SettingsDialog(self._parts.preferences, self._parts.area.window()).open()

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
        if conflict != self._conflict:
            self._parts.banner.dismiss(self._conflict)
            self._conflict = conflict
            if conflict:
                self._parts.banner.warn(conflict)

    def _on_model_changed(self, task: ChangeModel, name: str) -> None:
        banner, models = self._parts.banner, self._parts.models
        if task.action == "pack":
            banner.tell(f"Wrote {task.path}.", folder_offer("Show folder", task.path.parent))
        elif task.action != "remove":
            is_row = models.row(name) is not None
            banner.tell(f"The model {name} is ready." if is_row else "The speaker models are ready.")
            now = self._parts.preferences.now
            if hardware.accelerators_for(now.device):
                models.request(CompileModel(name, now.device, now.preset))
        if not models.has(self._parts.preferences.now.model) and (available := models.available()):
            self._choose_model(name if models.row(name) in available else available[-1].name)

    def _tell_of_compile(self, name: str, device: str) -> None:
        what = f"the model {name}" if self._parts.models.row(name) else "the speaker models"
        self._parts.banner.tell(
            f"Compiling {what} for the {device_name(device)} in the background. This happens once, can take "
            "several minutes, and goes on if you close the window."
        )

    def _add_to_glossary(self, term: str) -> None:
        # First, since a model sees only the start of a long glossary.
        self._parts.preferences.update(glossary=(term, *self._parts.preferences.now.glossary))
        self._parts.banner.tell(
            f"“{term}” is in the glossary for recordings you add.", ("Edit…", self.show_settings)
        )
