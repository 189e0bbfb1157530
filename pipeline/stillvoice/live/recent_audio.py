"""The last few seconds of audio, which every pass hears again."""

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.live.analyser import Chunk
from stillvoice.recognizers.whisper.mel import HOP, scale
from stillvoice.speech.detection import CLEAR
from stillvoice.speech.levelling import gain_for
from stillvoice.speech.window import Window, runs
from stillvoice_models.base.arrays import Floats

#: Mel frames in a second.
RATE = SAMPLE_RATE // HOP
#: The speech detector needs about this many frames to be sure that speech has begun.
_ONSET = 10


class RecentAudio:
    """Times are seconds on the stream's clock."""

    def __init__(self, mel_bins: int) -> None:
        self._first = 0
        self._samples = np.zeros(0, np.float32)
        self._energies = np.zeros((0, mel_bins), np.float32)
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
        self._samples = np.concatenate([self._samples, chunk.samples])
        self._energies = np.concatenate([self._energies, chunk.energies])
        self._speech = np.concatenate([self._speech, chunk.speech])

    def drop_before(self, time: float) -> None:
        count = min(self._place(time), len(self._energies))
        self._first += count
        self._samples = self._samples[count * HOP :]
        self._energies = self._energies[count:]
        self._speech = self._speech[count:]

    def quietest(self, start: float, end: float) -> tuple[float, float]:
        """The middle of the quietest 50 ms between two times, and its level as a share of the whole's."""
        power = np.square(self._samples).reshape(-1, HOP).mean(1)
        level = np.sqrt(np.convolve(power, np.ones(5) / 5, "same") / (power.mean() + 1e-12))
        first = min(self._place(start), len(level) - 1)
        place = first + int(level[first : max(first, self._place(end)) + 1].argmin())
        return (self._first + place) / RATE, float(level[place])

    def mel(self, frames: int) -> Floats:
        gain = gain_for(float(np.abs(self._samples).max(initial=0)))
        return scale(self._energies + np.float32(2 * np.log10(gain)), frames)

    def window(self, skipped: int = 0) -> Window:
        """All but the first `skipped` mel frames."""
        marks = self._speech[skipped:]
        speech = tuple((max(0, a - _ONSET) / RATE, b / RATE) for a, b in runs(marks > 0))
        unclear = tuple((a / RATE, b / RATE) for a, b in runs((marks > 0) & (marks < CLEAR)))
        pieces = ((0.0, (self._first + skipped) / RATE),)
        return Window(self._samples[skipped * HOP :], pieces, speech, unclear=unclear)

    def _place(self, time: float) -> int:
        return min(max(0, round(time * RATE) - self._first), len(self._speech))
