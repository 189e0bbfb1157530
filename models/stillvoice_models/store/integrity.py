"""Noticing damaged weights without reading them all at every start.

Weights that have matched their checksum get a mark: an empty file, named after what the weights file
looked like then. They are hashed again only when no mark fits.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.progress import Monitor
from stillvoice_models.checkpoints import files
from stillvoice_models.store.names import store_folder

#: Bytes are sampled this far apart, to notice damage that left the file's date unchanged.
_STRIDE = 250_000
_SAMPLED_BYTES = 64


def is_whole(path: Path, checksum: str, monitor: Monitor) -> bool:
    mark = _mark(path, checksum)  # before hashing, so that a change made meanwhile is noticed next time
    if mark.exists():
        return True
    if whole := files.checksum(path, monitor) == checksum:
        _set(mark)
    return whole


def note_whole(path: Path, checksum: str) -> None:
    """For a file that was hashed as it was written."""
    _set(_mark(path, checksum))


def _mark(path: Path, checksum: str) -> Path:
    status = path.stat()
    looks = hashlib.sha256(f"{checksum} {status.st_size} {status.st_mtime_ns} {status.st_ino}".encode())
    with path.open("rb", buffering=0) as file:
        for offset in range(0, status.st_size, _STRIDE):
            file.seek(offset)
            looks.update(file.read(_SAMPLED_BYTES))
    return store_folder() / ".checked" / looks.hexdigest()[:32]


def _set(mark: Path) -> None:
    with suppress(OSError):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
