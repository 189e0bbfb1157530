"""The waveform around the playhead, and the bar that spans the whole recording."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider, QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.playback.peaks import Peaks
from stillvoice_app.gui.widgets.painted import accent, ink, smooth_painter

PAGE_SECONDS = 45.0
BAR_PITCH = 4


class Waveform(QWidget):
    """Shows a page of the recording in enough detail to see words, and turns it as the playhead leaves."""

    sought = Signal(float)

    def __init__(self, peaks: Peaks) -> None:
        super().__init__()
        self._peaks = peaks
        self._duration = self._position = self._start = 0.0
        self._bars: list[QLineF] = []
        self._bars_for: object = None
        self.setFixedHeight(30)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Waveform"))
        peaks.changed.connect(self._redraw)

    @property
    def _span(self) -> float:
        return min(PAGE_SECONDS, self._duration) or PAGE_SECONDS

    def show_time(self, position: float, duration: float) -> None:
        self._position, self._duration = position, duration
        if not self._start <= position <= self._start + self._span:
            self._start = position - self._span / 10
        self._start = max(0.0, min(self._start, duration - self._span))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._bars_for != (key := (self._start, self._span, self.width())):
            self._bars, self._bars_for = self._lay_out_bars(), key
        playhead = (self._position - self._start) / self._span * (self.width() - 2) + 1
        played = int(playhead / BAR_PITCH)
        with smooth_painter(self) as painter:
            for color, bars in ((accent(self), self._bars[:played]), (ink(self, 0.28), self._bars[played:])):
                painter.setPen(QPen(color, 2, c=Qt.PenCapStyle.RoundCap))
                if bars:
                    painter.drawLines(bars)
            painter.fillRect(QRectF(playhead - 1, 0, 2, self.height()), ink(self, 0.8))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(self._start + _fraction(self, event) * self._span)

    mousePressEvent = mouseMoveEvent

    def _redraw(self) -> None:
        self._bars_for = None
        self.update()

    def _lay_out_bars(self) -> list[QLineF]:
        peaks = self._peaks.between(self._start, self._start + self._span)
        count, middle, bars = self.width() // BAR_PITCH, self.height() / 2, []
        for bar in range(count):
            first = bar * len(peaks) // count
            level = max(peaks[first : max(first + 1, (bar + 1) * len(peaks) // count)], default=0) / 255
            reach, x = max(0.2, level * (middle - 2)), bar * BAR_PITCH + 2
            bars.append(QLineF(x, middle - reach, x, middle + reach))
        return bars


class SeekBar(QSlider):
    """Its value is in seconds. A click goes straight to the place."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(tr("Position in seconds"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSingleStep(5)
        self.setPageStep(60)
        self.setFixedHeight(16)

    def paintEvent(self, event: QPaintEvent) -> None:
        track = QRectF(8, self.height() / 2 - 2, self.width() - 16, 4)
        done = track.width() * self.value() / max(1, self.maximum())
        with smooth_painter(self) as painter:
            painter.setBrush(ink(self, 0.15))
            painter.drawRoundedRect(track, 2, 2)
            painter.setBrush(accent(self))
            painter.drawRoundedRect(QRectF(track.left(), track.top(), done, 4), 2, 2)
            if self.hasFocus():
                painter.setPen(QPen(ink(self), 2))
            painter.drawEllipse(QPointF(track.left() + done, track.center().y()), 6, 6)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.setValue(round(_fraction(self, event, inset=8) * self.maximum()))

    mousePressEvent = mouseMoveEvent


def _fraction(widget: QWidget, event: QMouseEvent, inset: int = 0) -> float:
    return min(1.0, max(0.0, (event.position().x() - inset) / max(1, widget.width() - 2 * inset)))
