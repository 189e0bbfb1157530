"""The commands of the Subtitles view: their keys, their row of buttons and their menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from stillvoice.cues.sheet import CueSheet
from stillvoice.editing.draft import Change
from stillvoice.editing.subtitles import breaks, fixing
from stillvoice.editing.subtitles.times import BRIEFEST
from stillvoice.editing.subtitles.wording import italicize, with_italics
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.review.subtitles.desk import Desk
from stillvoice_app.gui.review.subtitles.timing import Timing
from stillvoice_app.gui.widgets.actions import command, item, pop_up
from stillvoice_app.gui.widgets.basics import STRETCH, row
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton

_SUMMARY_WIDTH = 116


class CueCommands(QWidget):
    """Its keys work while it is showing. Those that typing needs work only in the list."""

    limits_wanted = Signal()
    retiming_wanted = Signal()

    def __init__(self, desk: Desk, find: QAction) -> None:
        super().__init__()
        self._desk, self.timing = desk, Timing(desk)
        timing, draft = self.timing, desk.live.draft
        #: Those that need a chosen cue.
        self._of_cues: list[QAction] = []
        self._undo = command(self, tr("Undo"), draft.undo, "Ctrl+Z")
        self._redo = command(self, tr("Redo"), draft.redo, "Ctrl+Y", "Ctrl+Shift+Z")
        self._add = command(self, tr("&Add"), lambda: timing.add(None), "Ctrl+N")
        split = self._command(tr("&Split"), self._split, "Ctrl+K")
        join = self._command(tr("&Join"), self._join, "Ctrl+M")
        delete = self._in_list(tr("&Delete"), self._delete, "Delete")
        self._retime = command(self, tr("&Retime to the recording"), self._want_retiming)
        self._groups = (
            (
                self._in_list(tr("&Play the cue"), timing.play, "Space"),
                self._in_list(tr("&Edit its text"), desk.box.text.setFocus, "Return", "Enter"),
            ),
            (split, join, self._add, delete),
            (
                self._command(tr("&Italics"), self._italics, "Ctrl+I"),
                self._command(tr("Break the &lines evenly"), partial(desk.perform, breaks.wrap), "Ctrl+W"),
                self._command(
                    tr("Let Stillvoice &cut it again"), partial(desk.perform, fixing.release), "Ctrl+U"
                ),
            ),
            (
                self._retime,
                self._command(tr("S&tart at the playhead"), partial(timing.set_to_playhead, True), "F11"),
                self._command(tr("E&nd at the playhead"), partial(timing.set_to_playhead, False), "F12"),
                self._command(
                    tr("Start there, and shift all that &follow"), timing.sync_to_playhead, "Shift+F11"
                ),
                # Translators: a verb, to move cues in time.
                self._command(tr("S&hift…"), timing.ask_shift, "Ctrl+Shift+A"),
            ),
        )
        nudge = timing.nudge
        self._nudges = [
            # Translators: the cue's start moves by one frame of the video.
            self._in_list(tr("Start a frame earlier"), partial(nudge, True, False, -1), "Left"),
            self._in_list(tr("Start a frame later"), partial(nudge, True, False, 1), "Right"),
            self._in_list(tr("Start a word earlier"), partial(nudge, True, True, -1), "Ctrl+Left"),
            self._in_list(tr("Start a word later"), partial(nudge, True, True, 1), "Ctrl+Right"),
            self._in_list(tr("End a frame earlier"), partial(nudge, False, False, -1), "Shift+Left"),
            self._in_list(tr("End a frame later"), partial(nudge, False, False, 1), "Shift+Right"),
            self._in_list(tr("End a word earlier"), partial(nudge, False, True, -1), "Ctrl+Shift+Left"),
            self._in_list(tr("End a word later"), partial(nudge, False, True, 1), "Ctrl+Shift+Right"),
            # Translators: all the chosen cues move by one frame of the video.
            self._in_list(tr("All a frame earlier"), partial(timing.nudge_all, -1), "Alt+Left"),
            self._in_list(tr("All a frame later"), partial(timing.nudge_all, 1), "Alt+Right"),
        ]
        #: Of the waveform.
        self.zooms = (
            command(self, tr("Zoom in"), partial(desk.timeline.zoom, 1), "Ctrl++", "Ctrl+="),
            command(self, tr("Zoom out"), partial(desk.timeline.zoom, -1), "Ctrl+-"),
        )
        self._views = (
            self._command(tr("Previous cue"), partial(self._step, -1), "Alt+Up"),
            self._command(tr("Next cue"), partial(self._step, 1), "Alt+Down"),
            self._in_list(tr("Previous frame"), partial(timing.step_playhead, -1), ","),
            self._in_list(tr("Next frame"), partial(timing.step_playhead, 1), "."),
            *self.zooms,
        )
        self._steps = (
            command(
                self, tr("Previous cue that breaks a limit"), partial(self._step_to_breach, -1), "Shift+F8"
            ),
            command(self, tr("Next cue that breaks a limit"), partial(self._step_to_breach, 1), "F8"),
        )
        self.summary = FlatButton(tip=tr("Change the limits of subtitles"), shrinks=True)
        self.summary.clicked.connect(self.limits_wanted)
        glyphs = FlatButton("undo", self._undo), FlatButton("redo", self._redo), FlatButton("search", find)
        edits = {"split": split, "join": join, "add": self._add, "delete": delete}
        words = [FlatButton(glyph, edit, text=edit.text(), shrinks=True) for glyph, edit in edits.items()]
        tip = tr("Put the cues in time with the recording")
        self.retime = FlatButton("clock", text=tr("Retime"), tip=tip, fill=self._fill_timing, shrinks=True)
        self.more = FlatButton("more", tip=tr("More commands"), fill=self._fill_menu)
        steps = map(FlatButton, ("up", "down"), self._steps)
        self.setLayout(
            row(
                *glyphs,
                *words,
                self.retime,
                self.more,
                STRETCH,
                self.summary,
                *steps,
                spacing=0,
                margins=(4, 3, MARGIN - 8, 3),
            )
        )
        desk.shown.connect(self._refresh)
        draft.edited.connect(self._refresh)
        draft.history_changed.connect(self._refresh)
        desk.timeline.menu_wanted.connect(partial(pop_up, self, self._fill_menu))
        desk.list.customContextMenuRequested.connect(
            lambda where: pop_up(self, self._fill_menu, desk.list.viewport().mapToGlobal(where))
        )

    def _command(self, text: str, run: Callable[[], object], *keys: str) -> QAction:
        self._of_cues.append(action := command(self, text, run, *keys))
        return action

    def _in_list(self, text: str, run: Callable[[], object], *keys: str) -> QAction:
        self._of_cues.append(action := command(self._desk.list, text, run, *keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return action

    def _refresh(self) -> None:
        if not self._desk.isVisible():
            return
        draft, sheet, has_cues = self._desk.live.draft, self._desk.live.ready, bool(self._desk.list.rows)
        count = len(sheet.breaches) - sheet.breaches.count(()) if sheet else 0
        for action in self._of_cues:
            action.setEnabled(has_cues)
        for action in self._steps:
            action.setEnabled(count > 0)
        self._add.setEnabled(sheet is not None)
        self._undo.setEnabled(draft.can_undo)
        self._redo.setEnabled(draft.can_redo)
        # Translators: it counts cues.
        breaking = trn("{count} breaks a limit", "{count} break a limit", count)
        self.summary.setText(breaking if count else tr("Within the limits") if sheet else tr("Limits"))
        # The buttons that have a symbol give way first.
        self.summary.setMinimumWidth(min(self.summary.sizeHint().width(), _SUMMARY_WIDTH))

    def _want_retiming(self) -> None:
        if (sheet := self._desk.live.ready) and any(cue.fixed for cue in sheet.cues):
            self.retiming_wanted.emit()
        elif sheet:
            self._desk.told.emit(tr("These cues take their times from the recording already."))

    def _fill_timing(self, menu: QMenu) -> None:
        menu.addActions(self._groups[-1])
        menu.addMenu(tr("N&udge")).addActions(self._nudges)

    def _fill_menu(self, menu: QMenu) -> None:
        for group in self._groups:
            menu.addActions(group)
            menu.addSeparator()
        menu.addMenu(tr("N&udge")).addActions(self._nudges)
        menu.addMenu(tr("&View")).addActions(self._views)
        item(menu, tr("Li&mits…"), self.limits_wanted.emit)

    def _step(self, direction: int) -> None:
        self._desk.choose(self._desk.list.rows.start + direction)

    def _step_to_breach(self, direction: int) -> None:
        """It wraps round."""
        self._desk.end_typing()
        if sheet := self._desk.live.ready:
            total, here = len(sheet.cues), self._desk.list.rows.start
            rows = ((here + direction * step) % total for step in range(1, total + 1))
            self._desk.choose(next((row for row in rows if sheet.breaches[row]), here))

    def _split(self) -> None:
        """Where no caret shows: at the playhead if that is well within the cue, else at the line break."""
        box, row, time = self._desk.box.text, self._desk.list.rows.start, self.timing.playhead
        text, caret = box.text, box.selected[0]  # before the end of the typing tidies them

        def parted(sheet: CueSheet, _: range) -> Change:
            cue = sheet.cues[row]
            if box.hasFocus():
                return breaks.split(sheet, row, text, caret)
            if cue.start + BRIEFEST < time < cue.end - BRIEFEST:
                return breaks.split_at(sheet, row, time)
            return breaks.split(sheet, row, text, text.find("\n") if "\n" in text else len(text) // 2)

        if self._desk.perform(parted, then=row + 1):
            box.select(0, 0)
            if not self._desk.player.playing:
                self._desk.seek_soon()

    def _join(self) -> None:
        """The chosen cues, or one with the next."""

        def joined(sheet: CueSheet, rows: range) -> Change:
            return breaks.join(sheet, range(rows.start, max(rows.stop, rows.start + 2)))

        self._keeping_row(joined)

    def _delete(self) -> None:
        self._keeping_row(breaks.delete)

    def _keeping_row(self, edit: Callable[[CueSheet, range], Change]) -> None:
        self._desk.perform(edit, then=self._desk.list.rows.start)

    def _italics(self) -> None:
        """In the text box, of what is selected there."""
        box, sheet, rows = self._desk.box.text, self._desk.live.ready, self._desk.list.rows
        if sheet and box.hasFocus():
            fixed = sheet.cues[rows.start].fixed
            text, first, last = with_italics(box.text, *box.selected, fixed.format if fixed else "srt")
            box.setPlainText(text)
            box.select(first, last)
        else:
            self._desk.perform(italicize)
