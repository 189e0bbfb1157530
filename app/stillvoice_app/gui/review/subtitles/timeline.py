"""The waveform with the cues and their words on it, where edges are dragged."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from stillvoice.cues.sheet import CueSheet
from stillvoice.cues.snapping import Frames, on_frame, snapped, words_between
from stillvoice.editing.subtitles.times import possible_shift, possible_times
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.playback.peaks import PEAKS_PER_SECOND, Peaks
from stillvoice_app.gui.review.subtitles.cue_list import cue_time, named
from stillvoice_app.gui.widgets.basics import scaled
from stillvoice_app.gui.widgets.painted import directed, ink, tint, warning

#: In milliseconds: how much of the recording shows.
NARROWEST, USUAL_SPAN, WIDEST = 2000, 10_000, 120_000
#: In pixels: how near the pointer must be to take an edge, or an edge to a word to snap.
_GRIP = 6
_TICK_SECONDS = (1, 2, 5, 10, 30)
_Handle = Literal["start", "end", "whole"]


@dataclass
class _Drag:
    row: int
    handle: _Handle
    pressed: float
    #: Where the cue would go; None until the pointer has moved.
    times: tuple[int, int] | None = None


class Timeline(QWidget):
    """Times are in milliseconds."""

    sought = Signal(int)
    chosen = Signal(int)
    #: A row, and its new start and end, of which one is None.
    edge_moved = Signal(int, object, object)
    #: A row, and by how much.
    cue_moved = Signal(int, int)
    cue_wanted = Signal(int)
    menu_wanted = Signal(QPoint)

    def __init__(self, peaks: Peaks) -> None:
        super().__init__()
        self.frames: Frames | None = None
        self.start, self.span = 0, USUAL_SPAN
        self._peaks, self._position, self._rows = peaks, 0, range(0)
        self._sheet: CueSheet | None = None
        self._drag: _Drag | None = None
        self._ground, self._ground_for = QPixmap(), None
        self.setFont(scaled(self.font(), 0.9))
        self.setFixedHeight(56 + 3 * self.fontMetrics().height())
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Waveform with the cues"))
        peaks.changed.connect(self._redraw)

    def show_cues(self, sheet: CueSheet | None, rows: range) -> None:
        if not (sheet and self._sheet and len(sheet.cues) == len(self._sheet.cues)):
            self._drag = None
        self._sheet, self._rows = sheet, rows
        self.update()

    def show_time(self, time: int) -> None:
        self._position = time
        if not self._drag:
            self.reveal(time, time)
        self.update()

    def reveal(self, start: int, end: int) -> None:
        if start < self.start or min(end, start + self.span * 3 // 4) > self.start + self.span:
            self._scroll_to(start - self.span // 5)

    def zoom(self, steps: float, around: int | None = None) -> None:
        """Inward for positive steps. By default the playhead stays in its place."""
        around = min(max(self._position if around is None else around, self.start), self.start + self.span)
        share = (around - self.start) / self.span
        self.span = min(max(round(self.span / 1.5**steps), NARROWEST), WIDEST)
        self._scroll_to(round(around - share * self.span))

    def x_of(self, time: float) -> float:
        return (time - self.start) / self.span * self.width()

    def wheelEvent(self, event: QWheelEvent) -> None:
        steps = (event.angleDelta().y() or event.angleDelta().x()) / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(steps, self._time_at(event.position().x()))
        else:
            self._scroll_to(round(self.start - steps * self.span / 8))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (found := self._handle_at(event.position().x())):
            self._drag = _Drag(*found, event.position().x())
            self.chosen.emit(found[0])
        elif event.button() == Qt.MouseButton.LeftButton:
            self.sought.emit(self._time_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag, x = self._drag, event.position().x()
        if not drag:
            on_edge = (found := self._handle_at(x)) and found[1] != "whole"
            self.setCursor(Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.ArrowCursor)
        elif self._sheet and (drag.times or abs(x - drag.pressed) > 3):
            is_free = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            drag.times = self._dragged_times(self._sheet, drag, x, is_free)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if not (drag and self._sheet):
            return
        if not drag.times:
            self.sought.emit(self._time_at(drag.pressed))
        elif drag.handle == "whole":
            self.cue_moved.emit(drag.row, drag.times[0] - self._sheet.cues[drag.row].start)
        else:
            start, end = drag.times
            self.edge_moved.emit(drag.row, *((start, None) if drag.handle == "start" else (None, end)))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._handle_at(event.position().x()):
            self.cue_wanted.emit(on_frame(self._time_at(event.position().x()), self.frames))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The commands then act on the cue and the moment under the pointer."""
        if found := self._handle_at(event.x()):
            self.chosen.emit(found[0])
        self.sought.emit(self._time_at(event.x()))
        self.menu_wanted.emit(event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._ground_for != (key := (self.start, self.span, self.width(), self.devicePixelRatioF())):
            self._ground, self._ground_for = self._drawn_ground(), key  # type: ignore[assignment]
        with QPainter(self) as painter:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # Time runs so in any language.
            painter.drawPixmap(0, 0, self._ground)
            if self._sheet:
                self._draw_cues(painter, self._sheet)
                self._draw_words(painter, self._sheet)
            self._draw_playhead(painter)

    def _time_at(self, x: float) -> int:
        return max(0, round(self.start + x / self.width() * self.span))

    def _scroll_to(self, start: int) -> None:
        self.start = max(0, start)
        self.update()

    def _redraw(self) -> None:
        self._ground_for = None
        self.update()

    def _visible_rows(self, sheet: CueSheet) -> list[int]:
        stop = min(len(sheet.cues), sheet.row_at(self.start + self.span) + 1)
        return [
            r for r in range(max(0, sheet.row_at(self.start) - 20), stop) if sheet.cues[r].end >= self.start
        ]

    def _handle_at(self, x: float) -> tuple[int, _Handle] | None:
        """Between two cues that touch, the edge of the one that the pointer is in."""
        found: list[tuple[tuple[bool, bool, bool, float], int, _Handle]] = []
        for row in self._visible_rows(self._sheet) if self._sheet else ():
            cue = self._sheet.cues[row]  # type: ignore[union-attr]
            left, right = self.x_of(cue.start), self.x_of(cue.end)
            distance, is_outside = min(abs(x - left), abs(x - right)), not left <= x <= right
            if distance <= _GRIP or not is_outside:
                edge: _Handle = "start" if abs(x - left) < abs(x - right) else "end"
                rank = distance > _GRIP, is_outside, row not in self._rows, distance
                found.append((rank, row, edge if distance <= _GRIP else "whole"))
        return min(found)[1:] if found else None

    def _dragged_times(self, sheet: CueSheet, drag: _Drag, x: float, is_free: bool) -> tuple[int, int]:
        cue, pace = sheet.cues[drag.row], self.span / self.width()
        time = max(0, round((cue.end if drag.handle == "end" else cue.start) + (x - drag.pressed) * pace))
        time = time if is_free else snapped(sheet, time, round(_GRIP * pace), self.frames)
        if drag.handle == "whole":
            by = possible_shift(sheet, range(drag.row, drag.row + 1), time - cue.start)
            return cue.start + by, cue.end + by
        return possible_times(sheet, drag.row, *((time, None) if drag.handle == "start" else (None, time)))

    def _drawn_ground(self) -> QPixmap:
        """The ruler and the sound."""
        ratio, line, width = self.devicePixelRatioF(), self.fontMetrics().height(), self.width()
        ground = QPixmap(self.size() * ratio)
        ground.setDevicePixelRatio(ratio)
        ground.fill(self.palette().window().color())
        first = self.start * PEAKS_PER_SECOND // 1000
        peaks = self._peaks.between(self.start / 1000, (self.start + self.span) / 1000 + 0.1)
        pace = self.span / width * PEAKS_PER_SECOND / 1000
        edges = [int(x * pace + self.start * PEAKS_PER_SECOND / 1000) - first for x in range(0, width + 2, 2)]
        middle, most = (self.height() + line) / 2, (self.height() - 3 * line) / 2 - 1
        reaches = (max(peaks[a : max(a + 1, b)], default=0) / 255 * most for a, b in pairwise(edges))
        step = next((s for s in _TICK_SECONDS if s * 1000 / self.span * width >= 70), 60)
        with QPainter(ground) as painter:
            grey = ink(self, 0.4)
            for bar, reach in enumerate(map(int, reaches)):
                painter.fillRect(2 * bar, int(middle) - reach, 2, 2 * reach + 1, grey)
            painter.setPen(ink(self, 0.6))
            painter.setFont(self.font())
            for second in range(
                self.start // 1000 // step * step, (self.start + self.span) // 1000 + 1, step
            ):
                x = self.x_of(second * 1000)
                painter.drawLine(QLineF(x, 3, x, line))
                painter.drawText(QPointF(x + 4, self.fontMetrics().ascent()), short_timecode(second))
        return ground

    def _draw_playhead(self, painter: QPainter) -> None:
        x, text, metrics = self.x_of(self._position), cue_time(self._position), self.fontMetrics()
        flag = QRectF(x, 0, metrics.horizontalAdvance(text) + 10, metrics.height() - 2)
        if x <= self.width() < flag.right():
            flag.moveRight(x)
        for box in (flag, QRectF(x - 1, 0, 2, self.height())):
            painter.fillRect(box, ink(self))
        painter.setPen(self.palette().base().color())
        painter.drawText(flag, int(Qt.AlignmentFlag.AlignCenter), text)

    def _draw_cues(self, painter: QPainter, sheet: CueSheet) -> None:
        line, drag = self.fontMetrics().height(), self._drag
        for row in self._visible_rows(sheet):
            cue, is_chosen = sheet.cues[row], row in self._rows
            times = drag.times if drag and drag.row == row else None
            left, right = map(self.x_of, times or (cue.start, cue.end))
            left, right = max(-9.0, left), min(self.width() + 9.0, right)
            box = QRectF(left, line, right - left, self.height() - line)
            painter.fillRect(box, tint(self, 0.24 if is_chosen else 0.09))
            for x in (left, right - 2):
                painter.fillRect(QRectF(x, line, 2, box.height()), tint(self, 1.0 if is_chosen else 0.45))
            if sheet.breaches[row]:
                painter.fillRect(QRectF(left, line - 2, box.width(), 3), warning(1.0))
            text = " – ".join(map(cue_time, times)) if times else named(cue, " ".join(cue.lines))
            room = box.adjusted(6 - min(0.0, left), 1, -5, 0)
            if room.width() > 20:
                painter.setPen(ink(self))
                elided = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
                painter.drawText(room, int(Qt.AlignmentFlag.AlignTop), directed(elided, text))

    def _draw_words(self, painter: QPainter, sheet: CueSheet) -> None:
        """Each stands at the foot, where it is said, while there is room."""
        if self.span / self.width() > 30:
            return
        metrics, quiet, faint = self.fontMetrics(), ink(self, 0.66), ink(self, 0.35)
        top = self.height() - metrics.height()
        painter.setPen(quiet)
        for word in words_between(sheet, self.start, self.start + self.span):
            left, text = self.x_of(word.start), word.text[word.label :]
            painter.fillRect(QRectF(left, top, 1, metrics.height()), faint)
            if metrics.horizontalAdvance(text) + 3 <= self.x_of(word.end) - left:
                painter.drawText(QPointF(left + 3, top + metrics.ascent()), directed(text))
