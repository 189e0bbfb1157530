"""A small window above all others that never takes the focus."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtWidgets import QFrame, QPushButton

from stillvoice_app.base.locale import shown, tr
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, label, row
from stillvoice_app.gui.widgets.messages import Offer
from stillvoice_app.gui.widgets.meter import LevelMeter

#: In average characters.
_WIDTH = 56
_ABOVE_EDGE = 40
_BRIEF_MS = 3000
_FLAGS = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.WindowDoesNotAcceptFocus
    | Qt.WindowType.X11BypassWindowManagerHint
)


class Indicator(QFrame):
    def __init__(self) -> None:
        super().__init__(None, _FLAGS)
        self.setObjectName("indicator")
        self.setWindowTitle(tr("Stillvoice dictation"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.title, self.detail = label(bold=True, wrap=True), label(kind="muted", wrap=True)
        self.meter = LevelMeter(tr("Microphone level"))
        self._buttons = row(STRETCH)
        top = row(self.title, self.meter, grow=self.title)
        self._column = column(top, self.detail, self._buttons, spacing=4, margins=(14, 10))
        self.setLayout(self._column)
        self._brief = QTimer(self, singleShot=True, interval=_BRIEF_MS)
        self._brief.timeout.connect(self.hide)

    def say(
        self, title: str, detail: str = "", *offers: Offer, level: bool = False, brief: bool = False
    ) -> None:
        self.title.setText(shown(title))
        self.detail.setText(shown(detail))
        self.detail.setVisible(bool(detail))
        self.meter.setVisible(level)
        for old in self.findChildren(QPushButton):
            self._buttons.removeWidget(old)
            old.hide()
            old.deleteLater()
        for text, run in offers:
            self._buttons.addWidget(new := button(text, run))
            new.show()
        self._buttons.setContentsMargins(0, 6 * bool(offers), 0, 0)
        self._brief.stop()
        if brief:
            self._brief.start()
        self._column.invalidate()
        width = max(_WIDTH * self.fontMetrics().averageCharWidth(), self._column.totalMinimumSize().width())
        self.setFixedSize(width, self._column.totalHeightForWidth(width))
        room = (QGuiApplication.screenAt(QCursor.pos()) or self.screen()).availableGeometry()
        self.move(room.center().x() - width // 2, room.bottom() - self.height() - _ABOVE_EDGE)
        self.show()
        self.raise_()
