"""Which transcript is under review: a library entry, a running job's text, or none."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice import Segment, StillvoiceError, Transcript, VoiceMatch
from stillvoice.cues.fixed import without_blanks
from stillvoice.doubts import Place, places_to_check
from stillvoice.editing.draft import Change, Draft
from stillvoice.editing.operations import Stretch, replace_stretches, replace_time_range
from stillvoice.editing.speakers import name_speakers, take_speakers
from stillvoice.editing.subtitles.times import Move, take_times
from stillvoice.library import Library
from stillvoice.library.clipping import pseudonyms
from stillvoice_app.gui.review.documents.open_documents import Document, OpenDocuments
from stillvoice_app.gui.review.documents.shared_draft import SharedDraft


class CurrentTranscript(QObject):
    #: `title`, `media` or `details` may have changed.
    described = Signal()
    #: An entry's title, recording or text has been saved.
    saved = Signal(int)
    #: The document's places to check have been added to.
    places_changed = Signal()
    failed = Signal(object)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self.draft = SharedDraft(self)
        self.document: Document | None = None
        self.running = False
        self.title, self.details = "", Transcript(())
        self.media: Path | None = None
        self._library = library
        self._documents = OpenDocuments(library, self)
        self._documents.saved.connect(self.saved)
        self._documents.failed.connect(self.failed)
        self._pages = QTimer(self, interval=0)
        self._pages.timeout.connect(self._read_page)
        self.draft.edited.connect(lambda: self.document and self._documents.note_edit(self.document))

    def open(self, entry_id: int) -> None:
        with self._reporting(closing=True):
            document, shown = self._documents.open(entry_id), self.document
            if shown and (shown.entry.id, shown.revision) == (entry_id, document.revision):
                shown.entry = document.entry
            else:
                self._begin(document, document.draft, document.details.language)
            self._describe(document.entry.title, document.entry.media, document.details)
            self._pages.start()
            self._read_page()

    def open_running(self, title: str, media: Path | None, segments: Sequence[Segment]) -> None:
        self._begin(None, Draft(segments), segments[0].language if segments else None)
        self.running = True
        self._describe(title, media, Transcript((), duration=segments[-1].end if segments else 0.0))

    def close(self) -> None:
        self._begin(None, Draft(), None)
        self._describe("", None, Transcript(()))

    def flush(self) -> bool:
        return self._documents.flush()

    def forget_histories(self, entry_ids: Collection[int]) -> None:
        self._documents.forget_histories(entry_ids)
        if self.document and self.document.entry.id in entry_ids:
            self.document.draft.forget_history()

    def revive_histories(self, restored: Mapping[int, tuple[int, int]]) -> None:
        self._documents.revive_histories(restored)

    def pseudonyms(self) -> list[str]:
        with self._reporting():
            return pseudonyms(self._library, self.document.entry.id) if self.document else []
        return []

    def transcript(self) -> Transcript:
        """All of it as it stands, without blank segments, other than cues that are drawings."""
        self._read_all_pages()
        segments = without_blanks(self.draft.segments)
        return replace(self.details, segments=segments, highlights=self.draft.highlights)

    def rename(self, document: Document, title: str) -> None:
        with self._reporting():
            self._library.rename(document.entry.id, title)
            document.entry = self._library.entry(document.entry.id)
            self.title = document.entry.title
            self.saved.emit(document.entry.id)

    def relink(self, document: Document, media: Path) -> None:
        with self._reporting():
            self._library.relink(document.entry.id, media)
            self.saved.emit(document.entry.id)

    def dismiss_place(self, place: Place) -> None:
        """Close one that has no words to confirm."""
        if self.document:
            self._set_places(self.document, [p for p in self.document.places_to_check() if p != place])

    def replace_passage(
        self,
        entry_id: int,
        start: float,
        end: float,
        segments: Sequence[Segment],
        stretches: Sequence[Stretch],
    ) -> bool:
        """In any transcript, as one step that can be undone. Returns whether it is the current one."""
        doubted = places_to_check(Transcript(tuple(segments)))
        spared: list[Segment] = []

        def edit(old: list[Segment]) -> Change:
            if not stretches:
                return replace_time_range(old, start, end, segments)
            redone = [each for each in stretches if any(s.feed == each.feed for s in segments)]
            spared.extend(
                s
                for s in old
                if s.start < end
                and start < s.end
                and not any(
                    s.feed == feed and s.start < last and first < s.end for first, last, feed in redone
                )
            )
            return replace_stretches(old, stretches, segments)

        def stays(place: Place) -> bool:
            inside = place.text and start <= place.start <= place.end <= end
            return not inside or any(s.start <= place.start <= s.end and place.text in s.text for s in spared)

        self._revise(entry_id, edit, lambda places: [*filter(stays, places), *doubted])
        return self.document is not None and self.document.entry.id == entry_id

    def add_passage_model(self, entry_id: int, model: str) -> None:
        with self._reporting():
            models = self._library.add_passage_model(entry_id, model)
            if self.document and self.document.entry.id == entry_id:
                self.document.details = replace(self.document.details, model=models)
                self._describe(self.title, self.media, self.document.details)

    def take_speakers(
        self, entry_id: int, found: Sequence[Segment], names: Mapping[str, str], *, afresh: bool
    ) -> bool:
        """In any transcript, as one step that can be undone. Returns whether anything changed."""
        doubted = [place for place in places_to_check(Transcript(tuple(found))) if place.about_speaker]
        return self._revise(
            entry_id,
            lambda old: take_speakers(old, found, names, afresh=afresh),
            lambda places: list(dict.fromkeys([*places, *doubted])),
        )

    def name_speakers(self, entry_id: int, names: Mapping[str, str]) -> bool:
        """In any transcript, as one step that can be undone. Returns whether anything changed."""
        return bool(names) and self._revise(entry_id, lambda old: name_speakers(old, names), lambda p: p)

    def keep_suggestions(self, entry_id: int, matches: Sequence[VoiceMatch]) -> None:
        with self._reporting():
            self._library.keep_suggestions(entry_id, matches)

    def take_times(self, entry_id: int, moves: Sequence[Move]) -> bool:
        """In any transcript, as one step that can be undone. Returns whether anything changed."""
        return self._revise(entry_id, lambda old: take_times(old, moves), lambda places: places)

    def _revise(
        self,
        entry_id: int,
        edit: Callable[[list[Segment]], Change],
        renewed: Callable[[list[Place]], list[Place]],
    ) -> bool:
        """Make a model's change to a transcript, shown or not, and to its places to check."""
        change: Change = []
        if self.document and self.document.entry.id == entry_id:
            self._read_all_pages()
            if self.document and (change := edit(self.draft.segments)):
                self.draft.apply(change)
                self._set_places(self.document, renewed(self.document.places_to_check()))
                self.places_changed.emit()
            return bool(change)
        with self._reporting():
            document = self._documents.open(entry_id)
            while not document.complete:
                document.draft.segments += self._documents.next_page(document)
            if change := edit(document.draft.segments):
                document.draft.apply(change)
                self._set_places(document, renewed(document.places_to_check()))
        return bool(change)

    def _set_places(self, document: Document, places: list[Place]) -> None:
        document.places = places
        self._documents.note_edit(document)

    def _begin(self, document: Document | None, draft: Draft, language: str | None) -> None:
        self._pages.stop()
        self.document, self.running = document, False
        self.draft.replace(draft, language)

    def _describe(self, title: str, media: Path | None, details: Transcript) -> None:
        self.title, self.media, self.details = title, media, details
        self.described.emit()

    def _read_page(self) -> None:
        """A long transcript arrives over several turns of the event loop, so the window stays alive."""
        assert self.document is not None
        with self._reporting(closing=True):
            if not self.document.complete:
                self.draft.extend(self._documents.next_page(self.document))
            if self.document.complete:
                self._pages.stop()
                self.draft.complete()

    def _read_all_pages(self) -> None:
        while self._pages.isActive():
            self._read_page()

    @contextmanager
    def _reporting(self, *, closing: bool = False) -> Iterator[None]:
        try:
            yield
        except StillvoiceError as error:
            if closing:
                self.close()
            self.failed.emit(error)
