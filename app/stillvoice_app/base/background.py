"""Running slow work off the window's thread."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from stillvoice import StillvoiceError

T = TypeVar("T")
Failed = Callable[[StillvoiceError], object]
#: While a thread works, a key waits this long each time Qt calls into Python. The default is 5 ms.
_SWITCH_SECONDS = 0.001


class Background(QObject):
    """Results are polled for, so a thread never touches a Qt object that may be gone.

    Work that `writes` runs in turn, and the program waits for it before it ends. Other work does not hold
    the program up, since it may be stuck on an unreachable network drive.
    """

    def __init__(self, parent: QObject, *, writes: bool = False) -> None:
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._writes = writes
        self._pending: list[tuple[Future[Any], Callable[[Any], object] | None, Failed | None]] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(
        self, work: Callable[[], T], done: Callable[[T], object] | None = None, failed: Failed | None = None
    ) -> None:
        """Call `done` or `failed` on the window's thread once `work` has ended, in the order of asking."""
        future: Future[T] = Future()
        earlier = [other for other, *_ in self._pending if self._writes]

        def perform() -> None:
            wait(earlier)
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._pending.append((future, done, failed))
        threading.Thread(target=perform, daemon=not self._writes).start()
        self._timer.start()

    def finish(self) -> None:
        """Wait for all the work, and deliver its results now."""
        wait([future for future, *_ in self._pending])
        self._deliver()

    def abandon(self) -> None:
        self._pending.clear()

    def _deliver(self) -> None:
        while self._pending and self._pending[0][0].done():
            future, done, failed = self._pending.pop(0)
            if failed and isinstance(error := future.exception(), StillvoiceError):
                failed(error)
            else:
                result = future.result()
                if done:
                    done(result)
        if not self._pending:
            self._timer.stop()
