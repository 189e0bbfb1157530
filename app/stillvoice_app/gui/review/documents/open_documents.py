"""The transcripts that are open for editing, and saving them as they change."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice.editing.draft import Draft, History
from stillvoice.errors import StillvoiceError
from stillvoice.library import Entry, Library, MissingEntry
from stillvoice.transcript import Segment, Transcript

SAVE_AFTER_MS = 600
RETRY_AFTER_MS = 5000
#: About an hour of speech, which takes some tens of milliseconds to read.
PAGE_SEGMENTS = 800


@dataclass(eq=False)
class Document:
    entry: Entry
    details: Transcript
    draft: Draft
    #: The segments as the library holds them at `revision`.
    stored: list[Segment] = field(default_factory=list)
    revision: int = 0
    complete: bool = False
    unsaved: bool = False


class OpenDocuments(QObject):
    """Saves on a thread, since a disk can take its time. Unsaved edits stay here and are retried."""

    saved = Signal(int)
    failed = Signal(str)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library = library
        self._unsaved: dict[int, Document] = {}
        self._histories: dict[int, tuple[int, History]] = {}
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: tuple[Document, list[Segment], Future[int]] | None = None
        self._failing = False
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._save_next)
        self._poll = QTimer(self, interval=15)
        self._poll.timeout.connect(self._check)

    def open(self, entry_id: int) -> Document:
        """The transcript, with no text yet unless it has unsaved edits; see `next_page`."""
        entry = self._library.entry(entry_id)
        if kept := self._unsaved.get(entry_id):
            kept.entry = entry
            return kept
        revision, history = self._histories.get(entry_id, (None, None))
        draft = Draft(history=history if revision == entry.revision else None)
        return Document(entry, self._library.details(entry_id), draft, revision=entry.revision)

    def next_page(self, opened: Document) -> list[Segment]:
        """More segments, for the caller to add to the draft."""
        page = self._library.segments(opened.entry.id, len(opened.stored), PAGE_SEGMENTS)
        opened.stored += page
        opened.complete = len(page) < PAGE_SEGMENTS
        return page

    def note_edit(self, opened: Document) -> None:
        opened.unsaved = True
        opened.entry = replace(opened.entry, edited=True)
        self._unsaved[opened.entry.id] = opened
        if not self._delay.isActive():  # not restarted, so steady typing is saved too
            self._delay.start(SAVE_AFTER_MS)

    def flush(self) -> bool:
        self._finish()
        for opened in list(self._unsaved.values()):
            self._failing = False
            self._start(opened)
            self._finish()
        return not self._unsaved

    def _save_next(self) -> None:
        if self._unsaved and not self._writing:
            self._start(next(iter(self._unsaved.values())))

    def _start(self, opened: Document) -> None:
        segments, opened.unsaved = list(opened.draft.segments), False
        arguments = (self._library.path, opened.entry.id, opened.stored, segments, opened.revision)
        self._writing = opened, segments, self._writer.submit(_save, *arguments)
        self._poll.start()

    def _check(self) -> None:
        if self._writing and self._writing[2].done():
            self._finish()

    def _finish(self) -> None:
        if not self._writing:
            return
        (opened, segments, future), self._writing = self._writing, None
        self._poll.stop()
        entry_id = opened.entry.id
        try:
            opened.revision, opened.stored = future.result(), segments
        except MissingEntry:
            del self._unsaved[entry_id]
        except StillvoiceError as error:
            opened.unsaved = True
            self._delay.start(RETRY_AFTER_MS)
            already_told, self._failing = self._failing, True
            if not already_told:
                self.failed.emit(f"Your edits are not saved yet, but stay in this window. {error}")
            return
        else:
            self._failing = False
            if not opened.unsaved:
                del self._unsaved[entry_id]
                self._histories[entry_id] = opened.revision, opened.draft.history
            self.saved.emit(entry_id)
        if self._unsaved and not self._delay.isActive():
            self._delay.start(SAVE_AFTER_MS)


def _save(path: Path, entry_id: int, before: list[Segment], after: list[Segment], revision: int) -> int:
    # Opened afresh each time, so that no idle connection keeps a damaged file from being set aside.
    with Library(path) as library:
        return library.save_edits(entry_id, before, after, revision)
