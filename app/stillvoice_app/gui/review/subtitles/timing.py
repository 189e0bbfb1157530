"""Setting the chosen cues' times: by key, by typing, by dragging and by a shift."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFormLayout

from stillvoice import OptionError
from stillvoice.cues.sheet import CueSheet
from stillvoice.cues.snapping import Frames, next_word_edge, on_frame
from stillvoice.editing.draft import Change
from stillvoice.editing.subtitles import breaks, times
from stillvoice.text.timecodes import milliseconds, parse_timecode
from stillvoice_app.base.locale import shown, tr, trc, trn
from stillvoice_app.gui.review.subtitles.cue_list import cue_time
from stillvoice_app.gui.review.subtitles.desk import Desk
from stillvoice_app.gui.widgets.basics import label
from stillvoice_app.gui.widgets.decimal_box import DecimalBox
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.wrapping import CheckBox
from stillvoice_app.gui.wording import decimal
from stillvoice_models.base.phrases import phrase


class Timing(QObject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        desk.box.time_typed.connect(self._set_typed)
        desk.timeline.cue_wanted.connect(self.add)
        desk.timeline.edge_moved.connect(
            lambda row, start, end: desk.perform(lambda sheet, _: times.set_times(sheet, row, start, end))
        )
        desk.timeline.cue_moved.connect(
            lambda row, by: desk.perform(lambda sheet, _: times.shift(sheet, range(row, row + 1), by))
        )

    @property
    def _frames(self) -> Frames | None:
        return self._desk.timeline.frames

    @property
    def playhead(self) -> int:
        return on_frame(milliseconds(self._desk.player.position), self._frames)

    def play(self) -> None:
        desk = self._desk
        if desk.player.playing:
            desk.player.pause()
        elif (sheet := desk.list.sheet) and (rows := desk.list.rows):
            start, end = sheet.cues[rows.start].start, sheet.cues[rows[-1]].end
            desk.seek(start)
            desk.player.play(start / 1000, end / 1000, rest=start / 1000)

    def add(self, time: int | None) -> None:
        """By default at the playhead."""
        start = self.playhead if time is None else time

        def added(sheet: CueSheet, _: range) -> Change:
            nonlocal start
            change, start = breaks.add(sheet, start)
            return change

        if self._desk.perform(added) and (sheet := self._desk.live.sheet):
            self._desk.choose(sheet.row_at(start), seek=not self._desk.player.playing)
            self._desk.box.text.setFocus()

    def nudge(self, is_start: bool, by_word: bool, direction: int) -> None:
        def nudged(sheet: CueSheet, rows: range) -> Change:
            cue = sheet.cues[rows.start]
            edge = cue.start if is_start else cue.end
            if by_word:
                return _set_edge(sheet, rows, is_start, next_word_edge(sheet, edge, direction, self._frames))
            return _set_edge(sheet, rows, is_start, (self._frames or Frames()).stepped(edge, direction))

        self._desk.perform(nudged)

    def nudge_all(self, direction: int) -> None:
        def nudged(sheet: CueSheet, rows: range) -> Change:
            start = sheet.cues[rows.start].start
            return times.shift(sheet, rows, (self._frames or Frames()).stepped(start, direction) - start)

        self._desk.perform(nudged)

    def set_to_playhead(self, is_start: bool) -> None:
        self._set(is_start, self.playhead)

    def sync_to_playhead(self) -> None:
        """The chosen cue starts there, and all that follow keep their distance from it."""
        self._desk.perform(
            lambda sheet, rows: _shifted(
                sheet, rows, self.playhead - sheet.cues[rows.start].start, onward=True
            )
        )

    def step_playhead(self, direction: int) -> None:
        player = self._desk.player
        player.pause()
        self._desk.seek((self._frames or Frames()).stepped(milliseconds(player.position), direction))

    def ask_shift(self) -> None:
        self._desk.end_typing()
        ShiftDialog(self._desk).open()

    def _set_typed(self, is_start: bool, text: str) -> None:
        try:
            self._set(is_start, milliseconds(parse_timecode(text)))
        except OptionError as error:
            self._desk.told.emit(shown(error))
        self._desk.choose(self._desk.list.rows.start, seek=False)  # which shows the time that it has

    def _set(self, is_start: bool, time: int) -> None:
        """Just that time, or nothing changes. A start beyond the cue's end takes the end along."""

        def moved(sheet: CueSheet, rows: range) -> Change:
            cue = sheet.cues[rows.start]
            carried = time + cue.end - cue.start if time > cue.end - times.BRIEFEST else None
            wanted = (time, carried) if is_start else (None, time)
            if (got := times.possible_times(sheet, rows.start, *wanted)[not is_start]) != time:
                raise OptionError(_furthest(is_start, got < time, cue_time(got)))
            return times.set_times(sheet, rows.start, *wanted)

        self._desk.perform(moved)


class ShiftDialog(Dialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(tr("Shift cues"), desk.window())
        self._desk, count = desk, len(desk.list.rows)
        self.seconds = DecimalBox(
            decimals=3, singleStep=0.1, suffix=f" {trc('unit', 's')}", minimum=-36_000, maximum=36_000
        )
        self.seconds.setMinimumHeight(28)
        self.seconds.setAccessibleName(tr("Seconds later"))
        self.onward = CheckBox(tr("Also all the cues that &follow"))
        form = QFormLayout()
        # Translators: a box with a number of seconds follows.
        form.addRow(tr("&Later by"), self.seconds)
        about = trn(
            "This moves the chosen cue. A negative number moves earlier.",
            "This moves the {count} chosen cues. A negative number moves earlier.",
            count,
        )
        note = label(about, "muted", wrap=True)
        self.lay_out(note, form, self.onward, self.problem, self.buttons(trc("verb", "Shift")), spacing=14)
        self.seconds.setFocus()
        self.seconds.selectAll()

    def save(self) -> None:
        if not ((sheet := self._desk.live.ready) and (rows := self._desk.list.rows)):
            raise OptionError(phrase("The cues are being cut; try again in a moment."))
        change = _shifted(sheet, rows, round(self.seconds.value() * 1000), onward=self.onward.isChecked())
        self._desk.perform(lambda *_: change)


def _furthest(is_start: bool, is_latest: bool, time: str) -> str:
    if is_start and is_latest:
        # Translators: “it” is a cue.
        return phrase("It can start no later than {time}.", time=time)
    if is_start:
        return phrase("It can start no earlier than {time}.", time=time)
    if is_latest:
        return phrase("It can end no later than {time}.", time=time)
    return phrase("It can end no earlier than {time}.", time=time)


def _shifted(sheet: CueSheet, rows: range, by: int, *, onward: bool) -> Change:
    rows = range(rows.start, len(sheet.cues)) if onward else rows
    if (possible := times.possible_shift(sheet, rows, by)) != by:
        room = decimal(possible / 1000)
        raise OptionError(
            phrase("There is room for only {seconds} s; shift by less, or choose more cues.", seconds=room)
        )
    return times.shift(sheet, rows, by)


def _set_edge(sheet: CueSheet, rows: range, is_start: bool, time: int) -> Change:
    return times.set_times(sheet, rows.start, *((time, None) if is_start else (None, time)))
