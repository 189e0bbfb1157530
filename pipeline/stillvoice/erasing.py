"""Overwriting a file before it is removed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.storage import partial_in, replace_file

_BLOCK_BYTES = 2**20


def erase_files(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(OSError):
            _overwrite(path, 0)
        path.unlink(missing_ok=True)


def erase_whole(paths: Iterable[Path]) -> None:
    """Each is renamed first, so that a crash can't leave a half-overwritten file under its name."""
    for path in list(paths):
        with suppress(FileNotFoundError):
            replace_file(path, hidden := partial_in(path.parent))
            erase_files([hidden])


def erase_unfinished(folder: Path) -> None:
    """What a program left that was killed while it wrote or erased a file."""
    erase_files(folder.glob(".*.partial"))


def erase_after(path: Path, length: int) -> None:
    """Keep only the first `length` bytes."""
    if path.stat().st_size > length:
        _overwrite(path, length)
        os.truncate(path, length)


def _overwrite(path: Path, first: int) -> None:
    # A link shares its bytes with a file that the user made, as some backup programs do.
    if not path.is_symlink() and (status := path.stat()).st_nlink == 1:
        with path.open("r+b") as file:
            file.seek(first)
            for start in range(first, status.st_size, _BLOCK_BYTES):
                file.write(bytes(min(_BLOCK_BYTES, status.st_size - start)))
            file.flush()
            os.fsync(file.fileno())
