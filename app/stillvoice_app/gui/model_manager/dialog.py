"""Listing, downloading, importing, packing and removing models."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QPushButton, QScrollArea, QWidget

from stillvoice.options import AUTO_MODEL
from stillvoice_app.base import model_costs
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.base.wording import size
from stillvoice_app.gui import wording
from stillvoice_app.gui.model_manager.progress import ModelProgress
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, frame, label, row
from stillvoice_app.gui.widgets.dialogs import Dialog, confirm
from stillvoice_app.gui.widgets.drops import DropCatcher
from stillvoice_app.gui.widgets.wrapping import wrapping_row
from stillvoice_app.jobs import model_advice
from stillvoice_app.jobs.job import State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_app.settings import Recipe
from stillvoice_models.base.phrases import sentences
from stillvoice_models.store.catalogue import DETECTOR, SPEAKERS, ModelEntry

#: With less room beside a model's buttons, they go under its words.
_NARROWEST_WORDS = 240


def ask_for_model_file(parent: QWidget, models: ModelStore) -> None:
    kinds = wording.file_filter(tr("Models"), (".zip", ".pt")), wording.ALL_FILES
    path, _ = QFileDialog.getOpenFileName(parent, tr("Import a model"), "", ";;".join(kinds))
    if path:
        models.request(ChangeModel("import", path=Path(path)))


class ModelsDialog(Dialog):
    model_chosen = Signal(str)

    def __init__(
        self, models: ModelStore, queue: JobQueue, preferences: Preferences, parent: QWidget
    ) -> None:
        super().__init__(tr("Models"), parent)
        self.fit(760, 620)
        self._models, self._queue, self._preferences = models, queue, preferences
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._shown: object = None
        self.lay_out(
            label(tr("Speech models"), scale=1.4, bold=True),
            label(tr("Each is downloaded once, and then needs no network."), "muted", wrap=True),
            self._list,
            label(shown(model_costs.CAVEAT), "muted", scale=0.92, wrap=True),
            self.problem,
            ModelProgress(models),
            4,
            wrapping_row(
                button(tr("Import a file…"), lambda: ask_for_model_file(self, models)),
                button(tr("Import a folder…"), self._import_folder),
                STRETCH,
                close := button(tr("Close"), self.accept),
            ),
        )
        close.setFocus()
        DropCatcher(self, tr("Drop to import")).dropped.connect(self._import)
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
        advice = tr("Takes the best of your models for each language and task.")
        if self._models.can_write(recipe.automatic()):
            first, *second = self._models.used_by(recipe.automatic())
            advice = sentences(advice, _automatic_choice(first, *second[:1]))
        name = wording.model_name(AUTO_MODEL)
        # Translators: a verb, on a button beside a model.
        text, spoken = tr("Use"), tr("Use {model}", model=name)
        use = (
            [] if recipe.is_automatic else [_action(text, spoken, lambda: self.model_chosen.emit(AUTO_MODEL))]
        )
        return _row(name, "", tr("In use") * recipe.is_automatic, [advice], use)

    def _suggests(self, model: ModelEntry) -> bool:
        return model == model_advice.recommended(self._models, self._preferences.now.recipe().options)

    def _row(self, model: ModelEntry) -> QFrame:
        in_use = model.available and model.name == self._preferences.now.model
        facts = wording.joined(
            wording.capitalized(shown(model_costs.languages(model))),
            # Translators: a fact about a model, which can translate into English.
            tr("translates") if model.abilities.translates else "",
            tr("{size} on disk", size=size(model.size_bytes)) if model.installed else "",
        )
        detection = ""
        if model.name == model_advice.detecting(self._models):
            # Translators: "It" is a speech model.
            detection = tr("It tells the language for models that can't.")
        elif model.abilities.needs_detector and not model.available:
            # Translators: "It" is a speech model, and {model} is another.
            detection = tr("It comes with {model}, which tells it the language.", model=DETECTOR)
        lines = [sentences(model.advice, detection)]
        if model.measured:
            lines.append(model_costs.summary(model.measured, self._models.cpu_speed))
        is_used = model.name in self._models.used_by(self._preferences.now.recipe())
        badge = tr("In use") * is_used if model.available else tr("Suggested") * self._suggests(model)
        return _row(model.name, facts, badge, lines, self._actions(model, in_use))

    def _actions(self, model: ModelEntry, in_use: bool) -> list[QPushButton]:
        name = model.name
        if not model.available:
            amount = size(model.download_bytes)
            text = tr("Download {size}", size=amount)
            spoken = tr("Download {model} ({size})", model=name, size=amount)
            return [_action(text, spoken, lambda: self._models.request(ChangeModel("download", name)))]
        # Translators: a verb: write a model into one file.
        pack = _action(tr("Pack…"), tr("Pack {model}", model=name), lambda: self._pack(name), "link")
        pack.setToolTip(tr("Write one file to carry to a computer with no network"))
        actions = [pack]
        if model.installed:
            spoken = tr("Remove {model}", model=name)
            actions.append(_action(tr("Remove"), spoken, lambda: self._remove(name), "link"))
        if not in_use and model != self._models.speakers:
            spoken = tr("Use only {model}", model=name)
            actions.append(_action(tr("Use only this"), spoken, lambda: self.model_chosen.emit(name)))
        return actions

    def _import_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Import a model's folder")):
            self._import([Path(folder)])

    def _import(self, paths: list[Path]) -> None:
        for path in paths:
            self._models.request(ChangeModel("import", path=path))

    def _pack(self, name: str) -> None:
        suggested = Path.home() / f"stillvoice-{name.replace('/', '-')}.zip"
        packs = wording.file_filter(tr("Model packs"), [".zip"])
        path, _ = QFileDialog.getSaveFileName(self, tr("Pack {model}", model=name), str(suggested), packs)
        if path:
            self._models.request(ChangeModel("pack", name, Path(path)))

    def _remove(self, name: str) -> None:
        question = tr("Remove the model {model} from this computer? Transcripts are kept.", model=name)
        if any(job.state == State.RUNNING and self._uses(job.recipe, name) for job in self._queue.jobs):
            self.show_problem(
                tr("A recording is being transcribed with {model}; pause it first.", model=name)
            )
        elif confirm(self, tr("Remove"), question):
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


def _automatic_choice(model: str, other: str = "") -> str:
    if not other:
        return tr("With your choices that is {model}.", model=model)
    return tr(
        "With your choices that is {model} where it does as well as {other}, and otherwise {other}.",
        model=model,
        other=other,
    )


def _action(text: str, spoken: str, clicked: Callable[[], object], kind: str = "") -> QPushButton:
    """`spoken` names the model too, for a screen reader."""
    widget = button(text, clicked, kind)
    widget.setAccessibleName(spoken)
    return widget


def _row(name: str, facts: str, badge: str, lines: list[str], actions: list[QPushButton]) -> QFrame:
    heading = wrapping_row(label(name, bold=True, scale=1.05), label(facts, "muted", scale=0.92))
    if badge:
        heading.addWidget(label(badge, "badge", scale=0.88, bold=True))
    heading.addStretch()
    text = column(heading, *(label(shown(line), "muted", wrap=True) for line in lines), spacing=2)
    text.addStrut(_NARROWEST_WORDS)
    return frame(
        wrapping_row(text, row(*actions, spacing=4), spacing=4, margins=(2, 10), grow=text), "modelRow"
    )
