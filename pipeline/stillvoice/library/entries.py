"""Adding, reading, changing and deleting transcripts."""

import dataclasses
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from stillvoice.errors import StillvoiceError
from stillvoice.library import database, records, search
from stillvoice.text.spacing import one_line
from stillvoice.transcript import Segment, Transcript
from stillvoice_models.base.closing import Closing

MAX_TITLE_CHARACTERS = 300
#: Room between neighbours' positions, so that a split doesn't renumber the rest of the transcript.
POSITION_STEP = 1 << 24
_ENTRY_COLUMNS = "id, title, media, duration, language, created, revision, edited"


@dataclasses.dataclass(frozen=True, slots=True)
class Entry:
    id: int
    title: str
    media: Path | None
    duration: float
    language: str | None
    #: In the local time zone.
    created: datetime
    #: Goes up whenever the text changes.
    revision: int = 0
    #: Whether the text holds corrections, which `replace` would discard.
    edited: bool = False


class MissingEntry(StillvoiceError):
    def __init__(self) -> None:
        super().__init__("That transcript is no longer in the library; choose another.")


class Library(Closing):
    """The saved transcripts. Use one instance per thread. Every change is whole or not made at all."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = Path(path or database.default_path())
        self._db = database.connect(self.path)

    def close(self) -> None:
        self._db.close()

    def start_afresh(self) -> Path:
        """Set a damaged file aside and go on with an empty one. Returns where the old one is kept."""
        self.close()
        try:
            return database.set_aside(self.path)
        finally:
            self._db = database.connect(self.path)

    def entries(self) -> list[Entry]:
        """Newest first."""
        with self._reading():
            rows = self._db.execute(f"SELECT {_ENTRY_COLUMNS} FROM entries ORDER BY id DESC")
            return list(map(_entry, rows))

    def entry(self, entry_id: int) -> Entry:
        with self._reading():
            return _entry(self._columns(entry_id, _ENTRY_COLUMNS))

    def load(self, entry_id: int) -> Transcript:
        with self._reading():
            return dataclasses.replace(self._details(entry_id), segments=tuple(self._segments(entry_id)))

    def details(self, entry_id: int) -> Transcript:
        """The transcript without its segments."""
        with self._reading():
            return self._details(entry_id)

    def segments(self, entry_id: int, first: int, count: int) -> list[Segment]:
        """Part of a transcript, for opening a long one a piece at a time."""
        with self._reading():
            return self._segments(entry_id, first, count)

    def search(self, query: str, limit: int = 100) -> list[search.Hit]:
        with self._reading():
            return search.find(self._db, query, max(0, limit))

    def add(self, transcript: Transcript, media: Path | None, title: str | None = None) -> int:
        title = _title(title or "") or _title(Path(media).stem if media else "") or "Untitled"
        with self._writing():
            shard = search.shard_with_room(self._db, len(transcript.segments))
            entry_id = self._db.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, 0, NULL, ?, 0, 0, ?, '')",
                (title, _stored_path(media), time.time(), shard),
            ).lastrowid
            assert entry_id is not None
            self._write_whole(entry_id, transcript)
        return entry_id

    def replace(self, entry_id: int, transcript: Transcript) -> None:
        with self._writing():
            self._write_whole(entry_id, transcript)

    def save_edits(
        self, entry_id: int, before: Sequence[Segment], after: Sequence[Segment], revision: int
    ) -> int:
        """Store `after`, writing only what differs from `before`, the text at `revision`.

        If the stored text has moved on since, `after` replaces all of it. Returns the new revision.
        """
        with self._writing():
            (stored,) = self._columns(entry_id, "revision")
            if stored == revision:
                for first, count, segments in _differences(before, after):
                    self._splice(entry_id, first, count, segments)
            else:
                self._splice(entry_id, 0, None, after)
            self._set(entry_id, revision=stored + 1, edited=True)
        return int(stored + 1)

    def rename(self, entry_id: int, title: str) -> None:
        if not (title := _title(title)):
            raise StillvoiceError("A title can't be blank; type a name for the transcript.")
        with self._writing():
            self._set(entry_id, title=title)

    def relink(self, entry_id: int, path: Path) -> None:
        with self._writing():
            self._set(entry_id, media=_stored_path(path))

    def delete(self, entry_id: int) -> None:
        """Remove a transcript and overwrite its text in the library's files. The recording stays."""
        with self._writing():
            (shard,) = self._columns(entry_id, "shard")
            self._splice(entry_id, 0, None, ())
            self._db.execute("DELETE FROM entries WHERE id = ?", (entry_id,))
            search.purge(self._db, shard)
        with database.explained(self.path):
            (blocked, *_) = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if blocked:
            raise StillvoiceError(
                f"The transcript is deleted, but another program is reading {self.path}; "
                "close it and restart Stillvoice to erase the text from the disk."
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with database.transaction(self._db, self.path, write=False):
            try:
                yield
            except records.UNREADABLE as error:
                raise database.DamagedLibrary(self.path) from error

    def _writing(self) -> AbstractContextManager[None]:
        return database.transaction(self._db, self.path, write=True)

    def _columns(self, entry_id: int, names: str) -> Any:
        row = self._db.execute(f"SELECT {names} FROM entries WHERE id = ?", (entry_id,)).fetchone()
        if row is None:
            raise MissingEntry
        return row

    def _set(self, entry_id: int, **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        query = f"UPDATE entries SET {assignments} WHERE id = ?"
        if not self._db.execute(query, (*columns.values(), entry_id)).rowcount:
            raise MissingEntry

    def _details(self, entry_id: int) -> Transcript:
        return records.decode_details(*self._columns(entry_id, "details, language, duration"))

    def _segments(self, entry_id: int, first: int = 0, count: int = -1) -> list[Segment]:
        query = "SELECT body FROM segments WHERE entry = ? ORDER BY position LIMIT ? OFFSET ?"
        rows = self._db.execute(query, (entry_id, count, first)).fetchall()
        return [records.decode_segment(body) for (body,) in rows]

    def _write_whole(self, entry_id: int, transcript: Transcript) -> None:
        (revision,) = self._columns(entry_id, "revision")
        self._splice(entry_id, 0, None, transcript.segments)
        self._set(
            entry_id,
            duration=float(transcript.duration),
            language=transcript.language,
            details=records.encode_details(transcript),
            revision=revision + 1,
            edited=False,
        )

    def _splice(self, entry_id: int, first: int, count: int | None, segments: Sequence[Segment]) -> None:
        """Put `segments` in place of `count` stored ones (None: all that follow) from index `first`."""
        db = self._db
        (shard,) = self._columns(entry_id, "shard")
        skip = max(0, first - 1)
        rows = db.execute(
            "SELECT id, position FROM segments WHERE entry = ? ORDER BY position LIMIT ? OFFSET ?",
            (entry_id, -1 if count is None else first - skip + count + 1, skip),
        ).fetchall()
        low = rows.pop(0)[1] if first else 0
        high = rows.pop()[1] if count is not None and len(rows) > count else None
        search.forget(db, shard, (row for row, _ in rows))
        db.executemany("DELETE FROM segments WHERE id = ?", ((row,) for row, _ in rows))
        step = POSITION_STEP if high is None else (high - low) // (len(segments) + 1)
        if step == 0:
            step = POSITION_STEP
            db.execute(
                "UPDATE segments SET position = position + ? WHERE entry = ? AND position > ?",
                (step * (len(segments) + 1), entry_id, low),
            )
        numbered = list(enumerate(segments, _next_row(db)))
        db.executemany(
            "INSERT INTO segments VALUES (?, ?, ?, ?)",
            (
                (row, entry_id, low + step * place, records.encode_segment(segment))
                for place, (row, segment) in enumerate(numbered, 1)
            ),
        )
        search.index(db, shard, ((row, segment.text) for row, segment in numbered))


def _next_row(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) + 1 FROM segments").fetchone()[0])


def _differences(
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


def _title(text: str) -> str:
    return one_line(text)[:MAX_TITLE_CHARACTERS]


def _stored_path(path: Path | None) -> bytes | None:
    return None if path is None else str(Path(path).absolute()).encode("utf-8", "surrogatepass")


def _entry(row: tuple[Any, ...]) -> Entry:
    entry_id, title, media, duration, language, created, revision, edited = row
    path = None if media is None else Path(str(media, "utf-8", "surrogatepass"))
    when = datetime.fromtimestamp(created, UTC).astimezone()
    return Entry(entry_id, title, path, duration, language, when, revision, bool(edited))
