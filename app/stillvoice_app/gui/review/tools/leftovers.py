"""Saying where words remain that the text itself no longer holds, as after Replace all."""

import regex
from PySide6.QtCore import QObject, Signal

from stillvoice.editing.speakers import speakers
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages, Offer


class Leftovers(QObject):
    speaker_chosen = Signal(str)
    #: With a highlight.
    note_chosen = Signal(object)
    title_chosen = Signal()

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
        found: list[tuple[str, Offer]] = []
        if pattern and current.document:
            if name := next(filter(pattern.search, speakers(current.draft.segments)), None):
                rename = "Rename the speaker", lambda: self.speaker_chosen.emit(name)
                found.append((f"“{words}” is still in a speaker's name.", rename))
            if noted := next((each for each in current.draft.highlights if pattern.search(each.note)), None):
                edit = "Edit the note", lambda: self.note_chosen.emit(noted)
                found.append((f"“{words}” is still in a note.", edit))
            if pattern.search(current.title):
                found.append(
                    (f"“{words}” is still in the title.", ("Edit the title", self.title_chosen.emit))
                )
        text, offers = " ".join(text for text, _ in found), tuple(offer for _, offer in found)
        warning = Message(text, Kind.WARNING, offers, self._messages.subject)
        self._messages.keep(self, *[warning] * bool(found))
