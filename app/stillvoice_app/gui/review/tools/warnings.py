"""Saying what probably spoils the open transcript, each time with its cure."""

from functools import partial
from itertools import cycle

from PySide6.QtCore import QObject, Signal

from stillvoice import Notice, Transcript
from stillvoice_app.gui.review import notices
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages, Offer
from stillvoice_app.gui.wording import language_name

#: For a kind of notice, the button that transcribes again and the options that it changes.
_CURES: dict[str, tuple[str, dict[str, object]]] = {
    "separate_channels": ("Transcribe each channel", {"speakers": "channels"}),
    "separate_tracks": ("Transcribe each track", {"speakers": "tracks"}),
    "skipped_sound": ("Transcribe all the sound", {"vad": False}),
}


class Warnings(QObject):
    #: With a language's code, or "auto".
    language_chosen = Signal(str)
    languages_wanted = Signal()
    #: With the options to change.
    redo_wanted = Signal(object)
    #: The start and end of a stretch that a warning names.
    place_chosen = Signal(float, float)

    def __init__(self, current: CurrentTranscript, messages: Messages) -> None:
        super().__init__(current)
        self._current, self._messages = current, messages
        current.described.connect(self._refresh)

    def _refresh(self) -> None:
        if not (document := self._current.document):
            return
        details, entry = document.details, document.entry
        said = [self._worded(notice, details) for notice in notices.warnings(details, edited=entry.edited)]
        if notices.is_language_unsure(details) and not entry.edited:
            text = f"The language may not be {language_name(details.translated_from or details.language)}."
            said.insert(0, (text, [("Choose the language…", self.languages_wanted.emit)]))
        warnings = (Message(text, Kind.WARNING, tuple(offers), entry.id) for text, offers in said)
        self._messages.keep(("notices", entry.id), *warnings)

    def _worded(self, notice: Notice, details: Transcript) -> tuple[str, list[Offer]]:
        offers: list[Offer] = []
        if heard := notices.heard_language([notice]):
            name, written = language_name(heard), language_name(details.translated_from or details.language)
            offers.append((f"Transcribe in {name}", partial(self.language_chosen.emit, heard)))
            offers.append(("Detect each language", partial(self.language_chosen.emit, "auto")))
            return f"Some speech sounds like {name}, but was written as {written}.", offers
        if notice.kind == "language":
            offers.append(("Detect each language", partial(self.language_chosen.emit, "auto")))
            offers.append(("Choose the language…", self.languages_wanted.emit))
            return f"{notice.message.partition(';')[0].rstrip('.')}.", offers
        if places := notices.places(details, notice.kind):
            tour = cycle(places)
            text = "Go there" if len(places) == 1 else "Go to the next"
            offers.append((text, lambda: self.place_chosen.emit(*next(tour))))
        if notice.kind in _CURES:
            text, changes = _CURES[notice.kind]
            offers.append((text, partial(self.redo_wanted.emit, changes)))
        return notice.message, offers
