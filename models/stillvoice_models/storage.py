"""Where Stillvoice keeps things, and how it writes them safely."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs


def home() -> Path:
    """The folder that holds everything the program stores. It may not exist yet."""
    if chosen := os.environ.get("STILLVOICE_HOME"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("stillvoice", appauthor=False)


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only once it is whole and on disk."""
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
