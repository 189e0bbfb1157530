"""A transcript being corrected: its segments, and the way back."""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stillvoice.editing.rewrite import rewrite
from stillvoice.transcript import Segment

UNDO_STEPS = 1000
#: Typing in one segment is one undo step until it pauses for this long.
TYPING_PAUSE_SECONDS = 1.5


class Splice(NamedTuple):
    """`old`, which starts at index `first`, becomes `new`."""

    first: int
    old: Sequence[Segment]
    new: Sequence[Segment]


#: Splices applied in order, and undone together.
Change = list[Splice]


@dataclass
class History:
    done: deque[Change] = field(default_factory=lambda: deque(maxlen=UNDO_STEPS))
    undone: list[Change] = field(default_factory=list)


class Draft:
    def __init__(self, segments: Sequence[Segment] = (), history: History | None = None) -> None:
        self.segments = list(segments)
        self.history = history or History()
        #: The segment being typed in: as it was before the typing began, and as it is now.
        self._typing: tuple[Segment, Segment] | None = None
        self._last_typed = 0.0

    def apply(self, change: Change) -> None:
        self._perform(change)
        if change:
            self.history.done.append(change)
            self.history.undone.clear()

    def retype(self, first: int, count: int, lines: Sequence[str]) -> Change:
        """Make `count` segments read as `lines`."""
        old = self.segments[first : first + count]
        within_one = count == len(lines) == 1
        typing = self._typing if within_one and self._typing and self._typing[1] is old[0] else None
        # Timing against the text as it first stood lets a word erased letter by letter and typed anew
        # inherit the erased word's time.
        basis = [typing[0]] if typing else old
        before = self.segments[first - 1] if first else None
        after = self.segments[first + count] if first + count < len(self.segments) else None
        new = rewrite(basis, lines, before, after)
        if new == old:
            return []
        change = [Splice(first, old, new)]
        now = time.monotonic()
        self.apply(change)
        if typing and now - self._last_typed < TYPING_PAUSE_SECONDS:
            self.history.done.pop()
            self.history.done[-1] = [Splice(first, self.history.done[-1][0].old, new)]
        if within_one:
            self._typing, self._last_typed = (basis[0], new[0]), now
        return change

    def join_last_steps(self) -> None:
        """Make the last change a part of the one before, which brought it about."""
        if len(self.history.done) > 1:
            last = self.history.done.pop()
            self.history.done[-1] = [*self.history.done[-1], *last]

    def end_undo_step(self) -> None:
        self._last_typed = 0.0

    def undo(self) -> Change:
        """Take back the last step, and return what that changed."""
        if not self.history.done:
            return []
        self.history.undone.append(step := self.history.done.pop())
        change = [Splice(first, new, old) for first, old, new in reversed(step)]
        self._perform(change)
        return change

    def redo(self) -> Change:
        if not self.history.undone:
            return []
        self.history.done.append(change := self.history.undone.pop())
        self._perform(change)
        return change

    def _perform(self, change: Change) -> None:
        self._typing = None
        for first, old, new in change:
            self.segments[first : first + len(old)] = new
