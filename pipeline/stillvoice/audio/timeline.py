"""Places decoded sound on the recording's clock, believing timestamps only as far as they make sense."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

#: Timestamps wobble by this many seconds in healthy files.
JITTER = 0.08
#: A jump is believed only if the timestamps of this much later sound agree with it.
LOOKAHEAD = 6.0
#: A longer step back is a restarted clock; a shorter one is sound running ahead of its clock.
MAX_OVERLAP = 0.25
#: The share of the sound that may be dropped to follow such a clock.
MAX_DRIFT = 0.002
#: A longer jump is a broken timestamp, not a pause in the recording.
MAX_GAP = 3600.0
#: Gaps in all may come to this, plus ten times the sound.
GAP_ALLOWANCE = 4 * 3600.0


@dataclass(slots=True)
class Piece(Generic[T]):
    #: What the file claims, in seconds from its start.
    time: float | None
    seconds: float
    content: T


class Timeline(Generic[T]):
    def __init__(self, pieces: Iterable[Piece[T]], position: float = 0.0, max_gap: float = MAX_GAP) -> None:
        #: The end of the last piece placed.
        self.position = position
        #: Where a jump too long to believe was first closed up.
        self.closed_jump: float | None = None
        self._pieces = iter(pieces)
        self._ahead: deque[Piece[T]] = deque()
        self._max_gap = max_gap
        self._shift = self._heard = self._filled = self._dropped = 0.0

    def __iter__(self) -> Iterator[tuple[float, Piece[T]]]:
        """Each piece, with the seconds of silence that belong before it."""
        while piece := self._ahead.popleft() if self._ahead else next(self._pieces, None):
            step = self._lasting_step(piece)
            if -MAX_OVERLAP < step < 0:
                if self._dropped + piece.seconds <= MAX_DRIFT * self._heard:
                    self._dropped += piece.seconds
                    continue
                step = 0.0
            elif step < 0 or not self._is_believable(step):
                if step > 0 and self.closed_jump is None:
                    self.closed_jump = self.position
                self._shift -= step
                step = 0.0
            self._filled += step
            self._heard += piece.seconds
            self.position += step + piece.seconds
            yield step, piece

    def _is_believable(self, gap: float) -> bool:
        longest = self._max_gap if self._heard else MAX_GAP
        return gap <= longest and self._filled + gap <= GAP_ALLOWANCE + 10 * self._heard

    def _lasting_step(self, piece: Piece[T]) -> float:
        """How far the file's clock has moved from ours, leaving out what later timestamps take back."""
        if piece.time is None:
            return 0.0
        step = piece.time + self._shift - self.position
        tolerance = JITTER if self._heard else 0.01
        if abs(step) <= tolerance:
            return 0.0
        sign, size = (1 if step > 0 else -1), abs(step)
        elapsed = piece.seconds
        for later in self._upcoming():
            if later.time is not None:
                size = min(size, sign * (later.time + self._shift - self.position - elapsed))
            if size <= tolerance:
                return 0.0
            elapsed += later.seconds
            if elapsed > LOOKAHEAD:
                break
        return sign * size

    def _upcoming(self) -> Iterator[Piece[T]]:
        yield from self._ahead
        for piece in self._pieces:
            self._ahead.append(piece)
            yield piece
