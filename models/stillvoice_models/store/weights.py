"""The prepared weights file: int8 matrices and float32 for the rest, mapped rather than read.

It has no header. Tensors follow in the order of `Architecture.layout`, little-endian, each int8 matrix
followed by its row scales, and every array is padded to a multiple of 64 bytes.
"""

import hashlib
import math
import mmap
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from stillvoice_models.base.arrays import Floats, Shape
from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.family.checkpoint import Architecture, Checkpoint

_ALIGNMENT = 64


@dataclass(frozen=True)
class _Slot:
    shape: Shape
    offset: int
    scale_offset: int | None


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT


def _slots(architecture: Architecture) -> tuple[dict[str, _Slot], int]:
    slots, end = {}, 0
    for name, (shape, int8, _) in architecture.layout().items():
        if int8:
            scale_offset = end + _padded(math.prod(shape))
            slots[name] = _Slot(shape, end, scale_offset)
            end = scale_offset + _padded(4 * shape[0])
        else:
            slots[name] = _Slot(shape, end, None)
            end += _padded(4 * math.prod(shape))
    return slots, end


def file_size(architecture: Architecture) -> int:
    return _slots(architecture)[1]


def quantise(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Symmetric int8 with one scale a row. Overwrites `matrix`, to need no second copy."""
    scale = np.maximum(matrix.max(axis=1, keepdims=True), -matrix.min(axis=1, keepdims=True)) / np.float32(
        127
    )
    scale[scale < np.finfo(np.float32).tiny] = 1
    matrix /= scale
    return np.rint(matrix, out=matrix).astype(np.int8), scale


def write(checkpoint: Checkpoint, file: BinaryIO, monitor: Monitor) -> tuple[str, str]:
    """Write the weights; return the file's SHA-256 and a signature that identifies the trained weights.

    The signature leaves out tables that follow from a formula, which each source rounds differently.
    """
    slots, total = _slots(checkpoint.architecture)
    checksum, signature = hashlib.sha256(), hashlib.sha256()
    for name, stored in checkpoint.architecture.layout().items():
        monitor.report(Progress("preparing", slots[name].offset, total))
        values = checkpoint.read(name)
        for array in quantise(values) if stored.int8 else (values,):
            for content in (np.ascontiguousarray(array).data, bytes(-array.nbytes % _ALIGNMENT)):
                file.write(content)
                checksum.update(content)
                if stored.trained:
                    signature.update(content)
    monitor.report(Progress("preparing", total, total))
    return checksum.hexdigest(), signature.hexdigest()[:32]


class MappedWeights:
    def __init__(self, path: Path, architecture: Architecture) -> None:
        self._slots, size = _slots(architecture)
        if not path.is_file() or path.stat().st_size != size:
            raise Unusable(phrase("{file} is missing, damaged or cut short.", file=path.name))
        with path.open("rb") as file:
            # Copy-on-write, though nothing writes: OpenVINO shares only arrays that are writeable.
            self._memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)

    def tensor(self, name: str) -> NDArray[Any]:
        slot = self._slots[name]
        kind = np.float32 if slot.scale_offset is None else np.int8
        return np.frombuffer(self._memory, kind, math.prod(slot.shape), slot.offset).reshape(slot.shape)

    def scale(self, name: str) -> Floats | None:
        slot = self._slots[name]
        if slot.scale_offset is None:
            return None
        return np.frombuffer(self._memory, np.float32, slot.shape[0], slot.scale_offset).reshape(-1, 1)

    def release(self) -> None:
        # Windows has no such advice, and trims clean mapped pages by itself.
        if sys.platform != "win32":
            self._memory.madvise(mmap.MADV_DONTNEED)
