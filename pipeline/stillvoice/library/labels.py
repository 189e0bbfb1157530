"""The full-text index of *labels*: titles, speakers' names and notes. They are few, so one table does."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress

from stillvoice.library import records
from stillvoice.library.terms import terms
from stillvoice.text.spacing import one_line
from stillvoice.transcript import Highlight
from stillvoice.transcript.speaker_names import name_key

KINDS = TITLE, SPEAKER, NOTE = "title", "speaker", "note"
#: A rowid is the entry's id, the kind and a number, so that one entry's labels are a range.
_KIND_STEP = 1 << 24
_ENTRY_STEP = 1 << 26
_COLUMNS = "fts5(terms, start UNINDEXED, text UNINDEXED, tokenize=ascii, columnsize=0)"

#: The moment that it belongs to, and its text.
Label = tuple[float, str]


def exist(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'labels'").fetchone())


def create(db: sqlite3.Connection, database: str = "main") -> None:
    db.execute(f"CREATE VIRTUAL TABLE {database}.labels USING {_COLUMNS}")


def fill(db: sqlite3.Connection) -> None:
    """From what is stored. A damaged record is passed over, so that it holds up no other transcript."""
    for entry_id, title, details in db.execute("SELECT id, title, details FROM entries").fetchall():
        bodies = db.execute("SELECT body FROM segments WHERE entry = ? ORDER BY position", (entry_id,))
        with suppress(*records.UNREADABLE):
            set_title(db, entry_id, title)
            set_notes(db, entry_id, records.decode_details(details, None, 0.0).highlights)
            set_speakers(db, entry_id, (records.start_and_speaker(body) for (body,) in bodies))


def set_title(db: sqlite3.Connection, entry_id: int, title: str) -> None:
    _set(db, entry_id, TITLE, [(0.0, title)])


def set_speakers(db: sqlite3.Connection, entry_id: int, turns: Iterable[tuple[float, str | None]]) -> None:
    """One label for each speaker, at the time when they first speak."""
    first: dict[str, float] = {}
    for start, speaker in turns:
        if speaker:
            first.setdefault(speaker, start)
    _set(db, entry_id, SPEAKER, [(start, speaker) for speaker, start in first.items()])


def set_notes(db: sqlite3.Connection, entry_id: int, highlights: Iterable[Highlight]) -> None:
    _set(db, entry_id, NOTE, [(marked.start, marked.note) for marked in highlights if marked.note])


def erase(db: sqlite3.Connection, entry_id: int) -> None:
    """Leaves no trace of an entry's labels, nor of earlier ones."""
    for kind in KINDS:
        _set(db, entry_id, kind, [])
    purge(db)


def purge(db: sqlite3.Connection) -> None:
    """Remove every trace of earlier labels."""
    db.execute("INSERT INTO labels (labels) VALUES ('rebuild')")


def require_sound(db: sqlite3.Connection) -> None:
    db.execute("INSERT INTO labels (labels) VALUES ('integrity-check')")


def matching(db: sqlite3.Connection, expression: str) -> Iterator[tuple[int, str, int]]:
    """The entry, kind and row of each, by kind and then newest entry first."""
    query = (
        f"SELECT rowid / {_ENTRY_STEP} AS entry, rowid % {_ENTRY_STEP} / {_KIND_STEP} AS kind, rowid "
        "FROM labels WHERE labels MATCH ? ORDER BY kind, entry DESC, rowid"
    )
    return ((entry, KINDS[kind], row) for entry, kind, row in db.execute(query, (expression,)).fetchall())


def speakers(db: sqlite3.Connection) -> dict[str, list[int]]:
    """Each speaker's name, with the entries that have it. Both are newest first."""
    is_speaker = f"rowid % {_ENTRY_STEP} / {_KIND_STEP} = {KINDS.index(SPEAKER)}"
    found: dict[str, list[int]] = {}
    query = f"SELECT text, rowid / {_ENTRY_STEP} FROM labels WHERE {is_speaker} ORDER BY rowid DESC"
    for name, entry_id in db.execute(query):
        found.setdefault(str(name), []).append(entry_id)
    return found


def spoken_in(db: sqlite3.Connection, name: str) -> set[int]:
    key = name_key(name)
    return {entry_id for own, ids in speakers(db).items() if name_key(own) == key for entry_id in ids}


def read(db: sqlite3.Connection, row: int) -> Label:
    start, text = db.execute("SELECT start, text FROM labels WHERE rowid = ?", (row,)).fetchone()
    return float(start or 0), str(text)


def _set(db: sqlite3.Connection, entry_id: int, kind: str, labels: list[Label]) -> None:
    first = entry_id * _ENTRY_STEP + KINDS.index(kind) * _KIND_STEP
    within = f"FROM labels WHERE rowid >= {first} AND rowid < {first + _KIND_STEP}"
    labels = [(start, one_line(text)) for start, text in labels]
    if labels != db.execute(f"SELECT start, text {within}").fetchall():
        db.execute(f"DELETE {within}")
        rows = ((row, " ".join(terms(text)), start, text) for row, (start, text) in enumerate(labels, first))
        db.executemany("INSERT INTO labels (rowid, terms, start, text) VALUES (?, ?, ?, ?)", rows)
