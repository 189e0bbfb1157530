"""The transcripts that are open for editing, and saving them as they change."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice import Segment, StillvoiceError, Transcript
from stillvoice.doubts import Place, places_to_check
from stillvoice.editing.draft import Draft, History
from stillvoice.editing.highlights import Highlights
from stillvoice.editing.long_lines import divided
from stillvoice.library import Entry, Library, MissingEntry, replacements
from stillvoice_app.base.background import Background
from stillvoice_models.base.phrases import phrase, sentences

SAVE_AFTER_MS = 600
RETRY_AFTER_MS = 5000
#: About an hour of speech, which takes some tens of milliseconds to read.
PAGE_SEGMENTS = 800
_PLACES = "places_to_check"


@dataclass(eq=False)
class Document:
    """A library entry that is open for editing."""

    entry: Entry
    details: Transcript
    draft: Draft
    #: The segments as the library holds them at `revision`.
    stored: list[Segment] = field(default_factory=list)
    revision: int = 0
    complete: bool = False
    unsaved: bool = False
    places: list[Place] | None = None
    stored_places: list[Place] | None = None

    def places_to_check(self) -> list[Place]:
        """Ranked once, and stored with the first edit: ranking again would fill the room of each checked one.

        Any thread may ask, once the document is complete.
        """
        if self.places is None:
            ranked = places_to_check(replace(self.details, segments=tuple(self.stored)))
            self.places = ranked if self.places is None else self.places
        return self.places


class OpenDocuments(QObject):
    """Saves on a thread, since a disk can take its time. Unsaved edits stay here and are retried."""

    saved = Signal(int)
    failed = Signal(object)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library = library
        self._unsaved: dict[int, Document] = {}
        self._histories: dict[int, tuple[int, History]] = {}
        self._background = Background(self, writes=True)
        self._failing = False
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._save_next)

    def open(self, entry_id: int) -> Document:
        """The transcript, with no text yet unless it has unsaved edits; see `next_page`."""
        entry = self._library.entry(entry_id)
        if kept := self._unsaved.get(entry_id):
            kept.entry = entry
            return kept
        revision, history = self._histories.get(entry_id, (None, None))
        details = self._library.details(entry_id)
        places = self._library.attachment(entry_id, _PLACES, list[Place])
        draft = Draft((), history if revision == entry.revision else None, details.highlights)
        return Document(entry, details, draft, revision=entry.revision, places=places, stored_places=places)

    def next_page(self, document: Document) -> list[Segment]:
        """More segments, for the caller to add to the draft."""
        page = self._library.segments(document.entry.id, len(document.stored), PAGE_SEGMENTS)
        document.stored += page
        document.complete = len(page) < PAGE_SEGMENTS
        # An undo history counts on the segments staying as they are.
        return page if any(vars(document.draft.history).values()) else divided(page)

    def note_edit(self, document: Document) -> None:
        document.unsaved = True
        document.entry = replace(document.entry, edited=True)
        self._unsaved[document.entry.id] = document
        self._save_soon()

    def forget_histories(self, entry_ids: Collection[int]) -> None:
        for entry_id in entry_ids:
            self._histories.pop(entry_id, None)

    def revive_histories(self, restored: Mapping[int, tuple[int, int]]) -> None:
        """For entries whose text at the second revision is again that of the first."""
        for entry_id, (then, now) in restored.items():
            revision, history = self._histories.get(entry_id, (None, History()))
            if revision == then:
                history.undone.clear()
                self._histories[entry_id] = now, history

    def flush(self) -> bool:
        self._background.finish()
        for document in list(self._unsaved.values()):
            self._failing = False
            self._start(document)
            self._background.finish()
        return not self._unsaved

    def _save_next(self) -> None:
        if self._unsaved and not self._background.busy:
            self._start(next(iter(self._unsaved.values())))

    def _start(self, document: Document) -> None:
        segments, document.unsaved = list(document.draft.segments), False
        self._background.run(
            partial(_save, self._library.path, document, segments, document.draft.highlights),
            partial(self._on_saved, document, segments),
            partial(self._on_failed, document),
        )

    def _on_saved(self, document: Document, segments: list[Segment], revision: int) -> None:
        document.revision, document.stored, self._failing = revision, segments, False
        if not document.unsaved:
            del self._unsaved[document.entry.id]
            self._histories[document.entry.id] = revision, document.draft.history
        self.saved.emit(document.entry.id)
        self._save_soon()

    def _on_failed(self, document: Document, error: StillvoiceError) -> None:
        if isinstance(error, MissingEntry):
            del self._unsaved[document.entry.id]
            self._save_soon()
            return
        document.unsaved = True
        self._delay.start(RETRY_AFTER_MS)
        already_told, self._failing = self._failing, True
        if not already_told:
            unsaved = phrase("Your edits are not saved yet, but stay in this window.")
            failure = StillvoiceError(sentences(unsaved, str(error)))
            failure.__cause__ = error
            self.failed.emit(failure)

    def _save_soon(self) -> None:
        # Not restarted, so that steady typing is saved too.
        if self._unsaved and not self._delay.isActive():
            self._delay.start(SAVE_AFTER_MS)


def _save(path: Path, document: Document, segments: list[Segment], highlights: Highlights) -> int:
    places = document.places_to_check()
    # Opened afresh each time, so that no idle connection keeps a damaged file from being replaced.
    with Library(path) as library, library.changing():
        revision = library.save_edits(document.entry.id, document.stored, segments, document.revision)
        library.save_highlights(document.entry.id, highlights)
        if places is not document.stored_places:
            # Without their words, which the user may go on to remove from the text.
            library.attach(document.entry.id, _PLACES, [replace(p, text=p.text and "…") for p in places])
        if revision != document.revision + 1:
            replacements.apply_again(library, document.entry.id, document.revision)
    document.stored_places = places
    return revision
