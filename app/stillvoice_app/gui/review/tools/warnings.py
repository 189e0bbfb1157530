"""Saying what probably spoils the open transcript, each time with its cure."""

from functools import partial
from itertools import cycle

from PySide6.QtCore import QObject, Signal

from stillvoice import Notice, Transcript
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.review import notices
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages, Offer
from stillvoice_app.gui.wording import language_name

#: For a kind of notice, the button that transcribes again and the options that it changes.
_CURES: dict[str, tuple[str, dict[str, object]]] = {
    "separate_channels": (tr("Transcribe each channel"), {"speakers": "channels"}),
    "separate_tracks": (tr("Transcribe each track"), {"speakers": "tracks"}),
    "skipped_sound": (tr("Transcribe all the sound"), {"vad": False}),
}
_CHOOSE = tr("Choose the language…")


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
            text = tr("The language may not be {language}.", language=_spoken(details))
            said.insert(0, (text, [(_CHOOSE, self.languages_wanted.emit)]))
        warnings = (Message(text, Kind.WARNING, tuple(offers), entry.id) for text, offers in said)
        self._messages.keep(("notices", entry.id), *warnings)

    def _worded(self, notice: Notice, details: Transcript) -> tuple[str, list[Offer]]:
        if notice.kind == "language":
            return self._about_language(notice, details)
        offers: list[Offer] = []
        if places := notices.places(details, notice.kind):
            tour = cycle(places)
            # Translators: on a button that goes to a place in the recording.
            text = tr("Go there") if len(places) == 1 else tr("Go to the next")
            offers.append((text, lambda: self.place_chosen.emit(*next(tour))))
        if notice.kind in _CURES:
            text, changes = _CURES[notice.kind]
            offers.append((text, partial(self.redo_wanted.emit, changes)))
        return notice.message, offers

    def _about_language(self, notice: Notice, details: Transcript) -> tuple[str, list[Offer]]:
        detect = tr("Detect each language"), partial(self.language_chosen.emit, "auto")
        if not (heard := notices.heard_language([notice])):
            text = tr("Some speech is hard to make out as {language}.", language=_spoken(details))
            return text, [detect, (_CHOOSE, self.languages_wanted.emit)]
        name = language_name(heard)
        text = tr(
            "Some speech sounds like {language}, but was written as {written_language}.",
            language=name,
            written_language=_spoken(details),
        )
        switch = tr("Transcribe in {language}", language=name), partial(self.language_chosen.emit, heard)
        return text, [switch, detect]


def _spoken(details: Transcript) -> str:
    return language_name(details.translated_from or details.language)
