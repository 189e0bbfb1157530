"""The rows of a transcript's segments, kept in step with the search index."""

import sqlite3
from collections.abc import Iterator, Sequence

from stillvoice.library import records, text_index
from stillvoice.transcript import Segment

#: Room between neighbours' positions, so that a split doesn't renumber the rest of the transcript.
POSITION_STEP = 1 << 24


def bodies(db: sqlite3.Connection, entry_id: int, first: int = 0, count: int = -1) -> list[str]:
    query = "SELECT body FROM segments WHERE entry = ? ORDER BY position LIMIT ? OFFSET ?"
    return [body for (body,) in db.execute(query, (entry_id, count, first))]


def require_readable(db: sqlite3.Connection, entry_id: int) -> None:
    """Raises if a segment is damaged. SQLite does most of the checking, as it releases the GIL."""
    lacks_field = " OR ".join(f"json_type(body, '$.{n}') IS NULL" for n in ("start", "end", "text", "words"))
    query = f"SELECT body FROM segments WHERE entry = ? AND iif(json_valid(body), {lacks_field}, 1)"
    for (body,) in db.execute(query, (entry_id,)):
        records.decode_segment(body)  # It may only hold a NaN, or be an array of version 1.


def splice(
    db: sqlite3.Connection, entry_id: int, first: int, count: int | None, segments: Sequence[Segment]
) -> None:
    """Put `segments` in place of `count` stored ones (None: all that follow) from index `first`."""
    (shard,) = db.execute("SELECT shard FROM entries WHERE id = ?", (entry_id,)).fetchone()
    skip = max(0, first - 1)
    rows = db.execute(
        "SELECT id, position FROM segments WHERE entry = ? ORDER BY position LIMIT ? OFFSET ?",
        (entry_id, -1 if count is None else first - skip + count + 1, skip),
    ).fetchall()
    low = rows.pop(0)[1] if first else 0
    high = rows.pop()[1] if count is not None and len(rows) > count else None
    text_index.forget(db, shard, (row for row, _ in rows))
    db.executemany("DELETE FROM segments WHERE id = ?", ((row,) for row, _ in rows))
    step = POSITION_STEP if high is None else (high - low) // (len(segments) + 1)
    if step == 0:
        step = POSITION_STEP
        db.execute(
            "UPDATE segments SET position = position + ? WHERE entry = ? AND position > ?",
            (step * (len(segments) + 1), entry_id, low),
        )
    (next_row,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM segments").fetchone()
    numbered = list(enumerate(segments, next_row))
    db.executemany(
        "INSERT INTO segments VALUES (?, ?, ?, ?)",
        (
            (row, entry_id, low + step * place, records.encode_segment(segment))
            for place, (row, segment) in enumerate(numbered, 1)
        ),
    )
    text_index.add(db, shard, entry_id, low, ((row, segment.text) for row, segment in numbered))
    grown = len(segments) - len(rows)
    db.execute("UPDATE entries SET segment_count = segment_count + ? WHERE id = ?", (grown, entry_id))


def differences(
    before: Sequence[Segment], after: Sequence[Segment]
) -> Iterator[tuple[int, int, Sequence[Segment]]]:
    """Splices that turn `before` into `after`, applied in order. Unedited segments are the same objects."""
    places = {id(segment): place for place, segment in enumerate(before)}
    old = new = 0
    for index in range(len(after) + 1):
        place = places.get(id(after[index]), -1) if index < len(after) else len(before)
        if place >= old:
            if place > old or index > new:
                yield new, place - old, after[new:index]
            old, new = place + 1, index + 1
