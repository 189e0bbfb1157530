"""A note of where a job's exports went, so that a job that is killed and run again saves them once."""

import hashlib
import json
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

import msgspec

from stillvoice.exports.saving import write_all
from stillvoice_models.base.errors import refuse_newer_version
from stillvoice_models.base.storage import home, remove_older, write_file

FORMAT_VERSION = 1
_KEPT_SECONDS = 30 * 24 * 3600


class _Note(msgspec.Struct):
    format_version: int
    #: The SHA-256 of each file, by its path.
    files: dict[str, str]
    #: False while the files are being put in place.
    saved: bool


class Receipt:
    """It holds no text. Saving goes on without it if Stillvoice's folder can't be written."""

    def __init__(self, *job: object) -> None:
        """`job` is all that decides what is saved and where."""
        self.path = _folder() / f"{_digest(ascii(job).encode())[:32]}.json"

    def saved(self, *, unchanged: bool = False) -> list[Path]:
        """The files of an earlier attempt, if it saved them all and they are still there."""
        note = self._read()
        files = {Path(name): digest for name, digest in note.files.items()} if note else {}
        # If it was killed before it could say so, only their content tells.
        unchanged = unchanged or not (note and note.saved)
        with suppress(OSError):
            if all(_holds(path, digest) if unchanged else path.is_file() for path, digest in files.items()):
                return list(files)
        return []

    def save(
        self,
        contents: dict[str, bytes],
        folder: Path,
        stem: str,
        *,
        overwrite: bool = False,
        keep: Container[Path] = (),
    ) -> list[Path]:
        """As `write_all`, in place of what an earlier attempt left half done."""
        self._take_back()

        def note(paths: list[Path], saved: bool = False) -> None:
            names = (str(path.absolute()) for path in paths)
            files = dict(zip(names, map(_digest, contents.values()), strict=True))
            with suppress(OSError):
                write_file(
                    self.path, json.dumps(msgspec.to_builtins(_Note(FORMAT_VERSION, files, saved))).encode()
                )

        paths = write_all(contents, folder, stem, overwrite, keep, note)
        note(paths, saved=True)
        return paths

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def _read(self) -> _Note | None:
        with suppress(OSError, ValueError):
            note = msgspec.convert(json.loads(self.path.read_bytes()), _Note)
            refuse_newer_version("a newer receipt", note.format_version, FORMAT_VERSION, ValueError)
            return note
        return None

    def _take_back(self) -> None:
        """Remove only what is known to be the earlier attempt's: its very bytes, or its empty claim."""
        note = self._read()
        for name, digest in note.files.items() if note else ():
            with suppress(OSError):
                if _holds(path := Path(name), digest) or not path.stat().st_size:
                    path.unlink()


def drop_abandoned() -> None:
    remove_older(_folder(), "*", _KEPT_SECONDS)


def _folder() -> Path:
    return home() / "receipts"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _holds(path: Path, digest: str) -> bool:
    return _digest(path.read_bytes()) == digest
