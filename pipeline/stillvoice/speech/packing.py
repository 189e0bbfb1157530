"""Packs speech into full windows: long pauses are cut out, and windows end in a pause."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stillvoice.speech.detection import FRAME_SECONDS, MAYBE, Frame
from stillvoice.speech.window import Span, Window, runs

#: Shorter pauses stay whole, since soft words often hide in them.
_LONG_PAUSE = int(1.5 / FRAME_SECONDS)
_MARGIN = int(0.45 / FRAME_SECONDS)
#: As a share of the longest window.
_EARLIEST_CUT = 0.6
#: A window fuller by one second is worth a pause shorter by this much.
_FULLNESS = 0.07
_SILENT_LEVEL = 1e-5
_REPORTED_SECONDS = 4.0
_REPORTED_LEVEL = 0.3
_REPORTED_DOUBTS = int(0.5 / FRAME_SECONDS)


@dataclass
class _Stretch:
    first: int
    frames: int = 0
    level_sum: float = 0.0
    #: Frames that might have been speech.
    doubts: int = 0

    def add(self, frame: Frame) -> None:
        self.frames += 1
        self.level_sum += frame.level
        self.doubts += frame.probability >= MAYBE

    @property
    def level(self) -> float:
        return self.level_sum / max(1, self.frames)


class Packer:
    def __init__(self, start: float = 0.0, *, keep_all: bool = False) -> None:
        self._start = start
        self._keep_all = keep_all
        self._speech = _Stretch(0)
        self._left_out: list[_Stretch] = []

    def windows(self, frames: Iterable[Frame], seconds: float = 30.0) -> Iterator[Window]:
        most = int(seconds / FRAME_SECONDS)
        held: list[Frame] = []
        for frame in frames if self._keep_all else self._without_long_pauses(frames):
            held.append(frame)
            if len(held) > most:
                cut = _best_cut(held)
                yield from self._window(held[:cut])
                del held[:cut]
        yield from self._window(held)

    def stretches_to_report(self) -> list[Span]:
        """Left-out sound that is nearly as loud as the speech, or that was close to counting as speech."""
        spans: list[Span] = []
        for stretch in self._left_out:
            loud = stretch.level > _REPORTED_LEVEL * self._speech.level
            if loud or stretch.doubts >= _REPORTED_DOUBTS:
                start, end = self._time(stretch.first), self._time(stretch.first + stretch.frames)
                if spans and start - spans[-1][1] < _REPORTED_SECONDS:
                    start = spans.pop()[0]
                spans.append((start, end))
        return spans

    def _time(self, index: int) -> float:
        return self._start + index * FRAME_SECONDS

    def _without_long_pauses(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        pause: deque[Frame] = deque()
        cutting: _Stretch | None = _Stretch(0)
        for frame in frames:
            if frame.speech:
                self._note(cutting)
                self._speech.add(frame)
                yield from pause
                yield frame
                pause, cutting = deque(), None
                continue
            pause.append(frame)
            if cutting is None and len(pause) > _LONG_PAUSE:
                yield from [pause.popleft() for _ in range(_MARGIN)]
                cutting = _Stretch(pause[0].index)
            while cutting and len(pause) > _MARGIN:
                cutting.add(pause.popleft())
        self._note(cutting)
        if cutting is None:
            yield from pause

    def _note(self, stretch: _Stretch | None) -> None:
        if stretch and stretch.frames * FRAME_SECONDS >= _REPORTED_SECONDS:
            self._left_out.append(stretch)

    def _window(self, frames: Sequence[Frame]) -> Iterator[Window]:
        speech = _spans([frame.speech for frame in frames])
        if not speech and not (self._keep_all and any(frame.level > _SILENT_LEVEL for frame in frames)):
            return
        pieces = tuple(
            (place * FRAME_SECONDS, self._time(frame.index))
            for place, frame in enumerate(frames)
            if place == 0 or frame.index != frames[place - 1].index + 1
        )
        samples = np.concatenate([frame.samples for frame in frames])
        yield Window(samples, pieces, speech, unclear=_spans([frame.unclear for frame in frames]))


def _spans(marks: Sequence[bool]) -> tuple[Span, ...]:
    return tuple((start * FRAME_SECONDS, stop * FRAME_SECONDS) for start, stop in runs(np.array(marks, bool)))


def _best_cut(frames: Sequence[Frame]) -> int:
    """How many of the frames go into the next window. They are one too many."""
    most = len(frames) - 1
    earliest, cuts = int(_EARLIEST_CUT * most), []
    for start, stop in runs(np.array([not frame.speech for frame in frames])):
        cut = min(most, max((start + stop) // 2, stop - _MARGIN))
        if cut >= earliest:
            cuts.append((min(stop - start, _LONG_PAUSE * 2 // 3) + _FULLNESS * cut, cut))
    if cuts:
        return max(cuts)[1]
    # Nobody pauses. The quietest tenth of a second is most likely between two words.
    levels = np.array([frame.level for frame in frames[earliest:]])
    return earliest + 1 + int(np.convolve(levels, np.ones(3), "valid").argmin())
