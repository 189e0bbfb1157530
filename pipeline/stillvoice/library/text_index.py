"""The full-text index of what was said.

It is split into *shards*: small FTS5 tables, each for a few transcripts. FTS5 keeps deleted words until it is
rebuilt, and rebuilding one small table is quick however large the library grows. A search also stops at
the newest tables once it has enough hits.

A segment's row holds its terms and then a *seam*: one token made of its last term and the two that
follow. That is how a phrase is found where it runs on into the next segment.
"""

import sqlite3
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice

from stillvoice.library.terms import terms

SHARD_SEGMENTS = 8000
SHARD_ENTRIES = 250
#: No term holds this, but FTS5's ASCII tokenizer takes it for a letter.
_SEAM = "·"
#: How many following terms a seam holds. With one, common pairs such as "of the" match too many rows.
SEAM_REACH = 2

#: A segment's id and its terms.
Row = tuple[int, list[str]]


def table_of(shard: int) -> str:
    return f"search_{int(shard)}"


def seam(last: str, following: Sequence[str]) -> str:
    return _SEAM.join(["", last, *following[:SEAM_REACH]])


def own_terms(stored: str) -> list[str]:
    return stored.partition(_SEAM)[0].split()


def shards(db: sqlite3.Connection) -> list[int]:
    """Newest first."""
    return [shard for (shard,) in db.execute("SELECT DISTINCT shard FROM entries ORDER BY shard DESC")]


def shard_with_room(db: sqlite3.Connection, needed: int) -> int:
    """Shard numbers grow with the ids, so only the newest entries are read."""
    with closing(db.execute("SELECT shard, segment_count FROM entries ORDER BY id DESC")) as rows:
        shard, newest = next(groupby(rows, lambda row: row[0]), (1, iter(())))
        sizes = [size for _, size in islice(newest, SHARD_ENTRIES)]
    if len(sizes) == SHARD_ENTRIES or (any(sizes) and sum(sizes) + needed > SHARD_SEGMENTS):
        _optimize(db, shard)
        shard += 1
    _create(db, shard)
    return int(shard)


def add(
    db: sqlite3.Connection, shard: int, entry_id: int, position: int, texts: Iterable[tuple[int, str]]
) -> None:
    """Index the segments, if any, that now follow `position`, and mend the seams before them."""
    rows = [(row, terms(text)) for row, text in texts]
    with closing(neighbours(db, shard, entry_id, position, later=False)) as earlier:
        previous = list(islice(earlier, SEAM_REACH))[::-1]
    with closing(neighbours(db, shard, entry_id, position, later=True)) as later:
        following = [term for _, own in islice(later, SEAM_REACH) for term in own]
    forget(db, shard, sorted(row for row, _ in previous))
    _insert(db, shard, _seamed(previous + rows, following))


def neighbours(
    db: sqlite3.Connection, shard: int, entry_id: int, position: int, *, later: bool
) -> Generator[Row]:
    """The segments that have terms, nearest first: those after a position, or those up to it."""
    side = "> ? ORDER BY position" if later else "<= ? ORDER BY position DESC"
    query = (
        f"SELECT id, terms FROM segments CROSS JOIN {table_of(shard)} AS found ON found.rowid = id "
        f"WHERE entry = ? AND terms != '' AND position {side}"
    )
    with closing(db.execute(query, (entry_id, position))) as rows:
        for row, stored in rows:
            yield row, own_terms(stored)


def forget(db: sqlite3.Connection, shard: int, rows: Iterable[int]) -> None:
    query = f"DELETE FROM {table_of(shard)} WHERE rowid = ?"
    db.executemany(query, ((row,) for row in rows))


def purge(db: sqlite3.Connection, shard: int) -> None:
    """Remove every trace of forgotten rows."""
    table = table_of(shard)
    if db.execute("SELECT 1 FROM entries WHERE shard = ?", (shard,)).fetchone():
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
    else:
        db.execute(f"DROP TABLE {table}")


def require_sound(db: sqlite3.Connection) -> None:
    for table in map(table_of, shards(db)):
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")


def add_seams(db: sqlite3.Connection) -> None:
    """To an index of version 1, which has none."""
    for shard in shards(db):
        stored = db.execute(
            f"SELECT entry, id, terms FROM {table_of(shard)} AS found CROSS JOIN segments "
            "ON id = found.rowid ORDER BY entry, position"
        ).fetchall()
        db.execute(f"DROP TABLE {table_of(shard)}")
        _create(db, shard)
        for _, rows in groupby(stored, lambda row: row[0]):
            _insert(db, shard, _seamed([(row, own_terms(text)) for _, row, text in rows], []))
        _optimize(db, shard)


def _optimize(db: sqlite3.Connection, shard: int) -> None:
    """Merge FTS5's separate trees into one, so that a term is looked up once."""
    db.execute(f"INSERT INTO {table_of(shard)} ({table_of(shard)}) VALUES ('optimize')")


def _create(db: sqlite3.Connection, shard: int) -> None:
    table = table_of(shard)
    db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5(terms, tokenize=ascii, columnsize=0)")


def _seamed(rows: Sequence[Row], following: list[str]) -> Iterator[tuple[int, str]]:
    for row, own in reversed(rows):
        yield row, " ".join([*own, seam(own[-1], following)] if own and following else own)
        following = (own + following)[:SEAM_REACH]


def _insert(db: sqlite3.Connection, shard: int, rows: Iterable[tuple[int, str]]) -> None:
    # In order, since FTS5 writes out all that it has gathered whenever a rowid goes down.
    db.executemany(f"INSERT INTO {table_of(shard)} (rowid, terms) VALUES (?, ?)", sorted(rows))
