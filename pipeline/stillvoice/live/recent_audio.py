"""The last few seconds of audio, which every pass hears again."""

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.live.analyser import Chunk
from stillvoice.speech.detection import CLEAR
from stillvoice.speech.levelling import levelled
from stillvoice.speech.window import Window, runs

#: Ticks in a second, and the samples in one.
RATE = 100
_TICK = SAMPLE_RATE // RATE
#: The speech detector needs about this many ticks to be sure that speech has begun.
_ONSET = 10


class RecentAudio:
    """Times are seconds on the stream's clock."""

    def __init__(self) -> None:
        self._first = 0
        self._samples = np.zeros(0, np.float32)
        #: For each tick, the detector's probability if it is speech, or else 0.
        self._speech = np.zeros(0, np.float32)

    @property
    def start(self) -> float:
        return self._first / RATE

    @property
    def end(self) -> float:
        return (self._first + len(self._speech)) / RATE

    @property
    def seconds(self) -> float:
        return len(self._speech) / RATE

    @property
    def silence(self) -> float:
        """How long ago the last speech was."""
        return int((self._speech[::-1] > 0).argmax()) / RATE if self._speech.any() else self.seconds

    def speech_after(self, time: float) -> float:
        return int(np.count_nonzero(self._speech[self._place(time) :])) / RATE

    def add(self, chunk: Chunk) -> None:
        samples = np.concatenate([frame.samples for frame in chunk])
        marks = [frame.probability * frame.speech for frame in chunk]
        speech = np.repeat(np.array(marks, np.float32), [len(frame.samples) for frame in chunk])[::_TICK]
        self._samples = np.concatenate([self._samples, np.pad(samples, (0, -len(samples) % _TICK))])
        self._speech = np.concatenate([self._speech, speech])

    def drop_before(self, time: float) -> None:
        count = self._place(time)
        self._first += count
        self._samples = self._samples[count * _TICK :]
        self._speech = self._speech[count:]

    def quietest(self, start: float, end: float) -> tuple[float, float]:
        """The middle of the quietest 50 ms between two times, and its level as a share of the whole's."""
        power = np.square(self._samples).reshape(-1, _TICK).mean(1)
        level = np.sqrt(np.convolve(power, np.ones(5) / 5, "same") / (power.mean() + 1e-12))
        first = min(self._place(start), len(level) - 1)
        place = first + int(level[first : max(first, self._place(end)) + 1].argmin())
        return (self._first + place) / RATE, float(level[place])

    def window(self) -> Window:
        marks = self._speech
        speech = tuple((max(0, a - _ONSET) / RATE, b / RATE) for a, b in runs(marks > 0))
        unclear = tuple((a / RATE, b / RATE) for a, b in runs((marks > 0) & (marks < CLEAR)))
        return Window(levelled(self._samples), ((0.0, self.start),), speech, unclear=unclear)

    def _place(self, time: float) -> int:
        return min(max(0, round(time * RATE) - self._first), len(self._speech))
