"""Listing, downloading, importing, packing and removing models."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QPushButton, QScrollArea, QWidget

from stillvoice.options import AUTO_MODEL
from stillvoice_app.base import model_costs
from stillvoice_app.base.wording import size
from stillvoice_app.gui import wording
from stillvoice_app.gui.model_manager.progress import ModelProgress
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, frame, label, row
from stillvoice_app.gui.widgets.dialogs import Dialog, confirm
from stillvoice_app.gui.widgets.drops import DropCatcher
from stillvoice_app.jobs import model_advice
from stillvoice_app.jobs.job import State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_app.settings import Recipe
from stillvoice_models.store.catalogue import DETECTOR, SPEAKERS, ModelEntry


def ask_for_model_file(parent: QWidget, models: ModelStore) -> None:
    path, _ = QFileDialog.getOpenFileName(parent, "Import a model", "", "Models (*.zip *.pt);;All files (*)")
    if path:
        models.request(ChangeModel("import", path=Path(path)))


class ModelsDialog(Dialog):
    model_chosen = Signal(str)

    def __init__(
        self, models: ModelStore, queue: JobQueue, preferences: Preferences, parent: QWidget
    ) -> None:
        super().__init__("Models", parent)
        self.fit(760, 620)
        self._models, self._queue, self._preferences = models, queue, preferences
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._shown: object = None
        self.lay_out(
            label("Speech models", scale=1.4, bold=True),
            label("Each is downloaded once, and then needs no network.", "muted"),
            self._list,
            label(model_costs.CAVEAT, "muted", scale=0.92, wrap=True),
            self.problem,
            ModelProgress(models),
            4,
            row(
                button("Import a file…", lambda: ask_for_model_file(self, models)),
                button("Import a folder…", self._import_folder),
                STRETCH,
                close := button("Close", self.accept),
            ),
        )
        close.setFocus()
        DropCatcher(self, "Drop to import").dropped.connect(self._import)
        models.listed.connect(self._refresh)
        models.problem.connect(self.show_problem)
        models.progressed.connect(self._on_progress)
        preferences.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        rows = sorted(
            self._models.rows or (), key=lambda model: (not model.available, not self._suggests(model))
        )
        if speakers := self._models.speakers:
            rows.insert(sum(model.available or self._suggests(model) for model in rows), speakers)
        if (rows, self._preferences.now.recipe()) == self._shown:
            return
        self._shown = rows, self._preferences.now.recipe()
        # The old page may hold the button whose click led here.
        if old := self._list.takeWidget():
            old.setParent(self)
            old.deleteLater()
        page = column(self._automatic_row(), *map(self._row, rows), STRETCH, spacing=0)
        self._list.setWidget(frame(page, "page"))

    def _automatic_row(self) -> QFrame:
        recipe = self._preferences.now.recipe()
        advice = "Takes the best of your models for each language and task."
        if self._models.can_write(recipe.automatic()):
            first, *second = self._models.used_by(recipe.automatic())
            advice += f" With your choices that is {first}" + (
                f" where it does as well as {second[0]}, and otherwise {second[0]}." if second else "."
            )
        use = [] if recipe.is_automatic else [button("Use", lambda: self.model_chosen.emit(AUTO_MODEL))]
        return _row(wording.model_name(AUTO_MODEL), "", "In use" * recipe.is_automatic, [advice], use)

    def _suggests(self, model: ModelEntry) -> bool:
        return model == model_advice.recommended(self._models, self._preferences.now.recipe().options)

    def _row(self, model: ModelEntry) -> QFrame:
        in_use = model.available and model.name == self._preferences.now.model
        facts = wording.joined(
            model_costs.languages(model),
            "translates" if model.abilities.translates else "",
            f"{size(model.size_bytes)} on disk" if model.installed else "",
        )
        lines = [model.advice]
        if model.name == model_advice.detecting(self._models):
            lines[0] += " It tells the language for models that can't."
        elif model.abilities.needs_detector and not model.available:
            lines[0] += f" It comes with {DETECTOR}, which tells it the language."
        if model.measured:
            lines.append(model_costs.summary(model.measured, self._models.cpu_speed))
        is_used = model.name in self._models.used_by(self._preferences.now.recipe())
        badge = "In use" * is_used if model.available else "Suggested" * self._suggests(model)
        return _row(model.name, facts, badge, lines, self._actions(model, in_use))

    def _actions(self, model: ModelEntry, in_use: bool) -> list[QPushButton]:
        name = model.name
        if not model.available:
            text = f"Download {size(model.download_bytes)}"
            return [button(text, lambda: self._models.request(ChangeModel("download", name)))]
        pack = button(
            "Pack…",
            lambda: self._pack(name),
            "link",
            tip="Write one file to carry to a computer with no network",
        )
        actions = [pack]
        if model.installed:
            actions.append(button("Remove", lambda: self._remove(name), "link"))
        if not in_use and model != self._models.speakers:
            actions.append(button("Use only this", lambda: self.model_chosen.emit(name)))
        return actions

    def _import_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Import a model's folder"):
            self._import([Path(folder)])

    def _import(self, paths: list[Path]) -> None:
        for path in paths:
            self._models.request(ChangeModel("import", path=path))

    def _pack(self, name: str) -> None:
        suggested = Path.home() / f"stillvoice-{name.replace('/', '-')}.zip"
        path, _ = QFileDialog.getSaveFileName(self, f"Pack {name}", str(suggested), "Model packs (*.zip)")
        if path:
            self._models.request(ChangeModel("pack", name, Path(path)))

    def _remove(self, name: str) -> None:
        question = f"Remove the model {name} from this computer? Transcripts are kept."
        if any(job.state == State.RUNNING and self._uses(job.recipe, name) for job in self._queue.jobs):
            self.show_problem(f"A recording is being transcribed with {name}; pause it first.")
        elif confirm(self, "Remove", question):
            self._queue.stop_worker()
            self._models.request(ChangeModel("remove", name))

    def _uses(self, recipe: Recipe, name: str) -> bool:
        helpers = (
            model_advice.detecting(self._models),
            SPEAKERS if recipe.options.tells_voices_apart else None,
        )
        return name in (*self._models.used_by(recipe), *helpers)

    def _on_progress(self) -> None:
        if self._models.task:
            self.problem.hide()


def _row(name: str, facts: str, badge: str, lines: list[str], actions: list[QPushButton]) -> QFrame:
    heading = row(label(name, bold=True, scale=1.05), label(facts, "muted", scale=0.92, shrinks=True))
    if badge:
        heading.addWidget(label(badge, "badge", scale=0.88, bold=True))
    heading.addStretch()
    text = column(heading, *(label(line, "muted", wrap=True) for line in lines), spacing=2)
    for action in actions:
        action.setAccessibleName(f"{action.text().rstrip('…').removesuffix(' this')} {name}")
    return frame(row(text, *actions, spacing=4, margins=(2, 10), grow=text), "modelRow")
