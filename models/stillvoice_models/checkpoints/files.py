"""Bounded reading of JSON and raw numbers from files that may be damaged."""

import errno
import hashlib
import json
import math
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from stillvoice_models.base.arrays import Floats, Shape
from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor

#: For each JSON, XML or pickle description. The largest in use are about 4 MB.
MAX_DESCRIPTION_BYTES = 32 * 2**20
BLOCK_BYTES = 2**20

#: NumPy has no bfloat16: it is read as the upper half of a float32.
STORED_TYPES = {"f64": "<f8", "f32": "<f4", "f16": "<f2", "bf16": "<u2", "i8": "i1", "u8": "u1"}

_Counts = Annotated[tuple[Annotated[int, msgspec.Meta(ge=0, lt=2**48)], ...], msgspec.Meta(max_length=8)]


def missing(name: str) -> Unusable:
    return Unusable(phrase("{file} is missing.", file=name))


def damaged(name: str) -> Unusable:
    return Unusable(phrase("{file} is damaged.", file=name))


def cut_short(name: str) -> Unusable:
    return Unusable(phrase("{file} is cut short or damaged.", file=name))


def mismatched(name: str) -> str:
    return phrase("{file} is damaged, and doesn't match its checksum.", file=name)


def malformed(detail: str) -> Unusable:
    """For what only a model's maker understands. The detail stays in English."""
    return Unusable(
        phrase("The model is damaged, or built in a way that is not supported: “{detail}”.", detail=detail)
    )


def too_large(name: str) -> Unusable:
    return Unusable(phrase("{file} is larger than it should be.", file=name))


def refuse_pointer(path: Path, start: bytes) -> None:
    """`start` is the file's first eight bytes."""
    if start == b"version ":
        raise Unusable(
            phrase("{file} is a Git LFS pointer, not the weights; run `git lfs pull`.", file=path.name)
        )


def require_small(name: str, size: int) -> None:
    if size > MAX_DESCRIPTION_BYTES:
        raise too_large(name)


def read_description(path: Path) -> bytes:
    if not path.is_file():
        raise missing(path.name)
    require_small(path.name, path.stat().st_size)
    return path.read_bytes()


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    require_small(name, member.file_size)
    with open_member(archive, member) as file:
        return file.read(member.file_size + 1)


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # With the other methods, zipfile puts no bound on what one read unpacks.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise malformed("it is compressed by a method other than Deflate")
    return archive.open(member)


@contextmanager
def zip_errors(path: Path) -> Iterator[None]:
    """zipfile reports a damaged archive in all these ways."""
    try:
        yield
    except Unusable:
        raise
    except OSError as error:
        if error.errno != errno.EINVAL:  # A seek to before the start.
            raise
        raise cut_short(path.name) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        KeyError,
        ValueError,
        OverflowError,
        RuntimeError,
    ) as error:
        raise cut_short(path.name) from error


def checksum(path: Path, monitor: Monitor, algorithm: str = "sha256", prefix: bytes = b"") -> str:
    digest = hashlib.new(algorithm, prefix)
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            monitor.check()
            digest.update(block)
    return digest.hexdigest()


def checked(parsed: object, kind: Any, name: str) -> Any:
    try:
        return msgspec.convert(parsed, kind)
    except ValueError as error:
        raise damaged(name) from error


def parse_object(content: bytes, name: str) -> dict[str, Any]:
    try:
        return msgspec.convert(json.loads(content), dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise damaged(name) from error


def read_object(path: Path) -> dict[str, Any]:
    return parse_object(read_description(path), path.name)


def counts(values: object, name: str) -> Shape:
    """`values` as a short tuple of whole numbers, such as a shape."""
    return tuple(checked(values, _Counts, name))


def byte_size(kind: str, shape: Shape) -> int:
    return math.prod(shape) * np.dtype(STORED_TYPES[kind]).itemsize


def widen(stored: NDArray[Any], kind: str) -> Floats:
    if kind == "bf16":
        bits = stored.astype(np.uint32)
        bits <<= 16
        return bits.view(np.float32)
    with np.errstate(all="ignore"):
        return stored.astype(np.float32, copy=False)


def read_floats(path: Path, offset: int, kind: str, shape: Shape) -> Floats:
    """Read rather than map, so that preparing holds one tensor in memory at a time."""
    if offset + byte_size(kind, shape) > path.stat().st_size:
        raise cut_short(path.name)
    stored = np.empty(shape, STORED_TYPES[kind])
    with path.open("rb") as file:
        file.seek(offset)
        if file.readinto(stored.reshape(-1).view(np.uint8).data) != stored.nbytes:
            raise cut_short(path.name)
    return widen(stored, kind)
