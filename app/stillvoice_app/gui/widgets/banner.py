"""Messages above the transcript, which never interrupt typing."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QAccessible, QAccessibleEvent, QDesktopServices
from PySide6.QtWidgets import QFrame, QWidget

from stillvoice_app.gui.widgets.basics import button, column, frame, label, row
from stillvoice_app.gui.widgets.painted import FlatButton

MAX_MESSAGES = 3
_NEWS_MS = 8000

#: A button's text and what it does.
Offer = tuple[str, Callable[[], object]]


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._messages: dict[str, QFrame] = {}
        self._layout = column(spacing=6, margins=(16, 12, 16, 0))
        self.setLayout(self._layout)
        self.hide()

    def warn(self, text: str, offer: Offer | None = None) -> None:
        """Stays until dismissed."""
        self._add(text, offer, warning=True)

    def tell(self, text: str, offer: Offer | None = None) -> None:
        """Leaves by itself."""
        QTimer.singleShot(_NEWS_MS, self._add(text, offer, warning=False), lambda: self.dismiss(text))

    def offer(self, text: str, offer: Offer | None = None) -> None:
        """News that stays until it is taken up or dismissed."""
        self._add(text, offer, warning=False)

    def dismiss(self, text: str) -> None:
        if message := self._messages.pop(text, None):
            message.hide()
            message.deleteLater()
        self.setVisible(bool(self._messages))

    def _add(self, text: str, offer: Offer | None, *, warning: bool) -> QFrame:
        if text in self._messages:
            return self._messages[text]
        if len(self._messages) >= MAX_MESSAGES:
            # News makes room before a warning does.
            self.dismiss(min(self._messages, key=lambda old: bool(self._messages[old].property("warning"))))
        words = label(text, wrap=True, shrinks=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(6, words, margins=(6, 5), grow=words)
        if offer:

            def accept() -> None:
                self.dismiss(text)
                offer[1]()

            layout.addWidget(button(offer[0], accept, "link"))
        close = FlatButton("close", tip="Dismiss")
        close.clicked.connect(lambda: self.dismiss(text))
        layout.addWidget(close)
        message = self._messages[text] = frame(layout, "message")
        message.setProperty("warning", warning)
        message.setAccessibleName(text)
        self._layout.addWidget(message)
        message.show()
        self.show()
        announce(message)
        return message


def announce(widget: QWidget) -> None:
    """Have a screen reader say its name."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleEvent(widget, QAccessible.Event.Alert))


def folder_offer(text: str, folder: Path) -> Offer:
    return text, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
