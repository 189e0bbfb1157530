"""Samples that wait for the captions to reach them."""

import tempfile
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stillvoice.errors import OptionError, attempting
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase

#: Two minutes. More than that waits in a temporary file.
_MEMORY_BYTES = 8 * 2**20
_SAMPLE_BYTES = 4


def as_floats(samples: NDArray[Any]) -> Floats:
    array = np.asarray(samples)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or not (array.dtype.kind == "f" or array.dtype == np.int16):
        raise OptionError(
            phrase(
                "Samples of type {type} and shape {shape} can't be captioned; "
                "pass one row of 16 kHz floats from -1 to 1, or int16.",
                type=array.dtype,
                shape=str(array.shape),
            )
        )
    if array.dtype == np.int16:
        return array.astype(np.float32) / np.float32(32768)
    return np.asarray(np.clip(np.nan_to_num(array), -1, 1), np.float32)


class Backlog:
    """A queue between two threads that never makes the writer wait and never drops a sample."""

    def __init__(self) -> None:
        self.total = 0
        self.ended = False
        self._waiting = 0
        self._changed = threading.Condition()
        self._file = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        self._read_at = 0

    def put(self, samples: Floats) -> None:
        with self._changed:
            if self.ended:
                return
            with attempting(
                phrase("Can't keep the audio that waits for captions."), phrase("Choose a smaller model.")
            ):
                self._file.seek(self._read_at + self._waiting * _SAMPLE_BYTES)
                self._file.write(samples.tobytes())
                self._file.flush()
            self._waiting += len(samples)
            self.total += len(samples)
            self._changed.notify()

    def take(self, count: int) -> Floats:
        """Wait for `count` samples. There are fewer only at the end."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting >= count or self.ended)
            if not (count := min(count, self._waiting)):
                return np.zeros(0, np.float32)
            self._file.seek(self._read_at)
            data = self._file.read(count * _SAMPLE_BYTES)
            self._read_at += len(data)
            self._waiting -= count
            if self._waiting < count:
                self._start_afresh()
            return np.frombuffer(data, np.float32)

    def end(self) -> None:
        with self._changed:
            self.ended = True
            self._changed.notify()

    def discard(self) -> None:
        with self._changed:
            self._waiting = 0
            self._file.close()
            self.end()

    def _start_afresh(self) -> None:
        rest = self._file.read(self._waiting * _SAMPLE_BYTES)
        self._file.close()
        self._file = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        self._file.write(rest)
        self._read_at = 0
