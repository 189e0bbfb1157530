"""Saying where words remain that the text itself no longer holds, as after Replace all."""

import regex
from PySide6.QtCore import QObject, Signal

from stillvoice.editing.speakers import speakers
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages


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
        places = {
            "a speaker's name": speakers(current.draft.segments) if pattern else [],
            "a note": [marked.note for marked in current.draft.highlights],
            "the title": [current.title],
        }
        found = [place for place, texts in places.items() if pattern and any(map(pattern.search, texts))]
        text = " ".join(f"“{words}” is still in {place}." for place in found)
        offer = "Replace everywhere…", self.replace_wanted.emit
        warning = Message(text, Kind.WARNING, (offer,), self._messages.subject)
        self._messages.keep(self, *[warning] * bool(found and current.document))
