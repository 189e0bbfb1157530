"""Saying that speech needed a model which was not here, and curing that."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from stillvoice import Notice
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.model_offers import Work
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.review import notices
from stillvoice_app.gui.widgets.messages import Kind, Message
from stillvoice_app.gui.wording import language_name
from stillvoice_app.jobs import model_advice
from stillvoice_app.jobs.job import Job
from stillvoice_models.store.catalogue import DETECTOR

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane

_LANGUAGES_NAMED = 3


class UnwrittenSpeech:
    def __init__(self, parts: Parts, redo: Redo) -> None:
        self._parts, self._redo = parts, redo
        parts.area.pane_made.connect(self._connect)

    def _connect(self, pane: "ReviewPane") -> None:
        for signal in (pane.current.described, self._parts.models.listed, self._parts.queue.progressed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        area = self._parts.area
        if job := area.job:
            self._say(job.id, job.reported.status.notices, "Start again", lambda: self._restart(job))
        elif area.entry_id is not None and (document := area.pane.current.document):
            entry_id = document.entry.id
            self._say(entry_id, document.details.notices, "Transcribe again", lambda: self._again(entry_id))

    def _say(self, about: Hashable, told: Sequence[Notice], verb: str, cure: Work) -> None:
        parts, languages = self._parts, notices.unwritten_languages(told)
        if languages:
            recipe = parts.preferences.now.recipe().automatic()
            recipe = recipe.with_options(language=None, candidates=languages, translate=False)
            names = " and ".join(map(language_name, languages[:_LANGUAGES_NAMED]))
            text = f"Speech in {names} was left out, because the model can't write it."
            missing = None if parts.models.can_write(recipe) else model_advice.to_get(parts.models, recipe)
        elif notices.lacked_detector(told):
            text = "The language was not checked, because no model on this computer could tell it."
            missing = None if model_advice.detecting(parts.models) else parts.models.row(DETECTOR)
        else:
            parts.messages.keep((self, about))
            return
        offer = parts.model_offers.download(missing, cure, about=about) if missing else (verb, cure)
        parts.messages.keep((self, about), Message(text, Kind.WARNING, (offer,), about))

    def _again(self, entry_id: int) -> None:
        recipe = self._redo.as_before(entry_id).automatic()
        self._redo.whole(entry_id, recipe.with_options(language=None, candidates=()))

    def _restart(self, job: Job) -> None:
        """One that has finished meanwhile offers the cure with its transcript."""
        if job in self._parts.queue.jobs:
            self._parts.queue.restart(job, job.recipe.automatic())
