"""Running slow work off the window's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")


class Background(QObject):
    """Results are polled for, so a thread never touches a Qt object that may be gone.

    Work that `writes` runs in turn, and the program waits for it before it ends. Other work does not hold
    the program up, since it may be stuck on an unreachable network drive.
    """

    def __init__(self, parent: QObject, *, writes: bool = False) -> None:
        super().__init__(parent)
        self._writes = writes
        self._pending: list[tuple[Future[Any], Callable[[Future[Any]], object]]] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(self, work: Callable[[], T], then: Callable[[Future[T]], object] = Future.result) -> None:
        """Call `then` on the window's thread once `work` has ended, in the order of asking."""
        future: Future[T] = Future()
        earlier = [other for other, _ in self._pending if self._writes]

        def perform() -> None:
            wait(earlier)
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._pending.append((future, then))
        threading.Thread(target=perform, daemon=not self._writes).start()
        self._timer.start()

    def finish(self) -> None:
        """Wait for all the work, and deliver its results now."""
        wait([future for future, _ in self._pending])
        self._deliver()

    def abandon(self) -> None:
        self._pending.clear()

    def _deliver(self) -> None:
        while self._pending and self._pending[0][0].done():
            future, then = self._pending.pop(0)
            then(future)
        if not self._pending:
            self._timer.stop()
