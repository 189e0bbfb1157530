"""The review pane: its parts, and which transcript they show."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QFocusEvent, QHideEvent, QPalette
from PySide6.QtWidgets import QFileDialog, QWidget

from stillvoice.editing.draft import Draft
from stillvoice.editing.operations import replace_time_range
from stillvoice.errors import StillvoiceError
from stillvoice.library import Library
from stillvoice.text.timecodes import clock
from stillvoice.transcript import Segment, Transcript
from stillvoice_app.gui.controllers.adding import RECORDINGS
from stillvoice_app.gui.playback.transport import Transport
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.documents.open_documents import Document, OpenDocuments
from stillvoice_app.gui.review.export.exporting import Exporting, Subject
from stillvoice_app.gui.review.header import Header
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.text_view.gutter import Gutter
from stillvoice_app.gui.review.text_view.tints import Tints
from stillvoice_app.gui.review.tools.checks import Checks
from stillvoice_app.gui.review.tools.find_bar import FindBar
from stillvoice_app.gui.review.tools.listening import Listening
from stillvoice_app.gui.review.tools.speakers import Speakers
from stillvoice_app.gui.review.tools.toolbar import MAX_TERM_CHARACTERS, Toolbar
from stillvoice_app.gui.widgets.actions import command, drop_down
from stillvoice_app.gui.widgets.basics import column
from stillvoice_app.gui.widgets.painted import Rule
from stillvoice_app.gui.widgets.toast import Toast

RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ps", "sd", "ur", "yi"})


class ReviewPane(QWidget):
    glossary_added = Signal(str)
    redo_selection_requested = Signal(int, float, float)
    redo_language_requested = Signal(int, str)
    #: The entry's title, recording or text has been saved.
    entry_changed = Signal(int)
    error = Signal(str)

    def __init__(self, library: Library, preferences: Preferences, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._library = library
        self._documents = OpenDocuments(library, self)
        self._shown: Document | None = None
        self._running: tuple[str, Path | None] = ("", None)
        self._destination: float | None = None
        self._first_line = 0
        self._pages = QTimer(self, interval=0)
        self.header, self.editor, self.transport = Header(), Editor(), Transport(preferences)
        self.gutter, self.tints = Gutter(self.editor), Tints(self.editor)
        self.listening = Listening(self, self.editor, self.gutter, self.tints, self.transport, preferences)
        self.find_bar = FindBar(self, self.editor, self.tints)
        self.checks = Checks(self.editor, self.tints)
        self.speakers = Speakers(self, self.editor)
        self.exporting = Exporting(self, preferences, self._subject)
        shared = self.find_bar.open_action, self.listening.play_here, self.checks
        self.toolbar = Toolbar(self.editor, self.speakers, preferences, *shared)
        self.toast = Toast(self.editor)
        parts = self.header, Rule(), self.toolbar, self.find_bar, Rule(), self.editor, Rule(), self.transport
        self.setLayout(layout := column(*parts, spacing=0))
        layout.setStretchFactor(self.editor, 1)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._connect()
        self.clear()

    def _connect(self) -> None:
        header = self.header
        header.export_button.clicked.connect(
            lambda: drop_down(header.export_button, self.exporting.fill_menu)
        )
        header.copy_button.clicked.connect(self.exporting.copy)
        header.title.editingFinished.connect(self._rename)
        header.title.returnPressed.connect(self.editor.setFocus)
        header.language_chosen.connect(self._redo_language)
        header.moment_chosen.connect(self.listening.go_to)
        command(self, "Export", header.export_button.click, "Ctrl+E")
        command(self, "Copy the transcript", header.copy_button.click, "Ctrl+Shift+C")
        command(self, "Save now", self.flush, "Ctrl+S")
        self._pages.timeout.connect(self._read_page)
        self.editor.edited.connect(self._edited)
        self.editor.escaped.connect(self.find_bar.dismiss)
        self.editor.refused.connect(self.toast.tell)
        self.gutter.speaker_clicked.connect(self.speakers.pop_up_for)
        self.checks.reached.connect(self.listening.hear)
        self.find_bar.replaced.connect(self._replaced)
        self.toolbar.term_chosen.connect(self.glossary_added)
        self.toolbar.redo_chosen.connect(self._redo_selection)
        self.transport.relink_requested.connect(self._relink)
        self.exporting.done.connect(self._exported)
        self._documents.saved.connect(self.entry_changed)
        for source in (self._documents, self.exporting):
            source.failed.connect(self.error)

    @property
    def entry_id(self) -> int | None:
        return self._shown.entry.id if self._shown else None

    def show_entry(self, entry_id: int, at: float | None = None) -> None:
        """Open a saved transcript, with the caret on the word spoken at `at` seconds."""
        self.flush()
        try:
            opened = self._documents.open(entry_id)
        except StillvoiceError as error:
            self.clear()
            self.error.emit(str(error))
            return
        self._destination = at
        if self._shown and (self.entry_id, self._shown.revision) == (entry_id, opened.revision):
            self._shown.entry = opened.entry
        else:
            # When a job ends while its text is being read, the reader keeps their place.
            if at is None and self._shown is None and self._running[1] == opened.entry.media:
                self._first_line = self.editor.firstVisibleBlock().blockNumber()
            else:
                self._first_line = 0
            self._begin(opened, opened.draft, opened.details.language)
        self.header.show_details(opened.entry.title, opened.details, edited=opened.entry.edited)
        self.transport.open(opened.entry.media, opened.details, relinkable=True)
        self._pages.start()
        self._read_page()

    def show_running(self, title: str, media: Path | None, segments: Sequence[Segment]) -> None:
        self.flush()
        self._begin(None, Draft(segments), segments[0].language if segments else None)
        self._running = title, media
        self.editor.setPlaceholderText("The text appears here as it is transcribed.")
        details = Transcript((), duration=segments[-1].end if segments else 0.0)
        self.header.show_details(title, details, running=True)
        self.transport.open(media, details, relinkable=False)

    def append_segment(self, segment: Segment) -> None:
        """More text from the running job. The view follows it only while it is at the end."""
        if self._shown:
            return
        bar = self.editor.verticalScrollBar()
        follows = bar.value() >= bar.maximum() and not self.transport.player.playing
        if self.editor.draft.segments:
            self.editor.extend([segment])
        else:
            self.editor.show_draft(Draft([segment]), right_to_left=segment.language in RIGHT_TO_LEFT)
        self.transport.extend_to(segment.end)
        if follows:
            bar.setValue(bar.maximum())

    def clear(self) -> None:
        self.flush()
        self._begin(None, Draft(), None)
        self.header.show_details("", Transcript(()), running=True)
        self.transport.open(None, Transcript(()), relinkable=False)
        self.setEnabled(False)

    def flush(self) -> bool:
        """Save pending edits. On False they are kept and retried, and `error` has said why."""
        self._rename()
        return self._documents.flush()

    def apply_redo(self, entry_id: int, start: float, end: float, segments: Sequence[Segment]) -> None:
        """Put a passage that was transcribed again into its transcript, as one step that can be undone."""
        if not segments:
            self.error.emit(
                f"No speech was found at {clock(start)} this time, so the text there is unchanged."
            )
        elif entry_id == self.entry_id:
            self._read_all_pages()
            if self._shown:
                self.editor.apply(replace_time_range(self.editor.draft.segments, start, end, segments))
                self.checks.survey(self._subject()[0])
                self.toast.tell(f"Updated the passage at {clock(start)}.")
        else:
            with self._reporting():
                opened = self._documents.open(entry_id)
                while not opened.complete:
                    opened.draft.segments += self._documents.next_page(opened)
                opened.draft.apply(replace_time_range(opened.draft.segments, start, end, segments))
                self._documents.note_edit(opened)
        self._documents.flush()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.editor.setFocus()  # not a focus proxy, which would make Tab skip the header

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # minimising the window leaves the sound on
            self.transport.player.pause()

    def _begin(self, opened: Document | None, draft: Draft, language: str | None) -> None:
        self._pages.stop()
        self._shown, self._running = opened, ("", None)
        self.setEnabled(True)
        self.editor.set_editable(False)
        self.editor.setPlaceholderText("")
        self.editor.show_draft(draft, right_to_left=language in RIGHT_TO_LEFT)
        self.checks.clear()
        self.speakers.forget()
        self.toast.hide()
        self.toolbar.refresh()

    def _read_page(self) -> None:
        """A long transcript arrives over several turns of the event loop, so the window stays alive."""
        opened = self._shown
        assert opened is not None
        try:
            if not opened.complete:
                self.editor.extend(self._documents.next_page(opened))
        except StillvoiceError as error:
            self.clear()
            self.error.emit(str(error))
            return
        if opened.complete:
            self._pages.stop()
            self.editor.set_editable(bool(opened.draft.segments))
            self.editor.setPlaceholderText("This transcript has no text.")
            self.toolbar.refresh()
            self.checks.survey(self._subject()[0])
            if self._destination is not None:
                self.listening.go_to(self._destination)
            elif first_line := self._first_line:
                self.editor.scroll_to_top(first_line)
            self._first_line = 0

    def _read_all_pages(self) -> None:
        while self._pages.isActive():
            self._read_page()

    def _subject(self) -> Subject:
        self._read_all_pages()
        segments = tuple(segment for segment in self.editor.draft.segments if segment.text.strip())
        if self._shown:
            return (
                replace(self._shown.details, segments=segments),
                self._shown.entry.title,
                self._shown.entry.media,
            )
        return Transcript(segments), *self._running

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except StillvoiceError as error:
            self.error.emit(str(error))

    def _edited(self) -> None:
        if self._shown:
            self._documents.note_edit(self._shown)

    def _rename(self) -> None:
        title, opened = self.header.title, self._shown
        if opened and title.text() != title.saved:
            typed = title.text()
            title.show_title(title.saved)
            with self._reporting():
                self._library.rename(opened.entry.id, typed)
                opened.entry = self._library.entry(opened.entry.id)
                title.show_title(opened.entry.title)
                self.entry_changed.emit(opened.entry.id)

    def _relink(self) -> None:
        if not (opened := self._shown):
            return
        name = opened.entry.media.name if opened.entry.media else ""
        chosen, _ = QFileDialog.getOpenFileName(self, f"Find the recording {name}".strip(), name, RECORDINGS)
        if chosen:
            with self._reporting():
                self._library.relink(opened.entry.id, Path(chosen))
                self.show_entry(opened.entry.id)
                self.entry_changed.emit(opened.entry.id)

    def _redo_language(self, code: str) -> None:
        if self._shown and self.flush():
            self.redo_language_requested.emit(self._shown.entry.id, code)

    def _redo_selection(self, start: float, end: float) -> None:
        if self._shown and self.transport.player.media is None:
            self.toast.tell("The recording is missing; relink it first.")
        elif self._shown:
            self.redo_selection_requested.emit(self._shown.entry.id, start, end)

    def _replaced(self, text: str, count: int) -> None:
        term = text.strip()
        offer = ("Add to the glossary", lambda: self.glossary_added.emit(term))
        message = f"Replaced {count:,} match{'es' if count != 1 else ''}."
        self.toast.tell(message, offer if 0 < len(term) <= MAX_TERM_CHARACTERS else None)

    def _exported(self, message: str, folder: Path | None) -> None:
        url = QUrl.fromLocalFile(str(folder))
        self.toast.tell(message, ("Open folder", lambda: QDesktopServices.openUrl(url)) if folder else None)
