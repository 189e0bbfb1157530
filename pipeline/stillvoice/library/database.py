"""Opening the library's file, and SQLite's failures put into words."""

import glob
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path, PurePath
from urllib.parse import quote

from stillvoice.editing.listing import quoted
from stillvoice.errors import StillvoiceError, attempting
from stillvoice.library import schema
from stillvoice.library.backup import Backup
from stillvoice_models.base.errors import refuse_newer_version
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.storage import home, partial_in, replace_file, sync_folder

BUSY_SECONDS = 10.0
_COMPANIONS = ("-wal", "-shm", "-journal")
_reserved: set[Path] = set()


class DamagedLibrary(StillvoiceError):
    """The library's file is not, or is no longer, a sound library."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            phrase(
                "The transcript library {file} is damaged; repair it to get back all that can be read.",
                file=path,
            )
        )


class DamagedEntries(DamagedLibrary):
    """Work on many transcripts has been done for all but these."""

    def __init__(self, titles: list[str], done: int, outcome: str) -> None:
        """`outcome` is a sentence that says what happened to the others."""
        self.titles, self.done = titles, done
        left_out = phrase("Left out as damaged: {titles}.", titles=quoted(titles, len(titles)))
        remedy = phrase("Repair the library to get back all that can be read.")
        StillvoiceError.__init__(self, sentences(left_out, outcome, remedy))


class UnwritableLibrary(StillvoiceError):
    """Its disk is full, write-protected or failing."""


def default_path() -> Path:
    return home() / "library.sqlite"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with the file into a sentence for the user."""
    try:
        with attempting(phrase("Can't use the transcript library {file}.", file=path)):
            yield
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.Error as error:
        raise _explain(error, path) from error


def _explain(error: sqlite3.Error, path: Path) -> StillvoiceError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return UnwritableLibrary(
            phrase("The disk that holds {file} is full; free some space and try again.", file=path)
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return StillvoiceError(phrase("Another program is using {file}; close it and try again.", file=path))
    # Our statements are fixed, so a missing table or a broken constraint also means damage.
    if code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_ERROR,
        sqlite3.SQLITE_CONSTRAINT,
    ):
        return DamagedLibrary(path)
    return UnwritableLibrary(
        phrase(
            "Can't use the transcript library {file} ({reason}); "
            "check the folder's permissions and free space.",
            file=path,
            reason=error,
        )
    )


class Database:
    """Connects when it is first used, and again after `close`. A transaction may be nested in another."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path, self._read_only = path, read_only
        self._lasting: sqlite3.Connection | None = None
        self._active: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._lasting:
            self._lasting.close()
        self._lasting = None

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        if self._active:
            with explained(self.path):
                yield self._active
            return
        with self._connection(write) as db, explained(self.path), db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            self._active, changes = db, db.total_changes
            try:
                yield db
                if not write and db.total_changes == changes:
                    db.rollback()  # SQLite refuses to commit once a read has met a damaged page.
            finally:
                self._active = None

    def empty_log(self) -> bool:
        """False if another program's reading keeps earlier text in the write-ahead log."""
        with self._connection(write=True) as db, explained(self.path):
            return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    @contextmanager
    def _connection(self, write: bool) -> Iterator[sqlite3.Connection]:
        try:
            self._lasting = self._lasting or (_connect_read_only if self._read_only else _connect)(self.path)
        except UnwritableLibrary:
            if write or self._read_only or not (passing := _connect_without_writing(self.path)):
                raise
            with closing(passing):
                yield passing
        else:
            yield self._lasting


@contextmanager
def reserved(path: Path) -> Iterator[None]:
    """Keep this program's threads from opening a file that a repair is about to replace."""
    _reserved.add(path)
    try:
        yield
    finally:
        _reserved.discard(path)


def _connect(path: Path) -> sqlite3.Connection:
    if path in _reserved:
        raise StillvoiceError(phrase("The library is being repaired; try again in a moment."))
    with explained(path):
        if repaired_path(path).exists():
            put_repaired_in_place(path)
        if not path.exists() and not has_remains(path):
            create(path)
        # SQLite would take an empty file for a new library, and delete the log beside it.
        if not path.exists() or not path.stat().st_size:
            raise DamagedLibrary(path)
        db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            _check(db, path)
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA synchronous = FULL")
            if not schema.is_current(db):
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    schema.migrate(db)
        except BaseException:
            db.close()
            raise
    return db


