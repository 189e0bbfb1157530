"""What the hotkey means: hold it and speak, or press it once to start and once to stop."""

from time import monotonic

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice_app.desktop.keyboard import Keyboard

#: A key that is down for this many seconds is held, and its release ends the dictation.
_HELD = 0.4
#: A second press this soon after the first belongs to it.
_DOUBLE = 0.5
_POLL_MS = 15


class Trigger(QObject):
    #: To start, or to end what is going on.
    pressed = Signal()
    #: After it was held.
    released = Signal()

    def __init__(self, keyboard: Keyboard, parent: QObject) -> None:
        super().__init__(parent)
        self._keyboard = keyboard
        self._pressed_at = -_DOUBLE
        self._is_held = False
        # Windows does not report a hotkey's release, and X11 reports one for each repeat.
        self._watch = QTimer(self, interval=_POLL_MS)
        self._watch.timeout.connect(self._poll)
        keyboard.pressed.connect(self._on_press)

    def close(self) -> None:
        self._watch.stop()

    def _on_press(self) -> None:
        if self._watch.isActive():
            return
        before, self._pressed_at, self._is_held = self._pressed_at, monotonic(), False
        self._watch.start()
        if self._pressed_at - before >= _DOUBLE:
            self.pressed.emit()

    def _poll(self) -> None:
        if self._keyboard.is_held():
            self._is_held = monotonic() - self._pressed_at >= _HELD
            return
        self._watch.stop()
        if self._is_held:
            self.released.emit()
