"""Which recording each saved result was made from, since most formats have no place to say so."""

import hashlib
import os
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from stillvoice_models.base.storage import home

FORMAT_VERSION = 1
#: Every value is a digest, so the table holds no text and no name.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS results (name, content, place, recording, UNIQUE(name, content, place, recording));
CREATE INDEX IF NOT EXISTS by_place ON results (place);
CREATE INDEX IF NOT EXISTS by_recording ON results (recording, name);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_SAMPLES, _SAMPLE_BYTES = 32, 32_768


def note_origin(source: Path, results: Iterable[Path]) -> None:
    if not (recording := recording_of(source)):
        return
    rows = [(_name(path), _content(path), _place(path), recording) for path in results]
    with suppress(sqlite3.Error, OSError), _database() as database:
        database.executemany("REPLACE INTO results VALUES (?, ?, ?, ?)", rows)


def recording_of(source: Path) -> str:
    """The same wherever the file is moved. A result stands for its own recording, and a pipe for none."""
    return min(origins_of(source), default=None) or _content(source)


def origins_of(result: Path) -> set[str]:
    """Of a file that was moved or corrected, but not both. Several recordings can give the same bytes."""
    name, content, place = _name(result), _content(result), _place(result)
    latest = "ORDER BY rowid DESC LIMIT 1"
    return (
        _recordings(f"name = ? AND content = ? AND place = ? {latest}", name, content, place)
        or _recordings("name = ? AND content = ?", name, content)
        or _recordings(f"place = ? {latest}", place)
    )


def had_name(recording: str, result: Path) -> bool:
    """Whether a result of this recording was ever saved under that name, in any folder."""
    return bool(_recordings("recording = ? AND name = ?", recording, _name(result)))


def _recordings(condition: str, *values: str) -> set[str]:
    with suppress(sqlite3.Error, OSError), _database() as database:
        return {
            row[0] for row in database.execute(f"SELECT recording FROM results WHERE {condition}", values)
        }
    return set()


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """Saving goes on without it. One that is damaged starts afresh, and one that is newer is left alone."""
    path = home() / "origins.sqlite"
    try:
        with closing(sqlite3.connect(path)) as database, database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise sqlite3.NotSupportedError
            if not version:
                database.executescript(_SCHEMA)
            yield database
    except sqlite3.DatabaseError as error:
        if type(error) is sqlite3.DatabaseError:
            path.unlink()
        raise


def _content(path: Path) -> str:
    """All of a file up to 1 MB, and of a larger one its size and samples from end to end."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                size = file.seek(0, os.SEEK_END)
                digest = hashlib.sha256(b"%d" % size)
                for sample in range(_SAMPLES):
                    file.seek(max(0, size - _SAMPLE_BYTES) * sample // (_SAMPLES - 1))
                    digest.update(file.read(_SAMPLE_BYTES))
            return digest.hexdigest()[:24]
    return ""


def _name(path: Path) -> str:
    return _digest(path.name.casefold())


def _place(path: Path) -> str:
    return _digest(os.path.normcase(os.path.realpath(path)))


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(unicodedata.normalize("NFC", text)).encode()).hexdigest()[:24]
