"""What OpenVINO GenAI compiled for an accelerator. OpenVINO fills this folder, and never empties it."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.storage import home
from stillvoice_models.devices import cache


def folder() -> Path:
    return home() / "compiled-genai"


def entries() -> dict[Path, os.stat_result]:
    """The least recently used first, or the oldest where the system doesn't note reading."""
    found = {}
    for path in folder().rglob("*"):
        with suppress(OSError):
            if stat.S_ISREG((state := path.lstat()).st_mode):
                found[path] = state
    return dict(sorted(found.items(), key=lambda entry: max(entry[1].st_atime_ns, entry[1].st_mtime_ns)))


def trim() -> None:
    """Hold it to the bounds of our own cache."""
    with suppress(OSError):
        found = entries()
        room = sum(state.st_size for state in found.values()) + shutil.disk_usage(folder()).free
        for path in cache.beyond(min(cache.MOST_BYTES, room - cache.SPARE_DISK_BYTES), found):
            with suppress(OSError):
                _remove(path)


def clear() -> None:
    for path in entries():
        with suppress(FileNotFoundError):
            _remove(path)


def _remove(path: Path) -> None:
    # Windows deletes no file that is read-only, as OpenVINO may leave them.
    path.chmod(stat.S_IREAD | stat.S_IWRITE)
    path.unlink()
