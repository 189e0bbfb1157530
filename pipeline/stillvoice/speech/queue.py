"""Windows in order, of which the next few can be looked at before they are taken."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from stillvoice.speech.window import Window


class WindowQueue:
    def __init__(self, windows: Iterable[Window]) -> None:
        self._windows = iter(windows)
        self._ahead: deque[Window] = deque()

    def peek(self, count: int = 1) -> list[Window]:
        self._ahead.extend(islice(self._windows, max(0, count - len(self._ahead))))
        return list(islice(self._ahead, count))

    def take(self) -> Window:
        """The first of those that `peek` gave."""
        return self._ahead.popleft()

    def read_on(self) -> Iterator[Window]:
        """All the windows, each of which stays in the queue until it is taken."""
        yield from list(self._ahead)
        for window in self._windows:
            self._ahead.append(window)
            yield window
