"""Having SQLite read each leaf page of a damaged file as if it were a whole table.

SQLite reaches rows through a tree, so one bad page can hide thousands that are whole. A leaf is a valid
tree by itself. The library zeroes the pages that it frees, so no deleted row is found.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from stillvoice.library import schema
from stillvoice_models.base.closing import Closing

#: SQLite's default, which the library keeps. The header that states it may be gone.
PAGE_BYTES = 4096
#: By a leaf's first byte, a table that it fits and that table's rowid. The second is an index's leaf.
_LEAVES = {
    b"\x0d": (f"CREATE TABLE leaf ({', '.join(schema.COLUMNS)})", "rowid"),
    b"\x0a": ("CREATE TABLE leaf (a, b, c, PRIMARY KEY (a, b, c)) WITHOUT ROWID", "NULL"),
}
_MAX_ROWS = (PAGE_BYTES - 8) // 6


class Pages(Closing):
    def __init__(self, damaged: Path, copy: Path) -> None:
        """Works on a new file `copy`, whose first page, the header and list of tables, is replaced."""
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE TABLE leaf (a)")
            first = bytearray(db.serialize()[:PAGE_BYTES])
        first[28:32] = bytes(4)  # With no size in the header, SQLite takes the file's.
        with copy.open("wb") as file, Path(f"{copy}-wal").open("wb") as log:
            file.writelines(map(_with_possible_count, _read_pages(damaged)))
            log.writelines(_read_pages(Path(f"{damaged}-wal")))
        _write_first_page(copy, first)
        _apply_log(copy)
        self.version = max(_version(damaged), _version(copy))
        _write_first_page(copy, first)  # The log may have had the old one.
        #: The number of each leaf, with its first byte.
        self.leaves = {n: page[:1] for n, page in enumerate(_read_pages(copy), 1) if page[:1] in _LEAVES}
        self._db = sqlite3.connect(copy, isolation_level=None)
        self._db.executescript(
            "PRAGMA writable_schema = 1; PRAGMA journal_mode = OFF; PRAGMA synchronous = 0"
        )

    def close(self) -> None:
        self._db.close()

    def rows(self, number: int) -> Iterator[tuple[Any, ...]]:
        """Those of a leaf that can be read: the rowid, and then the values, padded with None."""
        table, rowid = _LEAVES[self.leaves[number]]
        self._db.execute("PRAGMA writable_schema = ON")
        self._db.execute("UPDATE sqlite_master SET rootpage = ?, sql = ?", (number, table))
        self._db.execute("PRAGMA writable_schema = RESET")
        with suppress(sqlite3.DatabaseError):
            for place in range(self._db.execute("SELECT count(*) FROM leaf").fetchone()[0]):
                with suppress(sqlite3.DatabaseError):
                    yield from self._db.execute(f"SELECT {rowid}, * FROM leaf LIMIT 1 OFFSET ?", (place,))


def _read_pages(path: Path) -> Iterator[bytes]:
    """Zeros stand for what is cut off, and for what a failing drive can't read."""
    with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
        for start in range(0, path.stat().st_size, PAGE_BYTES):
            page = b""
            with suppress(OSError):
                file.seek(start)
                page = file.read(PAGE_BYTES)
            yield page.ljust(PAGE_BYTES, b"\0")


def _with_possible_count(page: bytes) -> bytes:
    """SQLite rejects a whole leaf that claims more rows than can fit."""
    count = min(int.from_bytes(page[3:5]), _MAX_ROWS)
    return page[:3] + count.to_bytes(2) + page[5:] if page[:1] in _LEAVES else page


def _write_first_page(path: Path, page: bytearray) -> None:
    with path.open("r+b") as file:
        file.write(page)


def _apply_log(path: Path) -> None:
    """The file first gets the size that the log expects, as SQLite refuses one that is far too short."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA writable_schema = ON")  # ignores a damaged list of tables
        os.truncate(path, db.execute("PRAGMA page_count").fetchone()[0] * PAGE_BYTES)
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _version(path: Path) -> int:
    """0 if the header is gone, or holds a number that only damage could have put there."""
    header = next(_read_pages(path), b"")
    return header[63] if header.startswith(b"SQLite format 3\0") and header[60:63] == bytes(3) else 0
