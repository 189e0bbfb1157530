"""Runs an iterator on its own thread, a little ahead of its reader."""

import math
import queue
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Generic, TypeVar

from stillvoice_models.base.progress import Monitor

Item = TypeVar("Item")

_POLL_SECONDS = 0.1


class ReadAhead(Generic[Item]):
    """Starts at once. The source should check `stop` in its long stretches without an item."""

    def __init__(
        self, source: Generator[Item], monitor: Monitor, stop: threading.Event, depth: int = 2
    ) -> None:
        self._monitor = monitor
        self._stop = stop
        self._queue: queue.Queue[tuple[Item] | Exception | None] = queue.Queue(depth)
        self._thread = threading.Thread(target=self._fill, args=[source], name="read-ahead", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Item]:
        return self.items()

    def items(self, first_within: float = math.inf, later_within: float = math.inf) -> Iterator[Item]:
        """Raises TimeoutError after waiting this many seconds for the first item, or for a later one."""
        deadline = time.monotonic() + first_within
        while True:
            self._monitor.check()
            try:
                entry = self._queue.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if time.monotonic() > deadline:
                    raise TimeoutError from None
                continue
            if isinstance(entry, Exception):
                raise entry
            if entry is None:
                return
            yield entry[0]
            deadline = time.monotonic() + later_within

    def close(self) -> None:
        self._stop.set()
        # Not for ever: a read from a dead network drive must not hold up a cancel.
        self._thread.join(1.0)

    def _fill(self, source: Generator[Item]) -> None:
        try:
            with closing(source):
                if all(self._put((item,)) for item in source):
                    self._put(None)
        except Exception as error:
            self._put(error)

    def _put(self, entry: tuple[Item] | Exception | None) -> bool:
        while not self._stop.is_set():
            try:
                self._queue.put(entry, timeout=_POLL_SECONDS)
            except queue.Full:
                continue
            return True
        return False
