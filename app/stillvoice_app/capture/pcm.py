"""Raw little-endian 16-bit samples. NumPy loads on first use."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BLOCK_BYTES = 1 << 16


def read_pcm(stream: BinaryIO) -> Iterator[bytes]:
    """Whole samples, as soon as they arrive."""
    read = getattr(stream, "read1", stream.read)
    rest = b""
    while block := read(_BLOCK_BYTES):
        data = rest + block
        whole = len(data) - len(data) % 2
        rest = data[whole:]
        if whole:
            yield data[:whole]


def samples_of(pcm: bytes) -> "NDArray[Any]":
    import numpy as np

    return np.frombuffer(pcm, "<i2")


def pcm_of(samples: "NDArray[Any]") -> bytes:
    """From floats."""
    return bytes((samples * 32768).round().clip(-32768, 32767).astype("<i2").tobytes())


def peak(pcm: bytes) -> float:
    """From 0 to 1."""
    return float(abs(samples_of(pcm).astype("f4")).max(initial=0)) / 32768


def interleaved(first: bytes, second: bytes) -> bytes:
    import numpy as np

    return np.stack([samples_of(first), samples_of(second)], axis=1).tobytes()


def mixed(stereo: bytes) -> bytes:
    """Added and not averaged, since mostly one side speaks."""
    return pcm_of(samples_of(stereo).reshape(-1, 2).sum(axis=1) / 32768)


def channel(stereo: bytes, index: int) -> bytes:
    return samples_of(stereo)[index::2].tobytes()
