"""Opening the library's file, its schema, and SQLite's failures put into words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from stillvoice.errors import StillvoiceError, attempting
from stillvoice_models.base.errors import refuse_newer_version
from stillvoice_models.base.storage import home, replace_file

VERSION = 1
APPLICATION_ID = int.from_bytes(b"StVo")
BUSY_SECONDS = 10.0

_SCHEMA = (
    # AUTOINCREMENT, so that a late result for a deleted transcript can't land in a new one.
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, media BLOB, duration REAL NOT NULL,
        language TEXT, created REAL NOT NULL, revision INTEGER NOT NULL, edited INTEGER NOT NULL,
        shard INTEGER NOT NULL, details TEXT NOT NULL)""",
    """CREATE TABLE segments (
        id INTEGER PRIMARY KEY, entry INTEGER NOT NULL, position INTEGER NOT NULL, body TEXT NOT NULL)""",
    "CREATE INDEX segment_order ON segments (entry, position)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)


class DamagedLibrary(StillvoiceError):
    """The library's file is not, or is no longer, a sound library."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"The transcript library {path} is damaged; restore it from a backup, "
            "or set it aside to start a new one."
        )


def default_path() -> Path:
    return home() / "library.sqlite"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with the file into a sentence for the user."""
    try:
        with attempting(f"use the transcript library {path}"):
            yield
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.Error as error:
        raise _explain(error, path) from error


def _explain(error: sqlite3.Error, path: Path) -> StillvoiceError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return StillvoiceError(f"The disk that holds {path} is full; free some space and try again.")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return StillvoiceError(f"Another program is using {path}; close it and try again.")
    # Our statements are fixed, so a missing table or a broken constraint also means damage.
    if code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_ERROR,
        sqlite3.SQLITE_CONSTRAINT,
    ):
        return DamagedLibrary(path)
    return StillvoiceError(
        f"Can't use the transcript library {path} ({error}); check the folder's permissions and free space."
    )


@contextmanager
def transaction(db: sqlite3.Connection, path: Path, *, write: bool) -> Iterator[None]:
    with explained(path), db:
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield


def connect(path: Path) -> sqlite3.Connection:
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            _prepare(db, path)
        except BaseException:
            db.close()
            raise
    return db


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    # Nothing is written until the file is known to be ours or empty.
    with transaction(db, path, write=False):
        empty = _is_empty(db)
        (owner,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
    if not empty and owner != APPLICATION_ID:
        raise DamagedLibrary(path)
    refuse_newer_version(f"The library {path}", version, VERSION, StillvoiceError)
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA temp_store = MEMORY")  # sorting must not spill text into temporary files
    if empty:
        db.execute("PRAGMA auto_vacuum = FULL")
        db.execute("PRAGMA journal_mode = WAL")
        with transaction(db, path, write=True):
            if _is_empty(db):
                for statement in _SCHEMA:
                    db.execute(statement)


def _is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def set_aside(path: Path | None = None) -> Path:
    """Rename a library, with its log of recent changes, so that a new one can start. Close it first."""
    path = Path(path or default_path())
    stamp = f"{path.stem}-damaged-{datetime.now():%Y-%m-%d}"
    names = (path.with_name(f"{stamp}{f'-{n}' if n > 1 else ''}{path.suffix}") for n in count(1))
    target = next(name for name in names if not name.exists())
    with explained(path):
        replace_file(path, target)
        for suffix in ("-wal", "-shm", "-journal"):
            if (companion := Path(f"{path}{suffix}")).exists():
                companion.rename(f"{target}{suffix}")
    return target
