"""Transcribing a recording, or a passage of it, again."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from stillvoice import StillvoiceError
from stillvoice.editing.operations import Stretch
from stillvoice.library import Entry
from stillvoice.recognizers.abilities import is_able
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.again_dialog import AgainDialog
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.messages import Kind, Message, Offer
from stillvoice_app.gui.wording import made_with
from stillvoice_app.jobs import model_advice
from stillvoice_app.jobs.job import Job
from stillvoice_app.settings import Recipe
from stillvoice_models.base.phrases import sentences

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane

_NO_TRACK = tr(
    "Some selected text has no known track, since it was added, joined or made by an earlier version; "
    "leave it out, or transcribe the whole recording again with speakers by track."
)
_NO_CHANNEL = tr(
    "Some selected text has no known channel, since it was added, joined or made by an earlier version; "
    "leave it out, or transcribe the whole recording again with speakers by channel."
)


class Redo:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        parts.library_panel.again_wanted.connect(self._ask)
        parts.area.pane_made.connect(self._connect)

    def _connect(self, pane: "ReviewPane") -> None:
        pane.redo_language_requested.connect(self._in_language)
        pane.redo_requested.connect(self._with_options)
        pane.redo_selection_requested.connect(self._passage)
        pane.header.facts.clicked.connect(lambda: self._ask(self._parts.area.entry_id or 0))

    def whole(self, entry_id: int, recipe: Recipe | None = None, *, shows: bool = True) -> None:
        """By default with the current choices."""
        try:
            entry = self._parts.library.entry(entry_id)
        except StillvoiceError as error:
            self._parts.messages.warn(str(error))
            return
        recipe = recipe or self._recipe()
        if entry.call and recipe.options.channel is None:
            recipe = recipe.with_options(speakers="channels")
        if (chosen := self._parts.models.row(recipe.model)) and not is_able(recipe.options, chosen.abilities):
            recipe = recipe.automatic()
        area, offers = self._parts.area, self._parts.model_offers
        # By the end of a download, the user may be typing.
        shows = shows and offers.is_able(recipe)

        def start() -> None:
            if area.flush() and (job := self._add(entry, recipe, entry.title)):
                if shows:
                    area.show_job(job)
                else:
                    self._parts.messages.tell(tr("“{title}” is in the queue.", title=entry.title))

        offers.when_able(recipe, start, about=entry_id)

    def as_before(self, entry_id: int) -> Recipe:
        """It hears what it did, in the language that was given for it if one was."""
        details = self._parts.library.details(entry_id)
        given = None if details.language_probability else details.translated_from or details.language
        recipe = self._recipe().hearing_as(details)
        return recipe.with_options(
            translate=bool(details.translated_from), language=given if given in LANGUAGES else None
        )

    def _recipe(self) -> Recipe:
        return self._parts.preferences.now.recipe()

    def _in_language(self, entry_id: int, language: str) -> None:
        self._with_options(entry_id, {"language": language, "candidates": ()})

    def _with_options(self, entry_id: int, changes: dict[str, Any]) -> None:
        self.whole(entry_id, self.as_before(entry_id).with_options(**changes))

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
            parts.messages.warn(_NO_TRACK if details.speakers_by == "tracks" else _NO_CHANNEL, about=entry_id)
            return
        recipe = self._recipe().hearing_as(details).with_options(start=start, end=end, preset="accurate")
        recipe = recipe.with_options(
            language=self._spoken(entry, start, end), candidates=(), translate=bool(entry.translated_from)
        )
        span = f"{short_timecode(start)}–{short_timecode(end)}"

        def redo_with(model: str) -> None:
            if self._add(entry, replace(recipe, model=model), f"{entry.title}, {span}", stretches):
                # Translators: {span} is a stretch of time, such as 1:05–1:30.
                news = tr("Transcribing {span} again with {model}.", span=span, model=model)
                parts.messages.tell(news, about=entry_id)

        # A model that has redone one passage is still the better one for the next.
        redoers = parts.library.passage_models(entry_id)
        used = [name for name in details.model.split("+") if name not in redoers]
        if model := model_advice.more_accurate(parts.models, used, recipe.options):
            redo_with(model.name)
            return
        offers: list[Offer] = []
        if other := model_advice.second_opinion(parts.models, used, recipe.options):
            offers.append((tr("Try {model}", model=other.name), partial(redo_with, other.name)))
        if wanted := model_advice.upgrade(parts.models, used, recipe.options):
            offers.append(
                parts.model_offers.download(wanted, partial(redo_with, wanted.name), about=entry_id)
            )
        if writers := made_with("+".join(used), ""):
            text = tr("No model on this computer is more accurate than {model}.", model=writers)
        else:
            text = tr("No model on this computer is more accurate than this text's.")
        text = sentences(text, tr("Another may hear the passage differently.") if offers else "")
        parts.messages.keep(self)
        parts.messages.keep(self, Message(text, Kind.WARNING, tuple(offers), entry_id, once=True))

    def _spoken(self, entry: Entry, start: float, end: float) -> str | None:
        """The passage's own language, which in a recording of several is not the transcript's."""
        segments = self._parts.area.pane.current.draft.segments
        found = {s.language for s in segments if s.start < end and start < s.end} - {None}
        if len(found) > 1 and not entry.translated_from:
            return None
        spoken = entry.translated_from or next(iter(found), entry.language)
        return spoken if spoken in LANGUAGES else None

    def _add(
        self, entry: Entry, recipe: Recipe, title: str, stretches: tuple[Stretch, ...] = ()
    ) -> Job | None:
        if entry.media is None or not entry.media.exists():
            self._parts.messages.warn(
                tr(
                    "The recording of “{title}” can't be found; relink it, then try again.", title=entry.title
                ),
                about=entry.id,
            )
            return None
        job = Job(entry.media, recipe, title, redo_of=entry.id, stretches=stretches)
        added = self._parts.queue.add([job], first=True)
        return added[0] if added else None
