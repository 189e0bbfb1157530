"""Reads samples that a program passes in, taken to be at 16 kHz."""

from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.damage import Damage
from stillvoice.audio.resampling import Sound
from stillvoice.errors import OptionError

_MAX_CHANNELS = 64
#: Float samples that are mostly larger than this were cast from 16-bit integers without scaling.
_UNSCALED_LEVEL = 4.0


class ArrayTrack:
    seekable = True

    def __init__(self, array: NDArray[Any]) -> None:
        if array.dtype.kind != "f" and array.dtype.name not in ("int16", "int32", "uint8"):
            raise OptionError(
                f"Samples of type {array.dtype} can't be read; pass floats from -1 to 1, or int16."
            )
        if array.ndim not in (1, 2) or (array.ndim == 2 and min(array.shape) > _MAX_CHANNELS):
            raise OptionError(
                f"An array of shape {array.shape} is not a recording; "
                f"pass one row of 16 kHz samples for each of up to {_MAX_CHANNELS} channels."
            )
        if array.ndim == 1 or not array.size:
            array = array.reshape(array.size, 1)
        elif array.shape[0] < array.shape[1]:
            array = array.T
        self._array = array
        self._zero = 128 if array.dtype.kind == "u" else 0
        self._full_scale = _full_scale(array)
        self.duration = len(array) / SAMPLE_RATE

    def channels(self) -> int:
        return int(self._array.shape[1])

    def read(self, start: float, damage: Damage) -> Generator[tuple[int, Sound]]:
        for position in range(int(start) * SAMPLE_RATE, len(self._array), SAMPLE_RATE):
            with np.errstate(over="ignore"):
                samples = self._array[position : position + SAMPLE_RATE].astype(np.float32)
            yield position, Sound((samples - self._zero) / np.float32(self._full_scale))
        yield len(self._array), Sound(np.zeros((0, 1), np.float32))


def _full_scale(array: NDArray[Any]) -> float:
    if array.dtype.kind != "f":
        return float(2 ** (8 * array.dtype.itemsize - 1))
    spread = np.abs(array[:: len(array) // 10_000 + 1])
    sounding = spread[spread > 0]
    return 32768.0 if sounding.size and np.median(sounding) > _UNSCALED_LEVEL else 1.0
