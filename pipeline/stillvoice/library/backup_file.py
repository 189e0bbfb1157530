"""A backup to take away: one ZIP file with a snapshot of each transcript, as in the rolling backup."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

import msgspec

from stillvoice.errors import FileError, attempting
from stillvoice.exports.saving import name_is_taken
from stillvoice.library import database, records, replacements, schema
from stillvoice.library.entries import FORMER, Library
from stillvoice.library.entry import Entry
from stillvoice.library.snapshots import Snapshot, from_text
from stillvoice.people import store
from stillvoice_models.base.errors import refuse_newer_version, saved_by_newer
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import atomic_write, remove_abandoned_partials, sync_folder

SUFFIX = ".zip"
#: Several hundred hours of one transcript.
MAX_SNAPSHOT_BYTES = 256 * 2**20
_CONTENTS = "stillvoice-library.json"
_PEOPLE = "people/"
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, *records.UNREADABLE)

#: A transcript's title, and what reads it. That gives None if it is damaged.
Item = tuple[str, Callable[[], Snapshot | None]]


class _Listed(msgspec.Struct):
    id: int
    title: str


def write(library: Library, path: Path, *, overwrite: bool = False, voices: bool = False) -> int:
    """The library as it is at one moment, whatever is saved meanwhile. Returns the number of transcripts.

    Raises `DamagedEntries` after writing all the others. With `voices` it also holds the remembered people.
    """
    people = store.Store().records() if voices else []
    failure = phrase("Can't write the backup {file}.", file=path)
    with attempting(failure):
        if path.is_dir():
            raise FileError(
                phrase(
                    "{file} is a folder; give a name for the file, such as {example}.",
                    file=path,
                    example=f"library{SUFFIX}",
                )
            )
        if _is_part_of(library, path):
            raise FileError(
                phrase("{file} is the library itself; choose another name for the backup.", file=path)
            )
        if os.path.lexists(path) and not overwrite:
            raise name_is_taken(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        remove_abandoned_partials(path.parent)
        with (
            atomic_write(path, private=voices) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
            library.reading(),
        ):
            entries, damaged = list[Entry](), list[str]()
            for entry_id, title in library.titles().items():
                try:
                    snapshot = library.snapshot(entry_id)
                except database.DamagedLibrary:
                    damaged.append(title)
                    continue
                entries.append(snapshot.entry())
                _drop_replaced_names(snapshot)
                # Without this, the library's transaction would report a full disk as its own error.
                with attempting(failure):
                    archive.writestr(f"{entry_id}.jsonl", snapshot.to_text())
            listed = [{"id": entry.id, "title": entry.title} for entry in _originals_first(entries)]
            with attempting(failure):
                for record in people:
                    archive.writestr(f"{_PEOPLE}{record.id}.json", store.encode(record))
                archive.writestr(_CONTENTS, json.dumps({"version": schema.VERSION, "entries": listed}))
        sync_folder(path.parent)
    if damaged:
        outcome = phrase("Transcripts backed up to {file}: {number}.", file=path, number=len(entries))
        raise database.DamagedEntries(damaged, len(entries), outcome)
    return len(entries)


def _drop_replaced_names(snapshot: Snapshot) -> None:
    """A backup may be handed on, and the undo steps and the former text still hold them."""
    for name in [name for name in snapshot.attachments if name.startswith(replacements.PREFIX)]:
        del snapshot.attachments[name]
    if snapshot.details().pseudonymised and snapshot.attachments.pop(FORMER, ""):
        facts = json.loads(snapshot.row.facts)
        facts.pop("replaced", None)
        snapshot.row.facts = records.dump(facts)


@contextmanager
def opened(path: Path, into: Library) -> Iterator[list[Item]]:
    """A backup, or the library of another data folder. Originals come before their translations."""
    with attempting(phrase("Can't read {file}.", file=path)):
        inner = path / database.default_path().name
        path = inner if inner.is_file() else path
        # Closing one of its files would also cancel the locks that this process holds on it.
        if _is_part_of(into, path):
            raise FileError(
                phrase("{file} is the library itself; choose a backup, or another data folder.", file=path)
            )
        with path.open("rb") as file:
            is_database = file.read(16) == b"SQLite format 3\0"
        with (_library_items if is_database else _zipped_items)(path) as items:
            yield items


def people_in(path: Path) -> list[store.Record | None]:
    """Of a file that `opened` takes. None stands for one that is damaged. Only a backup has any."""

    def record(name: str) -> store.Record | None:
        with suppress(OSError, *_DAMAGED), archive.open(name) as member:
            return store.decode(member.read(store.MAX_FILE_BYTES))
        return None

    if not zipfile.is_zipfile(path):
        return []
    with attempting(phrase("Can't read {file}.", file=path)), zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.startswith(_PEOPLE) and name.endswith(".json")]
        return list(map(record, names[: store.MAX_PEOPLE]))


@contextmanager
def _zipped_items(path: Path) -> Iterator[list[Item]]:
    def text(name: str) -> str:
        with archive.open(name) as member:
            if len(content := member.read(MAX_SNAPSHOT_BYTES + 1)) > MAX_SNAPSHOT_BYTES:
                raise ValueError("larger than any transcript")
        return content.decode()

    def snapshot(entry_id: int) -> Snapshot:
        return from_text(text(f"{entry_id}.jsonl"))

    with ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(path))
            contents = json.loads(text(_CONTENTS))
            version = msgspec.convert(contents["version"], int)
            refuse_newer_version(saved_by_newer(path), version, schema.VERSION, FileError)
            listed = msgspec.convert(contents["entries"], list[_Listed])
        except _DAMAGED as error:
            raise _no_backup(path) from error
        yield [(one.title, partial(_if_whole, snapshot, one.id)) for one in listed]


@contextmanager
def _library_items(path: Path) -> Iterator[list[Item]]:
    with Library(path, lazy=True, read_only=True) as other, ExitStack() as stack:
        try:
            stack.enter_context(other.reading())
            titles = other.titles()
        except database.DamagedLibrary:
            raise _no_backup(path) from None
        translations = set()
        for entry_id in titles:
            with suppress(database.DamagedLibrary):
                translations |= {entry_id} if other.entry(entry_id).translation_of else set()
        in_order = sorted(titles, key=translations.__contains__)
        yield [(titles[entry_id], partial(_if_whole, other.snapshot, entry_id)) for entry_id in in_order]


def _is_part_of(library: Library, path: Path) -> bool:
    files = (Path(f"{library.path.resolve()}{ending}") for ending in ("", "-wal", "-shm"))
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def _no_backup(path: Path) -> FileError:
    return FileError(
        phrase("{file} is not a whole backup of a Stillvoice library; choose another file.", file=path)
    )


def _if_whole(read: Callable[[int], Snapshot], entry_id: int) -> Snapshot | None:
    with suppress(database.DamagedLibrary, OSError, *_DAMAGED):
        snapshot = read(entry_id)
        snapshot.transcript()
        msgspec.convert(asdict(snapshot.entry()) | {"media": None}, Entry)  # checks the facts' types
        return snapshot
    return None


def _originals_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.translation_of is not None, entry.id))
