"""Saying that speech needed a model which was not here, and curing that."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from stillvoice import Notice
from stillvoice.transcript.types import UNWRITTEN_SPEECH
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.review import notices
from stillvoice_app.gui.widgets.messages import Kind, Message, Offer
from stillvoice_app.gui.wording import language_name
from stillvoice_app.jobs import model_advice
from stillvoice_app.jobs.job import Job
from stillvoice_models.base.phrases import all_of

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane

_LANGUAGES_NAMED = 3


class UnwrittenSpeech:
    def __init__(self, parts: Parts, redo: Redo) -> None:
        self._parts, self._redo = parts, redo
        parts.area.pane_made.connect(self._connect)

    def _connect(self, pane: "ReviewPane") -> None:
        for signal in (pane.current.described, self._parts.models.progressed, self._parts.queue.progressed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        area = self._parts.area
        if job := area.job:
            self._say(job.id, job.reported.status.notices, tr("Start again"), partial(self._restart, job))
        elif area.entry_id is not None and (document := area.pane.current.document):
            entry_id = document.entry.id
            self._say(
                entry_id, document.details.notices, tr("Transcribe again"), partial(self._again, entry_id)
            )

    def _say(self, about: Hashable, told: Sequence[Notice], verb: str, cure: Callable[[bool], None]) -> None:
        """`cure` is told whether it follows the click at once."""
        parts, languages = self._parts, notices.unwritten_languages(told)
        if not any(notice.kind == UNWRITTEN_SPEECH for notice in told):
            parts.messages.keep((self, about))
            return
        if names := list(map(language_name, languages[:_LANGUAGES_NAMED])):
            text = tr(
                "Speech in {languages} was left out, because the model can't write it.",
                languages=all_of(names),
            )
        else:
            text = tr("Speech in another language was left out, because the model can't write it.")
        missing = model_advice.for_languages(parts.models, languages)
        offers: tuple[Offer, ...] = ((verb, partial(cure, True)),)
        if missing:
            download = parts.model_offers.download(missing, partial(cure, False), about=about)
            offers = () if parts.models.is_downloading(missing.name) else (download,)
        parts.messages.keep((self, about), Message(text, Kind.WARNING, offers, about))

    def _again(self, entry_id: int, is_prompt: bool) -> None:
        recipe = self._redo.as_before(entry_id).automatic()
        self._redo.whole(entry_id, recipe.with_options(language=None, candidates=()), shows=is_prompt)

    def _restart(self, job: Job, _: bool) -> None:
        """One that has finished meanwhile offers the cure with its transcript."""
        if job in self._parts.queue.jobs:
            self._parts.queue.restart(job, job.recipe.automatic())
