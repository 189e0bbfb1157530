"""A transcript being corrected: its segments, its highlights, and the way back."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stillvoice.editing.highlights import Highlights, followed, in_order
from stillvoice.editing.rewrite import rewrite
from stillvoice.transcript import Highlight, Segment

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


class Step(NamedTuple):
    """A change, perhaps empty, with the highlights before and after it."""

    change: Change
    before: Highlights
    after: Highlights


@dataclass
class History:
    done: deque[Step] = field(default_factory=lambda: deque(maxlen=UNDO_STEPS))
    undone: list[Step] = field(default_factory=list)


class _Typing(NamedTuple):
    """The segment being typed in and the highlights as they were before it began, and that segment now."""

    basis: Segment
    highlights: Highlights
    now: Segment


class Draft:
    def __init__(
        self, segments: Sequence[Segment] = (), history: History | None = None, highlights: Highlights = ()
    ) -> None:
        self.segments, self.highlights = list(segments), highlights
        self.history = history or History()
        self._typing: _Typing | None = None
        self._last_typed = 0.0

    def apply(self, change: Change) -> None:
        before, self._typing = self.highlights, None
        for first, old, new in change:
            self.highlights = followed(self.highlights, self.segments, first, len(old), new)
            self.segments[first : first + len(old)] = new
        if change:
            self._record(Step(change, before, self.highlights))

    def set_highlights(self, highlights: Iterable[Highlight]) -> None:
        if (ordered := in_order(highlights)) != self.highlights:
            self._record(Step([], self.highlights, ordered))
            self._perform([], ordered)

    def retype(self, first: int, count: int, lines: Sequence[str]) -> Change:
        """Make `count` segments read as `lines`."""
        old = self.segments[first : first + count]
        within_one = count == len(lines) == 1
        typing = self._typing if within_one and self._typing and self._typing.now is old[0] else None
        # Timing against the text as it first stood lets a word erased letter by letter and typed anew
        # inherit the erased word's time, and its highlight.
        basis, marked = ([typing.basis], typing.highlights) if typing else (old, self.highlights)
        before = self.segments[first - 1] if first else None
        after = self.segments[first + count] if first + count < len(self.segments) else None
        new = rewrite(basis, lines, before, after)
        if new == old:
            return []
        change = [Splice(first, old, new)]
        now = time.monotonic()
        self.segments[first : first + count] = basis
        step = Step(change, self.highlights, followed(marked, self.segments, first, count, new))
        self._perform(change, step.after)
        if typing and now - self._last_typed < TYPING_PAUSE_SECONDS:
            earlier = self.history.done.pop()
            step = Step([Splice(first, earlier.change[0].old, new)], earlier.before, step.after)
        self._record(step)
        if within_one:
            self._typing, self._last_typed = _Typing(basis[0], marked, new[0]), now
        return change

    def join_last_steps(self) -> None:
        """Make the last change a part of the one before, which brought it about."""
        if len(self.history.done) > 1:
            last, earlier = self.history.done.pop(), self.history.done.pop()
            self.history.done.append(Step([*earlier.change, *last.change], earlier.before, last.after))

    def forget_history(self) -> None:
        self.history, self._typing = History(), None

    def end_undo_step(self) -> None:
        self._last_typed = 0.0

    def undo(self) -> Change:
        """Take back the last step, and return what that changed."""
        if not self.history.done:
            return []
        self.history.undone.append(step := self.history.done.pop())
        change = [Splice(first, new, old) for first, old, new in reversed(step.change)]
        self._perform(change, step.before)
        return change

    def redo(self) -> Change:
        if not self.history.undone:
            return []
        self.history.done.append(step := self.history.undone.pop())
        self._perform(step.change, step.after)
        return step.change

    def _record(self, step: Step) -> None:
        self.history.done.append(step)
        self.history.undone.clear()

    def _perform(self, change: Change, highlights: Highlights) -> None:
        self._typing, self.highlights = None, highlights
        for first, old, new in change:
            self.segments[first : first + len(old)] = new
