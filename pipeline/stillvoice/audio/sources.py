"""What a caller may give as a recording, made into something that can be read more than once."""

import io
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, BinaryIO, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.arrays import ArrayTrack
from stillvoice.audio.container import MediaFile
from stillvoice.errors import FileError, OptionError, attempting
from stillvoice_models.base.phrases import phrase

#: These can be opened any number of times.
Rereadable: TypeAlias = str | os.PathLike[str] | NDArray[Any] | ArrayTrack | MediaFile
Recording: TypeAlias = Rereadable | bytes | bytearray | memoryview | IO[bytes]

#: A stream is copied, and one without end would fill the disk.
MAX_STREAM_BYTES = 32 * 2**30
_IN_MEMORY_BYTES = 32 * 2**20
_CHUNK = 2**20


def rereadable(
    source: Recording,
    sample_rate: int | None = None,
    check: Callable[[], None] = lambda: None,
    name: str = "The recording",
) -> Rereadable:
    """A stream is read to its end at once, and left open. `check` may raise to cancel that."""
    if isinstance(source, np.ndarray):
        return ArrayTrack(source, SAMPLE_RATE if sample_rate is None else sample_rate)
    if sample_rate is not None:
        raise OptionError(
            phrase("A sample rate is for a NumPy array; leave it out for a file, which states its own.")
        )
    if isinstance(source, bytes | bytearray | memoryview):
        return MediaFile.holding(Path(name), io.BytesIO(source))
    if (
        not isinstance(source, str | os.PathLike)
        and hasattr(source, "read")
        and not isinstance(source, ArrayTrack)
    ):
        return MediaFile.holding(Path(name), _copy(source, name, check))
    return cast(Rereadable, source)


def _copy(stream: Any, name: str, check: Callable[[], None]) -> BinaryIO:
    """Many formats keep their index at the end, and a recording is read several times."""
    if isinstance(stream, io.TextIOBase):
        raise OptionError(phrase("{file} is open as text; open it in binary mode, with 'rb'.", file=name))
    if getattr(stream, "closed", False):
        raise OptionError(phrase("{file} is closed; pass a file that is open for reading.", file=name))
    copy = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115 (its MediaFile closes it)
    try:
        with attempting(
            phrase("Can't copy the recording to a temporary file."), phrase("Give it as a file's path.")
        ):
            chunk = stream.read(_CHUNK)
            # One that has just been written stands at its end.
            if not chunk and hasattr(stream, "seekable") and stream.seekable():
                stream.seek(0)
                chunk = stream.read(_CHUNK)
            while chunk:
                check()
                if copy.tell() + len(chunk) > MAX_STREAM_BYTES:
                    raise FileError(
                        phrase(
                            "{file} is over {gigabytes} GB; give it as a file's path.",
                            file=name,
                            gigabytes=MAX_STREAM_BYTES >> 30,
                        )
                    )
                copy.write(chunk)
                chunk = stream.read(_CHUNK)
    except BaseException:
        copy.close()
        raise
    return cast(BinaryIO, copy)
