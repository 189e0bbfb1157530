"""The library's tables. A new library is made as version 1 and migrated, like an old one."""

import sqlite3

from stillvoice.library import labels, text_index

VERSION = 2
APPLICATION_ID = int.from_bytes(b"StVo")

#: Of `entries`, in the order that they are stored.
FIRST_COLUMNS = (
    "id", "title", "media", "duration", "language", "created", "revision", "edited", "shard", "details",
)  # fmt: skip
#: Version 2's, with their types and what an entry of version 1 gets.
_ADDED = {
    "facts": ("TEXT NOT NULL DEFAULT '{}'", "'{}'"),
    "changed": ("REAL NOT NULL DEFAULT 0", "created"),
    "segment_count": (
        "INTEGER NOT NULL DEFAULT 0",
        "(SELECT count(*) FROM segments WHERE entry = entries.id)",
    ),
}
COLUMNS = (*FIRST_COLUMNS, *_ADDED)

_FIRST_VERSION = (
    # AUTOINCREMENT, so that a late result for a deleted transcript can't land in a new one.
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, media BLOB, duration REAL NOT NULL,
        language TEXT, created REAL NOT NULL, revision INTEGER NOT NULL, edited INTEGER NOT NULL,
        shard INTEGER NOT NULL, details TEXT NOT NULL)""",
    """CREATE TABLE segments (
        id INTEGER PRIMARY KEY, entry INTEGER NOT NULL, position INTEGER NOT NULL, body TEXT NOT NULL)""",
    "CREATE INDEX segment_order ON segments (entry, position)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_ATTACHMENTS = (
    "attachments (entry INTEGER NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (entry, name))"
)


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_current(db: sqlite3.Connection) -> bool:
    indexed = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'entry_created'").fetchone()
    return version(db) == VERSION and labels.exist(db) and bool(indexed)


def create(db: sqlite3.Connection) -> None:
    for statement in _FIRST_VERSION:
        db.execute(statement)
    migrate(db)


def migrate(db: sqlite3.Connection) -> None:
    """Call it in a transaction. No text is rewritten: `records` reads the JSON of both versions."""
    if version(db) < 2:
        for name, (kind, value) in _ADDED.items():
            db.execute(f"ALTER TABLE entries ADD COLUMN {name} {kind}")
            db.execute(f"UPDATE entries SET {name} = {value}")
        db.execute(f"CREATE TABLE {_ATTACHMENTS}")
        db.execute("PRAGMA user_version = 2")
    if not labels.exist(db):
        labels.create(db)
        labels.fill(db)
        text_index.add_seams(db)
    db.execute("CREATE INDEX IF NOT EXISTS entry_created ON entries (created)")


def read_as_migrated(db: sqlite3.Connection) -> None:
    """For a file that can't be written: temporary views and tables stand in for the migration."""
    if version(db) < 2:
        added = ", ".join(f"{value} AS {name}" for name, (_, value) in _ADDED.items())
        db.execute(f"CREATE TEMP VIEW entries AS SELECT *, {added} FROM main.entries")
        db.execute(f"CREATE TEMP TABLE {_ATTACHMENTS}")
    if not labels.exist(db):
        labels.create(db, "temp")
