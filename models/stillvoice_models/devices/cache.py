"""Compiled models on disk.

OpenVINO's own cache is not used: it has no bound, can't tell a checked model from an unchecked one, and
has failed on non-ASCII paths. An entry is a header (see `_HEADER`) and then OpenVINO's blob. It is named
`.unchecked` until the device has given the right text with it, and `.checked` after.
"""

import os
import shutil
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from stillvoice_models.base.storage import home, replace_file, write_file

#: Room for every graph of the largest model, and some smaller ones.
MOST_BYTES = 8 * 10**9
SPARE_DISK_BYTES = 10**9
_MAGIC = b"stillvoice-compiled\0"
_VERSION = 1
#: Magic, version, the blob's length, the blob's CRC-32.
_HEADER = struct.Struct("<20sIQI")
_CHECKED = ".checked"
_UNCHECKED = ".unchecked"


def folder() -> Path:
    return home() / "compiled"


def compile_lock() -> BaseFileLock:
    """Held while compiling, so that two programs neither repeat the work nor share the memory."""
    return FileLock(folder() / "compiling.lock")


def is_compiling() -> bool:
    if folder().is_dir():
        try:
            with compile_lock().acquire(timeout=0):
                pass
        except OSError as error:
            return isinstance(error, Timeout)
    return False


def entries() -> dict[Path, os.stat_result]:
    """The least recently used first."""
    found = {}
    for path in folder().glob("*checked"):
        with suppress(OSError):
            found[path] = path.stat()
    return dict(sorted(found.items(), key=lambda entry: entry[1].st_mtime_ns))


def beyond(limit: int, files: dict[Path, os.stat_result]) -> Iterator[Path]:
    """The first of `files`, as many as must go for the rest to fit in `limit` bytes."""
    excess = sum(state.st_size for state in files.values()) - limit
    for path, state in files.items():
        if excess > 0:
            yield path
            excess -= state.st_size


def clear() -> None:
    for path in (*entries(), *_partials()):
        path.unlink(missing_ok=True)


class BlobCache:
    """One device's entries. One is stale unless its key starts with the digest of a family's current code."""

    def __init__(self, device: str, environment: str, current_code: Iterable[str] = ("",)) -> None:
        self._device = device
        self._prefix = f"{device}-{environment}-"
        self._current = tuple(self._prefix + code for code in current_code)

    def is_checked(self, key: str) -> bool:
        return os.path.isfile(self._path(key, _CHECKED))  # noqa: PTH113 (never raises)

    def mark_checked(self, key: str) -> None:
        with suppress(OSError):
            replace_file(self._path(key, _UNCHECKED), self._path(key, _CHECKED))

    def load(self, key: str) -> bytes | None:
        """The blob. An entry that is damaged, or of another format version, is dropped."""
        for path in (self._path(key, _CHECKED), self._path(key, _UNCHECKED)):
            with suppress(OSError):
                with path.open("rb") as file:
                    header, blob = file.read(_HEADER.size), file.read()
                if header == _header(blob):
                    with suppress(OSError):
                        os.utime(path)
                    return blob
                _remove(path)
        return None

    def store(self, key: str, blob: bytes | memoryview) -> bool:
        """False if it could not be kept, which costs only time."""
        self.drop(key)
        size = _HEADER.size + len(blob)
        try:
            folder().mkdir(parents=True, exist_ok=True)
            if size > MOST_BYTES:
                return False
            for path in beyond(MOST_BYTES - size, entries()):
                _remove(path)
            if shutil.disk_usage(folder()).free < size + SPARE_DISK_BYTES:
                return False
            write_file(self._path(key, _UNCHECKED), _header(blob), blob)
        except OSError:
            return False
        return True

    def drop(self, key: str) -> None:
        for suffix in (_CHECKED, _UNCHECKED):
            _remove(self._path(key, suffix))

    def drop_stale(self) -> None:
        """Drop what another driver or version made, and what a killed writer left. Hold the lock."""
        ours = (path for path in entries() if path.name.startswith(f"{self._device}-"))
        for path in (*(path for path in ours if not path.name.startswith(self._current)), *_partials()):
            _remove(path)

    def _path(self, key: str, suffix: str) -> Path:
        return folder() / f"{self._prefix}{key}{suffix}"


def _header(blob: bytes | memoryview) -> bytes:
    return _HEADER.pack(_MAGIC, _VERSION, len(blob), zlib.crc32(blob))


def _partials() -> list[Path]:
    return list(folder().glob(".*.partial"))


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
