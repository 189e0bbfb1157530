"""Notices, while channels are heard as a mix, where they hold different speech."""

from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio.resampling import Sound
from stillvoice.speech.detection import CLEAR, FRAME_SECONDS, Frame, detect
from stillvoice_models.base.arrays import Floats
from stillvoice_models.vad import FRAME

#: In decibels: how far the balance of two channels must swing between two voices.
SEPARATION = 16.0
#: A channel is loud within this much of its loudest frames.
_LOUD = 20.0
_FAINTEST = -70.0
#: In frames: the least that counts as somebody speaking, and the most that is listened to for that.
_LEAST, _MOST = 10, 256
_ONE_SIDED_SHARE = 0.8
#: A surround mix has this many channels or more, of which the fourth holds only bass.
_SURROUND, _BASS = 6, 3


class Voices(Enum):
    #: The channels hold the same speech.
    SHARED = auto()
    ONE_SIDED = auto()
    DIFFERENT = auto()


class ChannelWatch:
    """Keeps the channels of the frames with speech until their window is judged."""

    def __init__(self, count: int, start: float) -> None:
        self._count, self._start = count, start
        self._centre: int | None = None
        self._unframed: deque[Floats] = deque()
        self._speech: deque[tuple[int, Floats]] = deque()

    def hear(self, sound: Sound) -> None:
        samples = sound.samples
        if samples.shape[1] == self._count:
            self._centre = sound.centre
        else:
            samples = np.repeat(samples[:, :1], self._count, axis=1)
        self._unframed.append(samples)

    def follow(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        """Passes on the frames that were made from the mix of what it heard."""
        rest = np.zeros((0, self._count), np.float32)
        for frame in frames:
            while len(rest) < FRAME and self._unframed:
                rest = np.concatenate([rest, self._unframed.popleft()])
            if frame.speech and len(rest) >= FRAME:
                self._speech.append((frame.index, rest[:FRAME].T.copy()))
            rest = rest[FRAME:]
            yield frame

    def judge(self, end: float) -> Voices:
        """The speech since it last judged."""
        stop, taken = round((end - self._start) / FRAME_SECONDS), []
        while self._speech and self._speech[0][0] < stop:
            taken.append(self._speech.popleft()[1])
        if len(taken) < _LEAST:
            return Voices.SHARED
        channels = np.stack(taken, axis=1)
        power = channels.var(axis=2)
        if self._is_surround(channels, power):
            return Voices.SHARED
        levels = 10 * np.log10(power + np.float32(1e-10))
        if _differ(channels, levels):
            return Voices.DIFFERENT
        second, first = np.sort(levels, axis=0)[-2:]
        leads = (first - second > SEPARATION / 2)[_loud(first)]
        return Voices.ONE_SIDED if leads.sum() > _ONE_SIDED_SHARE * len(leads) else Voices.SHARED

    def _is_surround(self, channels: Floats, power: Floats) -> bool:
        """The layout alone doesn't tell, since a recorder's six inputs are often stored as 5.1."""
        if self._count < _SURROUND or power.sum(axis=1).argmax() != self._centre:
            return False
        return bool(np.diff(channels[_BASS]).var() <= 0.01 * power[_BASS].mean())


def _differ(channels: Floats, levels: Floats) -> bool:
    """Whether each of two channels has speech where it leads the other. Wide music leads too."""
    loud, wordless = [_loud(own) for own in levels], set[int]()
    live = sorted((n for n, own in enumerate(loud) if own.sum() >= _LEAST), key=lambda n: levels[n].mean())
    for a, b in combinations(live, 2):
        balance = levels[a] - levels[b]
        high, low = np.sort(balance[loud[a]])[-_LEAST], np.sort(balance[loud[b]])[_LEAST - 1]
        if high - low < SEPARATION or wordless & {a, b}:
            continue
        lead = balance - (high + low) / 2
        for channel, leads in (a, lead > SEPARATION / 3), (b, lead < -SEPARATION / 3):
            if not _is_speech(channels[channel][leads & loud[channel]]):
                wordless.add(channel)
                break
        else:
            return True
    return False


def _loud(levels: Floats) -> NDArray[np.bool_]:
    return np.asarray(levels > max(np.sort(levels)[-_LEAST] - _LOUD, _FAINTEST))


def _is_speech(frames: Floats) -> bool:
    return sum(frame.probability >= CLEAR for frame in detect([frames[:_MOST].ravel()])) >= _LEAST
