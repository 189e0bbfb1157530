"""Typing a name where it stands."""

from collections.abc import Callable, Sequence
from typing import cast

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QCompleter, QLineEdit, QWidget
from shiboken6 import isValid

from stillvoice_app.base.locale import tr

_NARROWEST = 200


class NameBox(QLineEdit):
    """Enter or a click elsewhere keeps the name, and Escape does not. An empty one is never kept."""

    def __init__(
        self,
        over: QWidget,
        place: QRect,
        what: str,
        name: str,
        keep: Callable[[str], object],
        choices: Sequence[str] = (),
    ) -> None:
        """`place` is in `over`. `choices` are listed under it, and typing narrows them down."""
        super().__init__(name, window := over.window(), placeholderText=what)
        self.setAccessibleName(what)
        self._keep: Callable[[str], object] | None = keep
        self._had_focus = QApplication.focusWidget()
        box = QRect(0, 0, min(max(place.width(), _NARROWEST), window.width()), self.sizeHint().height())
        box.moveCenter(over.mapTo(window, place.center()))
        box.moveLeft(max(0, min(over.mapTo(window, place.topLeft()).x(), window.width() - box.width())))
        self.setGeometry(box)
        self.show()
        self.selectAll()
        self.setFocus()
        window.windowHandle().installEventFilter(self)
        if choices:
            self._list(choices)

    def _list(self, choices: Sequence[str]) -> None:
        completer = QCompleter(list(choices), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(completer)
        completer.activated.connect(lambda _: self._end())
        if popup := completer.popup():
            popup.setObjectName("choices")
            popup.setAccessibleName(tr("Names in use"))
        completer.complete()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Buttons take no focus, and Export must have the new name.
        if event.type() == QEvent.Type.MouseButtonPress and not self.geometry().contains(
            cast(QMouseEvent, event).position().toPoint()
        ):
            self._end()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        self._end()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._end()

    def _end(self) -> None:
        keep, self._keep = self._keep, None
        if not keep:
            return
        if (completer := self.completer()) and (popup := completer.popup()):
            popup.hide()
        if self.hasFocus() and self._had_focus and isValid(self._had_focus):
            self._had_focus.setFocus()
        self.hide()
        self.deleteLater()
        if name := self.text().strip():
            keep(name)