def _connect_without_writing(path: Path) -> sqlite3.Connection | None:
    """For a full or read-only disk. An exclusive lock, or ignoring the log, needs no -shm file."""
    for how in ("mode=rw", "immutable=1"):
        with suppress(sqlite3.Error):
            return _connect_unmigrated(path, how)
    return None


def _connect_read_only(path: Path) -> sqlite3.Connection:
    """To another data folder's library, which is neither changed nor copied."""
    log = Path(f"{path}-wal")
    with explained(path):
        if not (log.exists() and log.stat().st_size):
            return _connect_unmigrated(path, "immutable=1")
        with suppress(sqlite3.OperationalError):
            return _connect_unmigrated(path, "mode=ro", locking="NORMAL")
        # In a write-protected folder the log's index must stay in memory, which takes a VFS without locks.
        return _connect_unmigrated(path, f"mode=ro&vfs={'win32' if sys.platform == 'win32' else 'unix'}-none")


def _connect_unmigrated(path: Path, how: str, locking: str = "EXCLUSIVE") -> sqlite3.Connection:
    db = sqlite3.connect(uri(path.absolute(), how), uri=True, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        db.execute(f"PRAGMA locking_mode = {locking}")
        _check(db, path)
        schema.read_as_migrated(db)
    except BaseException:
        db.close()
        raise
    return db


def uri(path: PurePath, parameters: str) -> str:
    """Slashes are escaped too. `Path.as_uri` makes a share's server the URI's host, which SQLite rejects."""
    return f"file:{quote(os.fsencode(path), safe='')}?{parameters}"


def _check(db: sqlite3.Connection, path: Path) -> None:
    """Nothing is written until the file is known to be ours."""
    db.execute("PRAGMA temp_store = MEMORY")  # sorting must not spill text into temporary files
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise DamagedLibrary(path)
    refuse_newer(path, schema.version(db))


def refuse_newer(path: Path, version: int) -> None:
    refusal = phrase(
        "The library {file} was saved by a newer Stillvoice; update Stillvoice to open it.", file=path
    )
    refuse_newer_version(refusal, version, schema.VERSION, StillvoiceError)


def has_remains(path: Path) -> bool:
    """Whether a log or a backup shows that a library was at this path."""
    return os.path.lexists(f"{path}-wal") or bool(Backup(path).held())


def create(path: Path) -> None:
    """Atomically, so an empty file always means damage. A library that another process made is kept."""
    path.parent.mkdir(parents=True, exist_ok=True)
    new = partial_in(path.parent)
    try:
        new.touch(0o600)
        with closing(sqlite3.connect(new, isolation_level=None)) as db:
            db.execute("PRAGMA auto_vacuum = FULL")
            with db:
                db.execute("BEGIN")
                schema.create(db)
            db.execute("PRAGMA journal_mode = WAL")
        try:
            path.hardlink_to(new)
        except (OSError, NotImplementedError):
            if not path.exists():  # a drive without hard links
                replace_file(new, path)
    finally:
        new.unlink(missing_ok=True)
    sync_folder(path.parent)


def repairing_path(path: Path) -> Path:
    """The folder in which a repair builds the new library."""
    return Path(f"{path}.repairing")


def damaged_files(path: Path) -> list[Path]:
    """The damaged libraries that repairs have set aside, with their logs."""
    dated = f"{glob.escape(path.stem)}-damaged-????-??-??"
    names = (f"{dated}{number}{path.suffix}" for number in ("", "-[0-9]", "-[0-9][0-9]"))
    return [file for name in names for end in ("", *_COMPANIONS) for file in path.parent.glob(name + end)]


def repaired_path(path: Path) -> Path:
    """Where a finished repair waits until it replaces the library at `path`."""
    return Path(f"{path}.repaired")


def put_repaired_in_place(path: Path) -> Path | None:
    """Returns where the damaged file is kept. If this is killed, the next connection finishes it."""
    stamp = f"{path.stem}-damaged-{datetime.now():%Y-%m-%d}"
    names = (path.with_name(f"{stamp}{f'-{n}' if n > 1 else ''}{path.suffix}") for n in count(1))
    kept = next(name for name in names if not name.exists())
    for suffix in (*_COMPANIONS, ""):
        with suppress(FileNotFoundError):
            replace_file(Path(f"{path}{suffix}"), Path(f"{kept}{suffix}"))
    replace_file(repaired_path(path), path)
    sync_folder(path.parent)
    return kept if kept.exists() else None
