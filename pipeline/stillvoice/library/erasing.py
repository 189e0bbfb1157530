"""Overwriting a file before it is removed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_BLOCK_BYTES = 2**20


def erase_files(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(OSError):
            # A link shares its bytes with a file that the user made, as some backup programs do.
            if not path.is_symlink() and (status := path.stat()).st_nlink == 1:
                with path.open("r+b") as file:
                    for start in range(0, status.st_size, _BLOCK_BYTES):
                        file.write(bytes(min(_BLOCK_BYTES, status.st_size - start)))
                    file.flush()
                    os.fsync(file.fileno())
        path.unlink(missing_ok=True)
