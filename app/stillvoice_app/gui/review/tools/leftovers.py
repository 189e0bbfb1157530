"""Saying where words remain that the text itself no longer holds, as after Replace all."""

import regex
from PySide6.QtCore import QObject, Signal

from stillvoice.editing.speakers import speakers
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages
from stillvoice_models.base.phrases import sentences


class Leftovers(QObject):
    replace_wanted = Signal()

    def __init__(self, current: CurrentTranscript, messages: Messages) -> None:
        super().__init__(current)
        self._current, self._messages = current, messages
        self._words = ""
        self._pattern: regex.Pattern[str] | None = None
        current.draft.replaced.connect(lambda: self.look_for("", None))
        for signal in (current.draft.edited, current.saved):
            signal.connect(self._refresh)

    def look_for(self, words: str, pattern: regex.Pattern[str] | None) -> None:
        self._words, self._pattern = words, pattern if words else None
        self._refresh()

    def _refresh(self) -> None:
        current, pattern, words = self._current, self._pattern, self._words
        names = speakers(current.draft.segments) if pattern else []
        notes = [marked.note for marked in current.draft.highlights]
        places = (
            (tr("“{words}” is still in a speaker's name.", words=words), names),
            (tr("“{words}” is still in a note.", words=words), notes),
            (tr("“{words}” is still in the title.", words=words), [current.title]),
        )
        found = [said for said, texts in places if pattern and any(map(pattern.search, texts))]
        offer = tr("Replace everywhere…"), self.replace_wanted.emit
        warning = Message(sentences(*found), Kind.WARNING, (offer,), self._messages.subject)
        self._messages.keep(self, *[warning] * bool(found and current.document))
