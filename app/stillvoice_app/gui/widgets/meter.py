"""How loud an input is."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from stillvoice_app.gui.widgets.painted import smooth_painter

_BARS = 24
_RANGE_DECIBELS = 60
_FALL = 0.02
#: The last bars warn of clipping.
_LOUD_BARS = 1


class LevelMeter(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        #: The share of the bars that is lit.
        self.value = 0.0
        self.setAccessibleName(name)
        self.setFixedHeight(14)
        self.setMinimumWidth(4 * _BARS)
        self.setMaximumWidth(9 * _BARS)

    def show_peak(self, peak: float) -> None:
        share = 1 + 20 * math.log10(max(peak, 1e-6)) / _RANGE_DECIBELS
        self.value = min(1.0, max(0.0, share, self.value - _FALL))
        self.update()

    def reset(self) -> None:
        self.value = 0.0
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, step = self.palette(), self.width() / _BARS
        with smooth_painter(self) as painter:
            for bar in range(_BARS):
                lit = palette.brightText() if bar >= _BARS - _LOUD_BARS else palette.link()
                painter.setBrush(lit if bar < round(self.value * _BARS) else palette.mid())
                painter.drawRoundedRect(QRectF(bar * step, 0, step * 0.6, self.height()), 2, 2)
