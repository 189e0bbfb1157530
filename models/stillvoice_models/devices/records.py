"""Small JSON files about a device. Losing one costs only a new check or timing."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from stillvoice_models.base.errors import NewerFormat, refuse_newer_version, saved_by_newer
from stillvoice_models.base.storage import write_file

T = TypeVar("T")
_MOST_BYTES = 10_000


def read(path: Path, kind: type[T], version: int, if_newer: T | None = None) -> T | None:
    """None for a record that is missing or damaged."""
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_MOST_BYTES))
        refuse_newer_version(saved_by_newer(path), content["version"], version, NewerFormat)
        return msgspec.convert(content, kind)
    except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
        return if_newer if isinstance(error, NewerFormat) else None


def write(path: Path, record: object, version: int) -> None:
    # A full disk must not fail the job.
    with suppress(OSError):
        write_file(path, json.dumps({"version": version, **vars(record)}).encode() + b"\n")


def forget_all(folder: Path) -> None:
    for path in list(folder.glob("*.json")):
        path.unlink(missing_ok=True)
