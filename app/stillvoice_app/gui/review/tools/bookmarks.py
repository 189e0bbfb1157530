"""Reopening each transcript where it was left: the page, the caret and the sound."""

from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer

from stillvoice import StillvoiceError
from stillvoice.editing.text import line_of
from stillvoice.library import Library
from stillvoice_app.base.background import Background
from stillvoice_app.gui.playback.player import Player
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.review.documents.open_documents import Document
from stillvoice_app.gui.review.text_view.editor import Editor

#: So that a crash loses little of the place.
STORE_EVERY_MS = 15_000
_ATTACHMENT = "bookmark"


@dataclass(frozen=True)
class Bookmark:
    #: Of playback.
    seconds: float = 0.0
    #: The segment at the top of the page.
    top: int = 0
    #: The caret's place.
    segment: int = 0
    offset: int = 0


class Bookmarks(QObject):
    """Losing one is not worth a message: whatever else needs the library reports its faults."""

    def __init__(self, library: Library, current: CurrentTranscript, editor: Editor, player: Player) -> None:
        super().__init__(current)
        self._library, self._current, self._editor, self._player = library, current, editor, player
        #: The document that is all there, and what the library holds for it.
        self._document: Document | None = None
        self._stored = Bookmark()
        self._background = Background(self, writes=True)
        self._timer = QTimer(self, interval=STORE_EVERY_MS)
        self._timer.timeout.connect(self._store)
        self._timer.start()

    def arrive(self, *, go_there: bool) -> None:
        """Call it when the text is all there. It goes to the bookmark only once after opening."""
        document = self._current.document
        if document is None or document is self._document:
            return
        self._document, self._stored = document, Bookmark()
        with suppress(StillvoiceError):
            self._stored = self._library.attachment(document.entry.id, _ATTACHMENT, Bookmark) or Bookmark()
        if go_there and self._stored != Bookmark():
            self._go_to(self._stored)

    def flush(self) -> None:
        self._store()
        self._background.finish()

    def _go_to(self, mark: Bookmark) -> None:
        if not self._player.playing:  # as it does on the way from a transcript to its translation
            self._player.seek(mark.seconds)
        if segments := self._editor.draft.segments:
            index, top = (min(max(0, place), len(segments) - 1) for place in (mark.segment, mark.top))
            self._editor.select(index, min(max(0, mark.offset), len(line_of(segments[index]))))
            self._editor.scroll_to_top(top)

    def _store(self) -> None:
        document, editor = self._document, self._editor
        if document is None or document is not self._current.document or not editor.draft.segments:
            return
        seconds = round(self._player.position, 2) if self._player.media else self._stored.seconds
        mark, path = Bookmark(seconds, editor.top_segment(), *editor.caret()), self._library.path

        def write() -> None:
            with suppress(StillvoiceError), Library(path) as library:
                library.attach(document.entry.id, _ATTACHMENT, mark, minor=True)

        if mark != self._stored:
            self._stored = mark
            self._background.run(write)
