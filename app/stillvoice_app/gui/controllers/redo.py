"""Transcribing a recording, or a passage of it, again."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from stillvoice import StillvoiceError
from stillvoice.editing.operations import Stretch
from stillvoice.library import Entry
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.gui.controllers.again_dialog import AgainDialog
from stillvoice_app.gui.parts import Parts
from stillvoice_app.jobs.job import Job
from stillvoice_app.settings import Recipe

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane


class Redo:
    def __init__(self, parts: Parts, show_models: Callable[[], object]) -> None:
        self._parts, self._show_models = parts, show_models
        parts.library_panel.again_wanted.connect(self._ask)
        parts.area.pane_made.connect(self._connect)

    def _connect(self, pane: "ReviewPane") -> None:
        pane.redo_language_requested.connect(self._in_language)
        pane.redo_requested.connect(self._with_options)
        pane.redo_selection_requested.connect(self._passage)
        pane.header.facts.clicked.connect(lambda: self._ask(self._parts.area.entry_id or 0))

    def whole(self, entry_id: int, recipe: Recipe | None = None) -> None:
        """By default with the current choices."""
        try:
            entry = self._parts.library.entry(entry_id)
        except StillvoiceError as error:
            self._parts.messages.warn(str(error))
            return
        recipe = recipe or self._recipe()
        if entry.call and recipe.options.channel is None:
            recipe = recipe.with_options(speakers="channels")
        if self._parts.area.flush() and (job := self._add(entry, recipe, entry.title)):
            self._parts.area.show_job(job)

    def _recipe(self) -> Recipe:
        return self._parts.preferences.now.recipe()

    def _in_language(self, entry_id: int, language: str) -> None:
        self._with_options(entry_id, {"language": language, "candidates": ()})

    def _with_options(self, entry_id: int, changes: dict[str, Any]) -> None:
        """Otherwise it hears what it did, in the language that was given for it if one was."""
        details = self._parts.library.details(entry_id)
        given = None if details.language_probability else details.translated_from or details.language
        recipe = self._recipe().hearing_as(details)
        recipe = recipe.with_options(
            translate=bool(details.translated_from), language=given if given in LANGUAGES else None
        )
        self.whole(entry_id, recipe.with_options(**changes))

    def _ask(self, entry_id: int) -> None:
        self._parts.area.flush()
        entry, details = self._parts.library.entry(entry_id), self._parts.library.details(entry_id)
        dialog = AgainDialog(entry, details, self._recipe(), self._parts.models, self._parts.area)
        dialog.accepted.connect(lambda: self.whole(entry_id, dialog.recipe()))
        dialog.open()

    def _passage(self, entry_id: int, start: float, end: float) -> None:
        parts = self._parts
        entry, details = parts.library.entry(entry_id), parts.library.details(entry_id)
        stretches = parts.area.pane.toolbar.selected_stretches()
        if details.heard_apart and all(stretch.feed for stretch in stretches):
            details = replace(details, speakers_by=details.heard_apart)
        stretches = stretches if details.speakers_by else ()
        if details.speakers_by and not all(stretch.feed for stretch in stretches):
            kind = details.speakers_by.removesuffix("s")
            parts.messages.warn(
                f"Some selected text has no known {kind}, since it was added, joined or made by an earlier "
                f"version; leave it out, or transcribe the whole recording again with speakers by {kind}.",
                about=entry_id,
            )
            return
        spoken, translate = entry.translated_from or entry.language, bool(entry.translated_from)
        model = parts.models.bigger_than(used := details.model, english=spoken == "en", translating=translate)
        if model is None:
            text = f"No model on this computer is bigger than {used}; get one, then redo the selection."
            parts.messages.warn(text, ("Models…", self._show_models), about=entry_id)
            return
        recipe = replace(self._recipe(), model=model).hearing_as(details).with_options(start=start, end=end)
        recipe = recipe.with_options(language=spoken, candidates=(), translate=translate, preset="accurate")
        span = f"{short_timecode(start)}–{short_timecode(end)}"
        if self._add(entry, recipe, f"{entry.title}, {span}", stretches):
            parts.messages.tell(f"Redoing {span} with {model}.", about=entry_id)

    def _add(
        self, entry: Entry, recipe: Recipe, title: str, stretches: tuple[Stretch, ...] = ()
    ) -> Job | None:
        if entry.media is None or not entry.media.exists():
            self._parts.messages.warn(
                f"The recording of “{entry.title}” can't be found; relink it, then try again.", about=entry.id
            )
            return None
        job = Job(entry.media, recipe, title, redo_of=entry.id, stretches=stretches)
        added = self._parts.queue.add([job], first=True)
        return added[0] if added else None
