"""The review pane: its parts, and the signals between them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QPalette
from PySide6.QtWidgets import QFileDialog, QWidget

from stillvoice import Segment, StillvoiceError
from stillvoice.audio.parts import is_joined
from stillvoice.editing.draft import Draft
from stillvoice.editing.operations import Stretch, segment_at
from stillvoice.library import Library
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.playback.transport import Transport
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.review.export.exporting import Exporting
from stillvoice_app.gui.review.header import Header
from stillvoice_app.gui.review.subtitles.stage import Stage
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.text_view.gutter import Gutter
from stillvoice_app.gui.review.text_view.tints import Tints
from stillvoice_app.gui.review.tools.bookmarks import Bookmarks
from stillvoice_app.gui.review.tools.checks import Checks
from stillvoice_app.gui.review.tools.find_bar import FindBar
from stillvoice_app.gui.review.tools.highlights import Highlights
from stillvoice_app.gui.review.tools.leftovers import Leftovers
from stillvoice_app.gui.review.tools.listening import Listening
from stillvoice_app.gui.review.tools.speaker_bar import SpeakerBar
from stillvoice_app.gui.review.tools.speakers import Speakers
from stillvoice_app.gui.review.tools.toolbar import MAX_TERM_CHARACTERS, Toolbar
from stillvoice_app.gui.review.tools.warnings import Warnings
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import column, frame, row
from stillvoice_app.gui.widgets.join_dialog import JoinDialog
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages, Offer
from stillvoice_app.gui.widgets.painted import Rule
from stillvoice_app.gui.wording import RECORDINGS_FILTER
from stillvoice_models.base.phrases import phrase


class ReviewPane(QWidget):
    glossary_added = Signal(str)
    redo_selection_requested = Signal(int, float, float)
    redo_language_requested = Signal(int, str)
    #: An entry's id, and the options to change.
    redo_requested = Signal(int, object)
    #: With a StillvoiceError.
    failed = Signal(object)

    def __init__(
        self,
        library: Library,
        preferences: Preferences,
        messages: Messages | None = None,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.messages = messages = messages or Messages(self)
        self.current = CurrentTranscript(library, self)
        #: Where to go once the text is there: a moment, or the time at the top of a running job's text.
        self._moment: float | None = None
        self._reading: tuple[Path | None, float] = (None, 0.0)
        #: Whether a running job's text is followed to its end, until the reader scrolls back.
        self._follows = True
        self.exporting = Exporting(self, preferences, self.current)
        self.editor = Editor(self.current.draft)
        self.transport = Transport(preferences)
        self.gutter, self.tints = Gutter(self.editor), Tints(self.editor)
        self.listening = Listening(self, self.editor, self.gutter, self.tints, self.transport, preferences)
        self.bookmarks = Bookmarks(library, self.current, self.editor, self.transport.player)
        self.find_bar = FindBar(self, self.editor, self.tints)
        self.checks = Checks(self.editor, self.tints, self.current)
        self.speakers = Speakers(self, self.editor, self.transport.player)
        self.speaker_bar = SpeakerBar(self.speakers, self.editor.roster, self.current)
        self.header = Header(self.exporting.copy, self.exporting.fill_menu, self.speaker_bar)
        self.warnings, self.leftovers = Warnings(self.current, messages), Leftovers(self.current, messages)
        self.highlights = Highlights(
            self, self.editor, self.current, self.transport.player, lambda: self.exporting.offset()()
        )
        shared = self.find_bar.open_action, self.listening.play_here, self.checks, self.highlights
        self.toolbar = Toolbar(self.editor, self.speakers, preferences, *shared)
        self.stage = Stage(
            self.current,
            preferences,
            self.transport,
            self.editor,
            self.toolbar,
            self.find_bar.open_action,
            messages,
        )
        page = frame(row(self.stage, self.highlights.list, spacing=0, grow=self.stage))
        parts = (
            self.header,
            Rule(),
            self.stage.toolbar,
            self.find_bar,
            Rule(),
            page,
            Rule(),
            self.transport,
        )
        self.setLayout(column(*parts, spacing=0, grow=page))
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._connect()
        self.clear()

    def _connect(self) -> None:
        header = self.header
        header.title.editingFinished.connect(self._rename)
        header.title.returnPressed.connect(self.editor.setFocus)
        header.language_chosen.connect(self._redo_language)
        self.warnings.language_chosen.connect(header.language_chosen)
        self.warnings.languages_wanted.connect(header.language.showMenu)
        self.warnings.redo_wanted.connect(self._redo)
        self.warnings.place_chosen.connect(self.checks.go_to_gap)
        self.find_bar.unmatched.connect(self.leftovers.look_for)
        self.leftovers.replace_wanted.connect(self.find_bar.replace_everywhere)
        self.editor.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        self.transport.player.trouble.connect(self._show_trouble)
        # Translators: a verb.
        command(self, tr("Export"), header.export_button.click, "Ctrl+E")
        command(self, tr("Copy the transcript"), header.copy_button.click, "Ctrl+Shift+C")
        command(self, tr("Save now"), self.flush, "Ctrl+S")
        self.current.described.connect(self._describe)
        for signal in (self.current.draft.replaced, self.current.draft.edited):
            signal.connect(self.messages.drop_news)
        self.current.draft.completed.connect(self._on_complete)
        self.editor.escaped.connect(self.find_bar.dismiss)
        self.editor.refused.connect(self.tell)
        self.gutter.speaker_clicked.connect(self.speakers.pop_up_for)
        self.speakers.done.connect(lambda news: self.tell(news, (tr("Undo"), self.current.draft.undo)))
        self.checks.reached.connect(self.listening.hear)
        self.highlights.reached.connect(self.listening.hear)
        self.highlights.done.connect(self.tell)
        self.highlights.clip_requested.connect(self.exporting.export_clip)
        self.highlights.covered_clip_requested.connect(self.exporting.export_covered_clip)
        self.find_bar.replaced.connect(self._replaced)
        self.toolbar.term_chosen.connect(self.glossary_added)
        self.toolbar.redo_chosen.connect(self._redo_selection)
        self.transport.relink_requested.connect(self._relink)
        self.stage.desk.told.connect(self.tell)
        self.stage.commands.limits_wanted.connect(self.exporting.edit_limits)
        self.stage.picture.found.connect(self.exporting.offer_video)
        self.exporting.done.connect(self.tell)
        self.current.failed.connect(self.failed)
        self.exporting.failed.connect(self.failed)

    def tell(self, text: str, offer: Offer | None = None) -> None:
        self.messages.tell(text, offer, about=self.messages.subject)

    def show_entry(self, entry_id: int, at: float | None = None) -> None:
        """Open a saved transcript, with the caret on the word spoken at `at` seconds."""
        self.flush()
        index = self.editor.top_segment() if self.current.running and not self._follows else 0
        top = self.current.draft.segments[index].start if index else 0.0
        self._moment, self._reading = at, (self.current.media, top)
        self.current.open(entry_id)

    def show_running(self, title: str, media: Path | None, segments: Sequence[Segment]) -> None:
        self.flush()
        self.current.open_running(title, media, segments)
        self._follows = True

    def append_segment(self, segment: Segment) -> None:
        """More text from the running job. The view follows it only while it is at the end."""
        if not self.current.running:
            return
        draft, bar = self.current.draft, self.editor.verticalScrollBar()
        follows = self._follows and not self.transport.player.playing
        if draft.segments:
            draft.extend([segment])
        else:
            draft.replace(Draft([segment]), segment.language)
        self.transport.extend_to(segment.end)
        if follows:
            bar.setValue(bar.maximum())

    def clear(self) -> None:
        self.flush()
        self.current.close()

    def flush(self) -> bool:
        """Save pending edits. On False they are kept and retried, and `failed` has said why."""
        self._rename()
        self.bookmarks.flush()
        return self.current.flush()

    def apply_redo(
        self,
        entry_id: int,
        start: float,
        end: float,
        segments: Sequence[Segment],
        stretches: Sequence[Stretch] = (),
    ) -> None:
        """Put a passage that was transcribed again into its transcript."""
        if not segments:
            message = phrase(
                "No speech was found at {time} this time, so the text there is unchanged.",
                time=short_timecode(start),
            )
            self.failed.emit(StillvoiceError(message))
        elif self.current.replace_passage(entry_id, start, end, segments, stretches):
            self.tell(tr("Updated the passage at {time}.", time=short_timecode(start)))
        self.current.flush()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.editor.setFocus()  # not a focus proxy, which would make Tab skip the header

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # minimising the window leaves the sound on
            self.transport.player.pause()

    def _describe(self) -> None:
        current, document = self.current, self.current.document
        # Not the whole pane, whose messages say why a transcript did not open.
        for part in (self.header, self.stage.toolbar, self.find_bar, self.transport):
            part.setEnabled(current.running or document is not None)
        if document:
            self.messages.turn_to(document.entry.id)
        self.editor.setPlaceholderText("")
        self.header.show_details(current.title, current.details, running=not document)
        self.transport.open(current.media, current.details, relinkable=bool(document))

    def _on_scrolled(self, value: int) -> None:
        self._follows = (
            value >= self.editor.verticalScrollBar().maximum() and not self.transport.player.playing
        )

    def _show_trouble(self, text: str, relinking_helps: bool) -> None:
        offers = ((tr("Relink…"), self._relink),) if relinking_helps and self.current.document else ()
        trouble = Message(text, Kind.WARNING, offers, self.messages.subject, once=True)
        self.messages.keep("playing")
        self.messages.keep("playing", *[trouble] * bool(text))

    def _on_complete(self) -> None:
        self.editor.setPlaceholderText(tr("This transcript has no text."))
        media, top = self._reading
        details, segments = self.current.details, self.current.draft.segments
        by_track = "tracks" in (details.speakers_by, details.heard_apart)
        self.transport.other_tracks.choose({s.feed for s in segments if s.feed and by_track})
        self.bookmarks.arrive(go_there=self._moment is None and not (top and media == self.current.media))
        if self._moment is not None:
            self.listening.go_to(self._moment)
        elif top and media == self.current.media:
            self.editor.scroll_to_top(segment_at(self.current.draft.segments, top))

    def _rename(self) -> None:
        title = self.header.title
        if self.current.document and title.text() != title.saved:
            self.current.rename(self.current.document, title.text())
            title.show_title(self.current.title)

    def _relink(self) -> None:
        if document := self.current.document:
            name = document.entry.media.name if document.entry.media else ""
            title = tr("Find the recording {file}", file=name) if name else tr("Find the recording")
            if document.entry.media and is_joined(document.entry.media):
                title, name = tr("Find all the parts of the recording"), ""
            chosen, _ = QFileDialog.getOpenFileNames(self, title, name, RECORDINGS_FILTER)

            def link(recording: Path, *_: object) -> None:
                self.current.relink(document, recording)
                self.show_entry(document.entry.id)

            if len(chosen) > 1:
                dialog = JoinDialog(map(Path, chosen), self.window())
                dialog.joined.connect(link)
                dialog.open()
            elif chosen:
                link(Path(chosen[0]))

    def _redo_language(self, code: str) -> None:
        if self.current.document and self.flush():
            self.redo_language_requested.emit(self.current.document.entry.id, code)

    def _redo(self, changes: dict[str, object]) -> None:
        if self.current.document and self.flush():
            self.redo_requested.emit(self.current.document.entry.id, changes)

    def _redo_selection(self, start: float, end: float) -> None:
        if self.transport.player.media is None:
            self.tell(tr("The recording is missing; relink it first."))
        elif self.current.document:
            self.redo_selection_requested.emit(self.current.document.entry.id, start, end)

    def _replaced(self, text: str, count: int) -> None:
        term = text.strip()
        offer = (tr("Add to the glossary"), lambda: self.glossary_added.emit(term))
        message = trn("Replaced {count} match.", "Replaced {count} matches.", count)
        self.tell(message, offer if 0 < len(term) <= MAX_TERM_CHARACTERS else None)
