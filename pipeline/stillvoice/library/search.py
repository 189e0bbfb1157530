"""The full-text index.

It is a row of small FTS5 tables, each for a few transcripts. FTS5 keeps deleted words until it is
rebuilt, and rebuilding one small table is quick however large the library grows. A search also stops at
the newest tables once it has enough hits.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stillvoice.editing.text import line_of, span_at
from stillvoice.library.records import decode_segment
from stillvoice.library.terms import locate, terms
from stillvoice.transcript import Segment

SHARD_SEGMENTS = 8000
MAX_QUERY_CHARACTERS = 500
SNIPPET_BEFORE, SNIPPET_AFTER = 24, 110


@dataclass(frozen=True, slots=True)
class Hit:
    entry_id: int
    title: str
    #: When the matching word is spoken.
    start: float
    #: Plain text around the match.
    snippet: str


def _table(shard: int) -> str:
    return f"search_{int(shard)}"


def shard_with_room(db: sqlite3.Connection, needed: int) -> int:
    (shard,) = db.execute("SELECT coalesce(max(shard), 1) FROM entries").fetchone()
    (held,) = db.execute(
        "SELECT count(*) FROM segments WHERE entry IN (SELECT id FROM entries WHERE shard = ?)", (shard,)
    ).fetchone()
    if held and held + needed > SHARD_SEGMENTS:
        shard += 1
    db.execute(
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {_table(shard)} USING fts5(terms, tokenize=ascii, columnsize=0)"
    )
    return int(shard)


def index(db: sqlite3.Connection, shard: int, texts: Iterable[tuple[int, str]]) -> None:
    rows = ((row, " ".join(terms(text))) for row, text in texts)
    db.executemany(f"INSERT INTO {_table(shard)} (rowid, terms) VALUES (?, ?)", rows)


def forget(db: sqlite3.Connection, shard: int, rows: Iterable[int]) -> None:
    db.executemany(f"DELETE FROM {_table(shard)} WHERE rowid = ?", ((row,) for row in rows))


def purge(db: sqlite3.Connection, shard: int) -> None:
    """Remove every trace of forgotten rows."""
    table = _table(shard)
    if db.execute("SELECT 1 FROM entries WHERE shard = ?", (shard,)).fetchone():
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
    else:
        db.execute(f"DROP TABLE {table}")


def require_sound(db: sqlite3.Connection) -> None:
    for (shard,) in db.execute("SELECT DISTINCT shard FROM entries").fetchall():
        db.execute(f"INSERT INTO {_table(shard)} ({_table(shard)}) VALUES ('integrity-check')")


def find(db: sqlite3.Connection, query: str, limit: int) -> list[Hit]:
    """Passages with the exact phrase, then those with all of its words; newest transcript first."""
    words = [found for word in query[:MAX_QUERY_CHARACTERS].split() if (found := terms(word))]
    if not words:
        return []
    phrase = [term for word in words for term in word]
    # Terms hold no ASCII punctuation, so quoting them leaves nothing of FTS5's query language.
    unfinished = "*" if len(phrase[-1]) > 1 else ""
    expressions = [f'"{" ".join(phrase)}"{unfinished}']
    if len(words) > 1:
        expressions.append(" ".join(f'"{" ".join(word)}"' for word in words) + unfinished)
    shards = [shard for (shard,) in db.execute("SELECT DISTINCT shard FROM entries ORDER BY shard DESC")]
    hits: dict[int, Hit] = {}
    for row in _matching_rows(db, expressions, shards, limit):
        if len(hits) >= limit:
            break
        if row not in hits:
            hits[row] = _hit(db, row, phrase, words[0])
    return list(hits.values())


def _matching_rows(
    db: sqlite3.Connection, expressions: list[str], shards: list[int], limit: int
) -> Iterator[int]:
    for expression in expressions:
        for table in map(_table, shards):
            rows = db.execute(
                f"SELECT id FROM {table} CROSS JOIN segments ON id = {table}.rowid "
                f"WHERE {table} MATCH ? ORDER BY entry DESC, position LIMIT ?",
                (expression, limit),
            ).fetchall()
            yield from (row for (row,) in rows)


def _hit(db: sqlite3.Connection, row: int, phrase: list[str], first_word: list[str]) -> Hit:
    entry_id, title, body = db.execute(
        "SELECT entry, title, body FROM segments JOIN entries ON entries.id = entry WHERE segments.id = ?",
        (row,),
    ).fetchone()
    segment = decode_segment(body)
    line = line_of(segment)
    offset = locate(line, phrase)
    if offset is None:
        offset = locate(line, first_word) or 0
    return Hit(entry_id, title, _moment(segment, offset), _snippet(line, offset))


def _moment(segment: Segment, offset: int) -> float:
    span = span_at(segment, offset)
    return span.word.start if span else segment.start


def _snippet(line: str, offset: int) -> str:
    first, last = max(0, offset - SNIPPET_BEFORE), offset + SNIPPET_AFTER
    if first and (space := line.find(" ", first - 1, offset)) >= 0:
        first = space + 1
    return ("…" if first else "") + line[first:last].strip() + ("…" if last < len(line) else "")
