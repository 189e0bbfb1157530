"""The Subtitles view: choosing cues, typing in them, and keeping them together with the sound."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from stillvoice import OptionError
from stillvoice.cues.pieces import count_letters
from stillvoice.cues.sheet import CueSheet
from stillvoice.editing.draft import TYPING_PAUSE_SECONDS, Change
from stillvoice.editing.subtitles.parts import letter_ends
from stillvoice.editing.subtitles.wording import CueTyping, typed_text
from stillvoice.editing.text import line_of
from stillvoice.text.timecodes import milliseconds
from stillvoice_app.base.locale import shown, tr, trn
from stillvoice_app.gui.playback.transport import Transport
from stillvoice_app.gui.review.subtitles.cue_box import CueBox
from stillvoice_app.gui.review.subtitles.cue_list import FIXED, CueList, Heading
from stillvoice_app.gui.review.subtitles.live_sheet import LiveSheet
from stillvoice_app.gui.review.subtitles.timeline import Timeline
from stillvoice_app.gui.review.text_view.view import KEEP_ANCHOR, TextView
from stillvoice_app.gui.widgets.basics import column
from stillvoice_models.base.phrases import sentences

MAX_TYPED_CHARACTERS = 1000
#: Seeking in a video takes a while, so it waits until the arrow keys rest.
_SEEK_AFTER_MS = 90
_NOT_FIXED = tr("Stillvoice sets its line breaks and times until you do.")


class Desk(QWidget):
    """The hidden text view selects the words of the chosen cues, so that its tools work from here too."""

    told = Signal(str)
    #: The cues or the choice among them changed.
    shown = Signal()

    def __init__(self, live: LiveSheet, transport: Transport, text_view: TextView) -> None:
        super().__init__()
        self.live, self.player, self._text_view = live, transport.player, text_view
        self.list, self.box, self.timeline = CueList(), CueBox(), Timeline(transport.peaks)
        self.setLayout(column(Heading(self.list), self.list, spacing=0, grow=self.list))
        self.setFocusProxy(self.list)
        self._typing: CueTyping | None = None
        self._last_typed = 0.0
        #: Set while the desk itself changes the text, or the text view's selection.
        self._acting = False
        #: The time to go to once the cues have caught up with an undo.
        self._undone_at: int | None = None
        self._seek = QTimer(self, singleShot=True, interval=_SEEK_AFTER_MS)
        self._seek.timeout.connect(self._seek_to_cue)
        live.changed.connect(self._show_sheet)
        live.draft.replaced.connect(self._forget_typing)
        live.draft.changed.connect(self._on_change)
        live.draft.edited.connect(self._forget_typing)
        self.list.chosen.connect(self._on_chosen)
        self.list.doubleClicked.connect(self.box.text.setFocus)
        self.box.text.textChanged.connect(self._on_typed)
        self.box.text.left.connect(self.end_typing)
        self.box.text.escaped.connect(self.list.setFocus)
        self.timeline.chosen.connect(self._on_pressed)
        self.timeline.sought.connect(self.seek)
        self.player.moved.connect(self._show_time)
        text_view.cursorPositionChanged.connect(self._follow_caret)

    def perform(self, edit: Callable[[CueSheet, range], Change], *, then: int | None = None) -> bool:
        """Make one step of an edit of the chosen cues, and choose the row `then`. A refusal is told."""
        self.end_typing()
        if not (sheet := self.live.ready):
            return False
        try:
            change = edit(sheet, self.list.rows)
        except OptionError as error:
            self.told.emit(shown(error))
            return False
        self._apply(change)
        if change and then is not None:
            self.list.select(then)
        self._show_choice()
        return bool(change)

    def choose(self, row: int, *, seek: bool = True) -> None:
        self.end_typing()
        self.list.select(row)
        self._show_choice()
        if seek:
            self.seek_soon()

    def seek_soon(self) -> None:
        """To the chosen cue."""
        self._seek.start()

    def seek(self, time: int) -> None:
        self._seek.stop()
        self.player.seek(time / 1000)

    def go_to_caret(self) -> None:
        """Choose the cue that holds the text view's caret."""
        if self.isVisible() and (sheet := self.live.ready) and sheet.cues:
            index, offset = self._text_view.caret()
            self._typing = None
            self.list.select(sheet.row_of(index, count_letters(line_of(sheet.segments[index])[:offset])))
            self._show_cue()

    def end_typing(self) -> None:
        typing, self._typing = self._typing, None
        if typing and (sheet := self.live.ready):
            if change := typing.ending(sheet):
                self._apply(change)
                self.live.draft.current.join_last_steps()
            self._show_cue()

    def _apply(self, change: Change) -> None:
        """The caller shows the cue afterwards."""
        self._acting = True
        try:
            self.live.draft.apply(change)
        finally:
            self._acting = False

    def _on_typed(self) -> None:
        sheet, rows, text = self.live.ready, self.list.rows, self.box.text.text
        if not (sheet and rows):
            return
        if len(text) > MAX_TYPED_CHARACTERS and len(text) > len(was := typed_text(sheet, rows.start)):
            self.box.text.show_text(was)
            self.told.emit(
                trn(
                    "A cue holds {count} character; paste more in the Text view.",
                    "A cue holds {count} characters; paste more in the Text view.",
                    MAX_TYPED_CHARACTERS,
                )
            )
            return
        if not self._typing:
            self._typing, self._last_typed = CueTyping(sheet, rows.start), 0.0
            self._seek_to_cue(unless_within=True)
        if change := self._typing.change(sheet, rows.start, text):
            self._apply(change)
            self._show_cue(reveal=False)
            if time.monotonic() - self._last_typed < TYPING_PAUSE_SECONDS:
                self.live.draft.current.join_last_steps()
            self._last_typed = time.monotonic()
            self.live.draft.typed.emit()

    def _follow_caret(self) -> None:
        if not self._acting:
            self.go_to_caret()

    def _forget_typing(self) -> None:
        if not self._acting:
            self._typing = None

    def _on_change(self, change: Change, follow: bool) -> None:
        self._forget_typing()
        if follow and self.isVisible():
            _, old, new = change[-1]
            differing = [segment for segment in (*old, *new) if segment.cue] or [*new, *old]
            self._undone_at = milliseconds(differing[0].start)

    def _on_chosen(self) -> None:
        self.end_typing()
        self._show_choice()
        if len(self.list.rows) == 1:
            self.seek_soon()

    def _on_pressed(self, row: int) -> None:
        self.list.setFocus()
        self.end_typing()
        self.list.select(row)
        self._show_cue(reveal=False)
        self._select_words()

    def _show_sheet(self) -> None:
        if not self.isVisible() and self.live.sheet:
            return
        self.list.show_sheet(self.live.sheet)
        if sheet := self.live.ready:
            undone_at, self._undone_at = self._undone_at, None
            if not self.list.rows:
                self.go_to_caret()
            elif undone_at is not None and not self._is_near(sheet, undone_at):
                self.list.select(sheet.row_at(undone_at))
        if not self._acting:
            self._show_cue()

    def showEvent(self, event: object) -> None:
        self._show_sheet()
        self.go_to_caret()
        self._show_time(self.player.position)

    def _is_near(self, sheet: CueSheet, time: int) -> bool:
        rows = self.list.rows
        return rows.start - 1 <= sheet.row_at(time) <= rows.stop

    def _show_choice(self) -> None:
        self._show_cue()
        self._select_words()

    def _show_cue(self, *, reveal: bool = True) -> None:
        sheet, rows = self.live.ready, self.list.rows
        self.timeline.show_cues(self.list.sheet, rows)
        if not (sheet and rows):
            waiting = tr("Cutting the cues…") if self.live.draft.editable else tr("There are no cues yet.")
            self.box.show_cue(None, tr("There are no cues; Ctrl+N adds one.") if sheet else waiting)
            self.box.text.show_text("")
        else:
            cue, messages = sheet.cues[rows.start], [breach.message for breach in sheet.breaches[rows.start]]
            usual = FIXED if cue.fixed else _NOT_FIXED
            several = trn("{count} cue is chosen.", "{count} cues are chosen.", len(rows))
            remark = several if len(rows) > 1 else shown(sentences(*messages)) or usual
            self.box.show_cue(cue, remark)
            if not self._typing:
                self.box.text.show_text(typed_text(sheet, rows.start))
            if reveal:
                self.timeline.reveal(cue.start, cue.end)
        self.shown.emit()

    def _select_words(self) -> None:
        if not ((sheet := self.live.ready) and (rows := self.list.rows)):
            return
        first, last = sheet.sources(rows.start)[0], sheet.sources(rows[-1])[-1]
        opening, closing = (letter_ends(line_of(sheet.segments[source.segment])) for source in (first, last))
        cursor = self._text_view.cursor_at(first.segment, max(0, opening[: first.first + 2][-1] - 1))
        cursor.setPosition(
            self._text_view.cursor_at(last.segment, closing[last.last]).position(), KEEP_ANCHOR
        )
        self._acting = True
        self._text_view.setTextCursor(cursor)
        self._acting = False

    def _seek_to_cue(self, *, unless_within: bool = False) -> None:
        if (sheet := self.list.sheet) and (rows := self.list.rows):
            cue, now = sheet.cues[rows.start], milliseconds(self.player.position)
            if not (unless_within and (self.player.playing or cue.start <= now < cue.end)):
                self.seek(cue.start)

    def _show_time(self, seconds: float) -> None:
        if not self.isVisible():
            return
        sheet, now = self.list.sheet, milliseconds(seconds)
        self.timeline.show_time(now)
        row = sheet.row_at(now) if sheet and sheet.cues and self.player.playing else -1
        if sheet and row >= 0 and not sheet.cues[row].start <= now < sheet.cues[row].end:
            row = -1
        self.list.show_playing(row, follow=not self.box.text.hasFocus())
