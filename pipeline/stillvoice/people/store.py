"""The remembered people: a private folder with a JSON file for each.

A change writes the person's file under the next number and then overwrites the one before, so no old voice
print is left on the disk, and a crash leaves one of the two whole.
"""

import math
import re
import secrets
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock, Timeout

from stillvoice.erasing import erase_unfinished, erase_whole
from stillvoice.errors import FileError, OptionError, attempting
from stillvoice.transcript.speaker_names import is_numbered, name_key, tidy_name
from stillvoice_models.base.errors import refuse_newer_version
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import home, sync_folder, write_file
from stillvoice_models.speakers.model import EMBEDDING_WIDTH

FORMAT_VERSION = 1
MAX_PEOPLE = 1000
MAX_SAMPLES = 20
#: The speech that a sample needs, without its pauses. Ten seconds of a recording hold more.
LEAST_SECONDS = 5.0
#: Many times what `MAX_SAMPLES` take.
MAX_FILE_BYTES = 2**20
_FILE_NAME = re.compile(r"([0-9a-f]{16})-(\d{1,15})\.json")
_WAIT_SECONDS = 20
_NEWER = phrase("A remembered voice was saved by a newer Stillvoice; update Stillvoice to open it.")

#: A voice print of unit length, as little-endian 16-bit floats.
Packed = bytes
_LAYOUT = struct.Struct(f"<{EMBEDDING_WIDTH}e")


@dataclass(frozen=True)
class Sample:
    """What is kept of one recording of a person."""

    seconds: Annotated[float, msgspec.Meta(gt=0, lt=1e7)]
    #: At a telephone's bandwidth.
    narrow: Packed = field(repr=False)
    #: None if the recording had no more than that.
    wide: Packed | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for packed in (self.narrow, self.narrow if self.wide is None else self.wide):
            if len(packed) != _LAYOUT.size or not 0.9 < math.hypot(*_LAYOUT.unpack(packed)) < 1.1:
                raise ValueError("not a voice print")


@dataclass(frozen=True)
class Record:
    #: Random, and the same under any name.
    id: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{16}\Z")]
    name: str
    samples: Annotated[tuple[Sample, ...], msgspec.Meta(min_length=1, max_length=MAX_SAMPLES)]


class _Versioned(msgspec.Struct):
    format_version: int


def encode(record: Record) -> bytes:
    return msgspec.json.encode({"format_version": FORMAT_VERSION, **msgspec.to_builtins(record)})


def decode(content: bytes) -> Record | None:
    """None if it is damaged."""
    with suppress(ValueError, RecursionError):
        version = msgspec.json.decode(content, type=_Versioned).format_version
        refuse_newer_version(_NEWER, version, FORMAT_VERSION, FileError)
        record = msgspec.json.decode(content, type=Record)
        return replace(record, name=usable_name(record.name))
    return None


def usable_name(name: str) -> str:
    if not (tidy := tidy_name(name)):
        raise OptionError(phrase("A name can't be blank; type the person's name."))
    if is_numbered(tidy.capitalize()) or is_numbered(tidy.upper()):
        raise OptionError(
            phrase("“{name}” is what Stillvoice calls any unknown voice; give the person's name.", name=tidy)
        )
    return tidy


def new_id() -> str:
    return secrets.token_hex(8)


class Store:
    """It holds nothing open between calls. Use one instance per thread."""

    def __init__(self) -> None:
        self.folder = home() / "people"
        self._lock = FileLock(self.folder / ".lock", timeout=_WAIT_SECONDS)

    def records(self) -> list[Record]:
        """By name. Those that are damaged are left out."""
        found = filter(None, self._read().values())
        return sorted(found, key=lambda record: name_key(record.name))

    def damaged(self) -> int:
        return sum(record is None for record in self._read().values())

    def find(self, name: str) -> Record | None:
        key = name_key(name)
        return next((record for record in self.records() if name_key(record.name) == key), None)

    def get(self, name: str) -> Record:
        if record := self.find(name):
            return record
        raise OptionError(
            phrase(
                "Nobody called “{name}” is remembered; see the list of people.", name=tidy_name(name) or ""
            )
        )

    def put(self, record: Record) -> None:
        """Add it, or replace the one with its id."""
        with self.locked():
            files = self._files()
            if not (older := files.get(record.id, [])) and len(files) >= MAX_PEOPLE:
                raise OptionError(
                    phrase("{most} people are remembered already; forget somebody first.", most=MAX_PEOPLE)
                )
            number = _number(older[-1]) + 1 if older else 1
            write_file(self.folder / f"{record.id}-{number}.json", encode(record), private=True)
            sync_folder(self.folder)
            erase_whole(older)
            erase_unfinished(self.folder)

    def rename(self, old: str, new: str) -> Record:
        new = usable_name(new)
        with self.locked():
            record = self.get(old)
            if (other := self.find(new)) and other.id != record.id:
                raise OptionError(
                    phrase("“{name}” is remembered already; choose another name.", name=other.name)
                )
            self.put(record := replace(record, name=new))
        return record

    def erase(self, record: Record | None) -> None:
        """Damaged files go too, since there is no telling whose they are. None erases only those."""
        with self.locked():
            read = self._read()
            for key, paths in self._files().items():
                if read[key] is None or (record and key == record.id):
                    erase_whole(paths)
            erase_unfinished(self.folder)
            sync_folder(self.folder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Nobody else reads or changes the store meanwhile."""
        with attempting(phrase("Can't use the remembered voices in {folder}.", folder=self.folder)):
            self.folder.mkdir(0o700, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise FileError(
                    phrase("Another program is using the remembered voices; try again.")
                ) from None
            try:
                yield
            finally:
                self._lock.release()

    def _read(self) -> dict[str, Record | None]:
        if not self.folder.is_dir():
            return {}
        with self.locked():
            return {key: _record(key, paths[-1]) for key, paths in self._files().items()}

    def _files(self) -> dict[str, list[Path]]:
        """Each person's, oldest first."""
        files: dict[str, list[Path]] = {}
        for path in sorted((p for p in self.folder.iterdir() if _FILE_NAME.fullmatch(p.name)), key=_number):
            files.setdefault(path.name[:16], []).append(path)
        return files


def _number(path: Path) -> int:
    return int(path.stem[17:])


def _record(key: str, path: Path) -> Record | None:
    with path.open("rb") as file:
        record = decode(file.read(MAX_FILE_BYTES))
    return record if record and record.id == key else None
