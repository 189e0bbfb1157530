"""Up to 30 s of speech with long pauses cut out, and the way back to the recording's clock."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice_models.base.arrays import Floats

Span = tuple[float, float]

_UNCLEAR_SHARE = 0.7
#: A shorter pause may lie within a word.
_PAUSE = 0.2
_SAME_TIME = 0.01
#: The detector's edges may cut off a soft sound this long.
_SOFT_EDGE = 0.15


@dataclass(frozen=True)
class Window:
    samples: Floats
    #: For each unbroken piece, when it starts in the window and in the recording.
    pieces: tuple[tuple[float, float], ...]
    #: Where speech was detected, in the window's time.
    speech: tuple[Span, ...]
    #: The words that are known to be spoken here, when they only need timing.
    script: tuple[str, ...] | None = None
    #: The parts of `speech` that the detector had some doubt of.
    unclear: tuple[Span, ...] = ()

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE

    @property
    def speech_seconds(self) -> float:
        return overlap(self.speech, 0, self.seconds)

    @property
    def is_unclear(self) -> bool:
        """Whether it may well be music or noise that passed for speech."""
        return overlap(self.unclear, 0, self.seconds) >= _UNCLEAR_SHARE * self.speech_seconds

    @property
    def pauses(self) -> list[float]:
        """The middle of each pause between two utterances."""
        return [(a[1] + b[0]) / 2 for a, b in pairwise(self.speech) if b[0] - a[1] >= _PAUSE]

    @property
    def start(self) -> float:
        return self.pieces[0][1]

    @property
    def end(self) -> float:
        return self.in_recording(self.seconds, self.seconds)[1]

    def in_recording(self, start: float, end: float) -> Span:
        """A span of the window on the recording's clock, kept within the piece that holds its middle."""
        starts = [*(piece[0] for piece in self.pieces), self.seconds]
        index = min(max(0, bisect_right(starts, (start + end) / 2) - 1), len(self.pieces) - 1)
        shift = self.pieces[index][1] - starts[index]
        low, high = starts[index], starts[index + 1]
        return min(max(start, low), high) + shift, min(max(end, low), high) + shift

    def speech_within(self, start: float, end: float) -> Span:
        """The span without the silence at either end. It must hold some speech."""
        speech = [span for span in self.speech if overlap([span], start, end)]
        return max(start, speech[0][0] - _SOFT_EDGE), min(end, speech[-1][1] + _SOFT_EDGE)

    def speech_at(self, start: float, end: float) -> "Window | None":
        """The part that holds the speech between two times of the recording."""
        spans = [span for span in self.speech if overlap([self.in_recording(*span)], start, end)]
        if not spans:
            return None
        (low, _), (_, high) = self.in_recording(*spans[0]), self.in_recording(*spans[-1])
        return self.part(spans[0][0] + max(0, start - low), spans[-1][1] - max(0, high - end))

    def middle_pause(self) -> float:
        """The time of the longest pause near the middle."""
        middle = self.seconds / 2
        pauses = [(b[0] - a[1], (a[1] + b[0]) / 2) for a, b in pairwise(self.speech)]
        _, cut = max((pause for pause in pauses if abs(pause[1] - middle) < middle / 2), default=(0, middle))
        return cut

    def part(self, start: float, end: float) -> "Window":
        start, end = max(0.0, start), min(self.seconds, end)
        starts = [piece[0] for piece in self.pieces]
        inside = self.pieces[bisect_right(starts, start) : bisect_left(starts, end)]
        return Window(
            self.samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)],
            ((0.0, self.in_recording(start, start)[0]), *((here - start, there) for here, there in inside)),
            _within(self.speech, start, end),
            unclear=_within(self.unclear, start, end),
        )


def _within(spans: Iterable[Span], start: float, end: float) -> tuple[Span, ...]:
    return tuple((max(a, start) - start, min(b, end) - start) for a, b in spans if a < end and b > start)


def overlap(spans: Iterable[Span], start: float, end: float) -> float:
    """The seconds of `spans` between `start` and `end`."""
    return sum(max(0.0, min(b, end) - max(a, start)) for a, b in spans)


def runs(mask: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start and stop of each run of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def windows_after(time: float, windows: Iterable[Window]) -> Iterator[Window]:
    """What follows `time` in the recording. Another release may have cut its windows elsewhere."""
    for window in windows:
        if window.start >= time - _SAME_TIME:
            yield window
        elif window.end > time + _SAME_TIME:
            ends = [*(here for here, _ in window.pieces[1:]), window.seconds]
            starts = (
                min(here + time - there, end)
                for (here, there), end in zip(window.pieces, ends, strict=True)
                if there <= time
            )
            if (rest := window.part(max(starts), window.seconds)).speech:
                yield rest
