"""Running a slow disk operation off the window's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")


class Background(QObject):
    """Results are polled for, so a thread never touches a Qt object that may be gone."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pending: list[tuple[Future[Any], Callable[[Future[Any]], None]]] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(self, work: Callable[[], T], then: Callable[[Future[T]], None]) -> None:
        """Call `then` on the window's thread once `work` has ended, in the order of asking."""
        future: Future[T] = Future()

        def perform() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._pending.append((future, then))
        # A daemon, so that an unreachable network drive can't keep the program from closing.
        threading.Thread(target=perform, daemon=True).start()
        self._timer.start()

    def abandon(self) -> None:
        self._pending.clear()

    def _deliver(self) -> None:
        while self._pending and self._pending[0][0].done():
            future, then = self._pending.pop(0)
            then(future)
        if not self._pending:
            self._timer.stop()
