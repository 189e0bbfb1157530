"""A brief confirmation that floats over the text, so that nothing shifts under the caret."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from stillvoice_app.gui.widgets.banner import Offer, announce
from stillvoice_app.gui.widgets.basics import button, label, row
from stillvoice_app.gui.widgets.painted import ink, smooth_painter

SHOWN_MS, SHOWN_WITH_OFFER_MS = 4000, 9000


class Toast(QWidget):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._offer: Offer | None = None
        self.message = label()
        self.button = button("", self._accept, "link")
        self.setLayout(row(self.message, self.button, margins=(16, 9)))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, text: str, offer: Offer | None = None) -> None:
        self._offer = offer
        self.button.setText(offer[0] if offer else "")
        self.button.setVisible(offer is not None)
        room = self._over.width() - 60 - (self.button.sizeHint().width() if offer else 0)
        self.message.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room))
        self.setAccessibleName(text)
        self.show()
        self.adjustSize()
        self.move((self._over.width() - self.width()) // 2, self._over.height() - self.height() - 16)
        self.raise_()
        self._timer.start(SHOWN_WITH_OFFER_MS if offer else SHOWN_MS)
        announce(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setPen(ink(self, 0.3))
            painter.setBrush(self.palette().window())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _accept(self) -> None:
        self.hide()
        if self._offer:
            self._offer[1]()
