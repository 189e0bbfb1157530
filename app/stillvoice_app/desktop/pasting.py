"""Puts a text at the cursor of another program. Pasted text arrives whole on any keyboard layout."""

import time
from collections import deque
from collections.abc import Generator

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice_app.desktop.clipboard import Loan
from stillvoice_app.desktop.keyboard import Keyboard
from stillvoice_models.base.phrases import phrase

FOCUS_MOVED = phrase("The focus has moved, so the text was not inserted.")
KEYS_HELD = phrase("A key is still held down, so the text was not inserted.")
NOT_TAKEN = phrase("The program did not take the text.")

_TICK_MS = 10
#: In seconds, like those below.
_KEYS_WAIT = 5.0
#: A clipboard manager reads each new text at once, which must not pass for the paste.
_SETTLING = 0.03
_ANSWER_WAIT = 1.5
#: A busy program may paste much later, and must not get the old clipboard then.
_LATE_WAIT = 10.0
#: A program may read the text more than once.
_AFTERWARDS = 0.5


class Paster(QObject):
    """One text at a time, in order."""

    #: The text. It may follow `refused`, if the program takes it late.
    inserted = Signal(str)
    #: The text, and why.
    refused = Signal(str, object)

    def __init__(self, keyboard: Keyboard, parent: QObject) -> None:
        super().__init__(parent)
        self._keyboard = keyboard
        self._work: deque[Generator[None, None, None]] = deque()
        self._was_read = False
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._advance)

    def paste(self, text: str, focus: int) -> None:
        """Only if `focus` is still the window that has it."""
        self._work.append(self._steps(text, focus))
        # An earlier text may be in the middle of a step, and starts the timer itself afterwards.
        if len(self._work) == 1:
            self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        while self._work:
            self._work.popleft().close()

    def _advance(self) -> None:
        # Qt handles events while it waits for the clipboard's owner.
        self._timer.stop()
        try:
            next(self._work[0])
        except StopIteration:
            self._work.popleft()
        finally:
            if self._work:
                self._timer.start()

    def _steps(self, text: str, focus: int) -> Generator[None, None, None]:
        # Keys that the user holds are waited for. Faking their release is what makes them stick.
        keyboard, since = self._keyboard, time.monotonic()
        while (is_dictating := keyboard.is_held()) or keyboard.is_modified():
            since = time.monotonic() if is_dictating else since
            if time.monotonic() - since > _KEYS_WAIT:
                return self.refused.emit(text, KEYS_HELD)
            yield
        if keyboard.focus() != focus:
            return self.refused.emit(text, FOCUS_MOVED)
        loan = Loan(text, self._on_read)
        try:
            yield from _pause(_SETTLING)
            if keyboard.focus() != focus or keyboard.is_modified():
                return self.refused.emit(text, KEYS_HELD if keyboard.focus() == focus else FOCUS_MOVED)
            self._was_read = False
            keyboard.press_paste()
            yield from self._until_read(_ANSWER_WAIT)
            if not self._was_read:
                self.refused.emit(text, NOT_TAKEN)
                yield from self._until_read(_LATE_WAIT, hurried=True)
            if self._was_read:
                self.inserted.emit(text)
                yield from _pause(_AFTERWARDS)
        finally:
            loan.give_back()

    def _until_read(self, seconds: float, *, hurried: bool = False) -> Generator[None, None, None]:
        """A `hurried` wait gives way to the next text."""
        for _ in _pause(seconds):
            if self._was_read or (hurried and len(self._work) > 1):
                return
            yield

    def _on_read(self) -> None:
        self._was_read = True


def _pause(seconds: float) -> Generator[None, None, None]:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        yield
