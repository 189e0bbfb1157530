"""Finding the recordings in a folder."""

import os
import re
from collections.abc import Iterable, Iterator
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


def in_natural_order(files: Iterable[Path]) -> list[Path]:
    return sorted(files, key=lambda file: [_natural(name) for name in file.parts])


def _natural(name: str) -> tuple[str, str]:
    """The suffix counts last, so that "talk.wav" comes before "talk 2.wav"."""
    padded = re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold())
    stem, dot, suffix = padded.rpartition(".")
    return (stem, suffix) if dot else (padded, "")
