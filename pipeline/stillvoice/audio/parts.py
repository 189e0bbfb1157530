"""The list of a recording that lies in several files. The list's path stands for the whole recording.

Only a list in the data folder counts, so a file from elsewhere can't make the program open others.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Annotated

import msgspec

from stillvoice.errors import FileError, attempting
from stillvoice_models.base.errors import refuse_newer_version, saved_by_newer
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import home, write_file

VERSION = 1
MAX_PARTS = 500
_SUFFIX = ".parts"
#: Leaves room for the rest of the name, at four bytes a character.
_MAX_STEM = 55
_Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e9)]


class Part(msgspec.Struct, frozen=True):
    file: str
    #: Where it lies on the whole recording's clock.
    start: _Seconds
    end: _Seconds
    #: The file's size and time when it was measured.
    stamp: tuple[int, int]

    @property
    def path(self) -> Path:
        return Path(self.file)


class _List(msgspec.Struct):
    version: int
    parts: Annotated[list[Part], msgspec.Meta(min_length=1, max_length=MAX_PARTS)]


def lists_folder() -> Path:
    return home() / "joined"


def is_joined(recording: Path) -> bool:
    if recording.suffix != _SUFFIX:
        return False
    with suppress(OSError, ValueError):
        return recording.parent.parent.samefile(lists_folder())
    return False


def name_in_messages(recording: Path) -> str:
    """Nobody knows a joined recording by the path of its list."""
    return recording.stem if is_joined(recording) else str(recording)


def save_parts(parts: Sequence[Part]) -> Path:
    """The same parts get the same path, so an interrupted job finds its journal again."""
    content = json.dumps(msgspec.to_builtins(_List(VERSION, list(parts))), indent=1).encode()
    folder = lists_folder() / hashlib.sha256(content).hexdigest()[:16]
    path = folder / f"{parts[0].path.stem[:_MAX_STEM]} (joined){_SUFFIX}"
    with attempting(phrase("Can't write to {folder}.", folder=folder)):
        if not path.is_file() or path.read_bytes() != content:
            write_file(path, content)
    return path


def parts_of(recording: Path) -> list[Part]:
    """Empty for a recording in one file."""
    if not is_joined(recording):
        return []
    try:
        stored = json.loads(recording.read_bytes())
        refuse_newer_version(saved_by_newer(recording), stored["version"], VERSION, FileError)
        return msgspec.convert(stored, _List).parts
    except (OSError, ValueError, TypeError, KeyError, RecursionError, msgspec.ValidationError) as error:
        raise FileError(
            phrase(
                "The list of parts {file} is missing or damaged; join the files again, or relink to them.",
                file=recording,
            )
        ) from error


def same_list_here(recording: PurePath) -> Path | None:
    """Where a list lies after the data folder was copied or moved."""
    return lists_folder().joinpath(*recording.parts[-2:]) if recording.suffix == _SUFFIX else None


def files_of(recording: Path) -> list[Path]:
    """Those that hold its sound, as far as they are known."""
    with suppress(FileError):
        return [part.path for part in parts_of(recording)] or [recording]
    return [recording]


def first_file(recording: Path) -> Path:
    """The file that says where the recording lies, when it was made and what picture it has."""
    return files_of(recording)[0]


def missing_file(recording: Path) -> Path | None:
    files = [recording, *(part.path for part in parts_of(recording))]
    return next((file for file in files if not os.path.isfile(file)), None)  # noqa: PTH113 (never raises)
