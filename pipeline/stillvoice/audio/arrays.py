"""Reads samples that a program passes in."""

from collections.abc import Generator, Iterator
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.damage import Damage
from stillvoice.audio.mixing import sane
from stillvoice.audio.resampling import Resampler, Sound
from stillvoice.audio.scale import float_scale
from stillvoice.errors import OptionError
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase

_MAX_CHANNELS = 64
_RATES = range(1000, 768_001)


class ArrayTrack:
    seekable = True

    def __init__(self, array: NDArray[Any], rate: int = SAMPLE_RATE) -> None:
        if rate not in _RATES:
            raise OptionError(
                phrase(
                    "{value} is not a sample rate; give the samples a second, such as 44100.",
                    value=repr(rate),
                )
            )
        if array.dtype.kind != "f" and array.dtype.name not in ("int16", "int32", "uint8"):
            raise OptionError(
                phrase(
                    "Samples of type {type} can't be read; pass floats from -1 to 1, or int16.",
                    type=array.dtype,
                )
            )
        if array.ndim not in (1, 2) or (array.ndim == 2 and min(array.shape) > _MAX_CHANNELS):
            raise OptionError(
                phrase(
                    "An array of shape {shape} is not a recording; "
                    "pass one row of samples for each of up to {most} channels.",
                    shape=str(array.shape),
                    most=_MAX_CHANNELS,
                )
            )
        if array.ndim == 1 or not array.size:
            array = array.reshape(array.size, 1)
        elif array.shape[0] < array.shape[1]:
            array = array.T
        self._array, self._rate = array, int(rate)
        self._zero = 128 if array.dtype.kind == "u" else 0
        self._full_scale = _full_scale(array)
        self.duration = len(array) / self._rate

    def channels(self) -> int:
        return int(self._array.shape[1])

    def read(self, start: float, damage: Damage) -> Generator[tuple[int, Sound]]:
        position = int(start) * SAMPLE_RATE
        seconds = self._seconds(int(start))
        for samples in seconds if self._rate == SAMPLE_RATE else self._resampled(seconds):
            yield position, Sound(samples)
            position += len(samples)
        yield min(position, round(self.duration * SAMPLE_RATE)), Sound(np.zeros((0, 1), np.float32))

    def _seconds(self, first: int) -> Iterator[Floats]:
        for position in range(first * self._rate, len(self._array), self._rate):
            with np.errstate(over="ignore"):
                samples = self._array[position : position + self._rate].astype(np.float32)
            yield (samples - self._zero) / np.float32(self._full_scale)

    def _resampled(self, seconds: Iterator[Floats]) -> Iterator[Floats]:
        """Channel by channel, since FFmpeg has no layout for most numbers of them."""
        resamplers = [Resampler() for _ in range(self.channels())]

        def together(channels: list[list[Sound]]) -> Iterator[Floats]:
            return (np.hstack([sound.samples for sound in sounds]) for sounds in zip(*channels, strict=True))

        for samples in seconds:
            rows = np.ascontiguousarray(sane(samples).T)[:, None]
            frames = [av.AudioFrame.from_ndarray(row, "flt", "mono") for row in rows]
            for frame in frames:
                frame.sample_rate = self._rate
            yield from together(list(map(Resampler.add, resamplers, frames)))
        yield from together([resampler.flush() for resampler in resamplers])


def _full_scale(array: NDArray[Any]) -> float:
    if array.dtype.kind != "f":
        return float(2 ** (8 * array.dtype.itemsize - 1))
    return float_scale(array[:: len(array) // 10_000 + 1])
