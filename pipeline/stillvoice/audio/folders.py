"""Finding the recordings in a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from stillvoice.audio.suffixes import MEDIA_SUFFIXES


def recordings_in(folder: Path) -> Iterator[Path]:
    """Subfolders included, hidden files left out, "part 2" before "part 10"."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted((name for name in folders if not name.startswith(".")), key=_natural)
        for name in sorted(names, key=_natural):
            path = Path(parent, name)
            if not name.startswith(".") and path.suffix.lower() in MEDIA_SUFFIXES:
                yield path


def _natural(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold())
