"""Windows in order, of which the next few can be looked at before they are taken."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from stillvoice.speech.window import Window


class WindowQueue:
    def __init__(self, windows: Iterable[Window]) -> None:
        self._windows = iter(windows)
        self._ahead: deque[Window] = deque()
        self._taken = 0

    def peek(self, count: int = 1) -> list[Window]:
        self._ahead.extend(islice(self._windows, max(0, count - len(self._ahead))))
        return list(islice(self._ahead, count))

    def take(self) -> Window:
        """The first of those that `peek` gave."""
        self._taken += 1
        return self._ahead.popleft()

    def read_on(self) -> Iterator[Window]:
        """All the windows, each of which stays in the queue until it is taken. `peek` may come between."""
        place = self._taken
        while unread := self.peek(place - self._taken + 1)[place - self._taken :]:
            place += 1
            yield unread[0]
