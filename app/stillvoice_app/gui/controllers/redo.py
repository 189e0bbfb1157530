"""Turning the review pane's requests into jobs, and their results into text."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject, Qt

from stillvoice.library import Entry, MissingEntry
from stillvoice.text.timecodes import clock
from stillvoice.transcript.serialization import segment_from_dict
from stillvoice_app.gui.controllers.again_dialog import AgainDialog
from stillvoice_app.gui.main_area.area import MainArea
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.banner import Banner
from stillvoice_app.jobs.job import Job, Recipe
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.processes import Message


class Redo(QObject):
    def __init__(
        self,
        area: MainArea,
        queue: JobQueue,
        models: ModelStore,
        preferences: Preferences,
        banner: Banner,
        show_models: Callable[[], object],
    ) -> None:
        super().__init__(area)
        self._area, self._queue, self._models = area, queue, models
        self._preferences, self._banner, self._show_models = preferences, banner, show_models

    def in_language(self, entry_id: int, language: str) -> None:
        entry = self._area.library.entry(entry_id)
        recipe = Recipe.of(self._preferences.now)
        recipe = replace(recipe, options=replace(recipe.options, language=language, candidates=()))
        self._whole(entry, recipe)

    def ask(self, entry_id: int) -> None:
        self._area.flush()
        entry = self._area.library.entry(entry_id)
        dialog = AgainDialog(entry, Recipe.of(self._preferences.now), self._area)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self._whole(entry, dialog.recipe()))
        dialog.open()

    def passage(self, entry_id: int, start: float, end: float) -> None:
        entry, details = self._area.library.entry(entry_id), self._area.library.details(entry_id)
        used = details.model
        model = self._models.bigger_than(used, english=entry.language == "en")
        if model is None:
            text = f"No model on this computer is bigger than {used}; get one, then redo the selection."
            self._banner.warn(text, ("Models…", self._show_models))
            return
        recipe = Recipe.of(self._preferences.now)
        options = replace(
            recipe.options,
            language=entry.language,
            candidates=(),
            preset="accurate",
            track=details.track,
            start=start,
            end=end,
        )
        span = f"{clock(start)}–{clock(end)}"
        if self._add(entry, Recipe(model, recipe.device, options), f"{entry.title}, {span}"):
            self._banner.tell(f"Redoing {span} with {model}.")

    def apply(self, job: Job, result: Message) -> None:
        options = job.recipe.options
        assert job.redo_of is not None and options.end is not None
        segments = [segment_from_dict(segment) for segment in result["segments"]]
        with suppress(MissingEntry):
            # A library that was started afresh gives the same ids to other transcripts.
            if self._area.library.entry(job.redo_of).media == job.media:
                self._area.pane.apply_redo(job.redo_of, options.start, options.end, segments)
                return
        self._banner.warn(f"“{job.title}” was not updated: its transcript is gone or has another recording.")

    def _whole(self, entry: Entry, recipe: Recipe) -> None:
        if self._area.flush() and (job := self._add(entry, recipe, entry.title)):
            self._area.show_job(job)

    def _add(self, entry: Entry, recipe: Recipe, title: str) -> Job | None:
        if entry.media is None or not entry.media.exists():
            self._banner.warn(f"The recording of “{entry.title}” can't be found; relink it, then try again.")
            return None
        added = self._queue.add([Job(entry.media, recipe, title, redo_of=entry.id)], first=True)
        return added[0] if added else None
