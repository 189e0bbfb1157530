"""Where Stillvoice keeps things, and how it writes them safely."""

import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

_PRIVATE = 0o700


def home() -> Path:
    """The folder that holds everything the program stores. It is made, for its owner alone, if it can be."""
    chosen = os.environ.get("STILLVOICE_HOME")
    usual = platformdirs.user_data_path("stillvoice", appauthor=False)
    folder = Path(chosen).expanduser().absolute() if chosen else usual
    with suppress(OSError):
        folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        # A chosen folder that is in use may be shared on purpose, or hold more than our files.
        if os.name == "posix" and folder.stat().st_mode & 0o077 and not (chosen and any(folder.iterdir())):
            folder.chmod(_PRIVATE)
    return folder


def partial_in(folder: Path) -> Path:
    """A hidden name for a file that is not whole yet."""
    return folder / f".{secrets.token_hex(6)}.partial"


def remove_older(folder: Path, pattern: str, seconds: float) -> None:
    """Clear away what killed programs have left."""
    with suppress(OSError):
        for path in folder.glob(pattern):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > seconds:
                    path.unlink()


def remove_abandoned_partials(folder: Path) -> None:
    remove_older(folder, f".{'[0-9a-f]' * 12}.partial", 3600)


def sync_folder(folder: Path) -> None:
    """Make new names in it outlast a power cut. Windows and some file systems have no such call."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def atomic_write(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only once it is whole and on disk.

    A `private` one is for its owner alone, also in a folder that is shared.
    """
    mode = 0o600 if private else 0o666
    partial = partial_in(path.parent)
    try:
        with open(partial, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        replace_file(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, *parts: bytes | memoryview, private: bool = False) -> None:
    """Atomically, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path, private=private) as file:
        for part in parts:
            file.write(part)


def replace_file(source: Path, target: Path) -> None:
    """Rename a file over `target`, or a folder to a `target` that is free."""
    if sys.platform == "win32":
        # Windows refuses while a file is open, as in a virus scanner or another of our processes.
        for pause in (0.01, 0.05, 0.2, 0.6, 1):
            with suppress(PermissionError):
                source.replace(target)
                return
            time.sleep(pause)
    source.replace(target)
