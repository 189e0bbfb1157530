"""Adding, reading, changing and deleting transcripts."""

import dataclasses
import json
import math
import sqlite3
import sys
import time
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from stillvoice.errors import StillvoiceError, attempting
from stillvoice.library import database, labels, records, schema, search, segment_rows, snapshots, text_index
from stillvoice.library.backup import Backup
from stillvoice.library.entry import (
    FACTS,
    LISTED_COLUMNS,
    PARTIAL,
    Entry,
    MissingEntry,
    entry_of,
    stored_path,
)
from stillvoice.library.snapshots import Snapshot
from stillvoice.text.spacing import one_line
from stillvoice.transcript import Highlight, Segment, Transcript, VoiceMatch
from stillvoice_models.base.closing import Closing
from stillvoice_models.base.phrases import phrase

MAX_TITLE_CHARACTERS = 300
#: The attachment that holds a snapshot of the text that was replaced.
FORMER = "former"
#: The one that holds, for each speaker who may be a remembered person, that person's id and never their name.
SUGGESTIONS = "suggestions"
#: The attachment that names those of a transcript's models which wrote only passages of it.
PASSAGE_MODELS = "passage_models"

T = TypeVar("T")


class Library(Closing):
    """The saved transcripts. Use one instance per thread. Every change is whole or not made at all."""

    def __init__(self, path: Path | None = None, *, lazy: bool = False, read_only: bool = False) -> None:
        """With `lazy`, the file is not opened until it is used, and each use tries again."""
        self.path = Path(path or database.default_path())
        self._database, self._backup = database.Database(self.path, read_only=read_only), Backup(self.path)
        if not lazy:
            with self.reading():
                pass

    def close(self) -> None:
        """Close the file. It is opened again when it is needed."""
        self._database.close()

    def changing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Make all that is read and changed in a `with` block one transaction."""
        return self._transaction(write=True)

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """All that is read in a `with` block is the library as it was at one moment."""
        return self._transaction(write=False)

    def entries(self) -> list[Entry]:
        """Newest first."""
        with self.reading() as db:
            return list(map(entry_of, db.execute(f"SELECT {LISTED_COLUMNS} FROM entries ORDER BY id DESC")))

    def entries_with(self, fact: str, value: object) -> list[Entry]:
        """Newest first. SQLite picks the likely rows, which is far quicker than decoding them all."""
        query = f"SELECT {LISTED_COLUMNS} FROM entries WHERE instr(facts, ?) ORDER BY id DESC"
        with self.reading() as db:
            likely = map(entry_of, db.execute(query, (records.dump({fact: value})[1:-1],)))
            return [entry for entry in likely if getattr(entry, fact) == value]

    def titles(self) -> dict[int, str]:
        """By id, oldest first. Unlike `entries`, it also lists those whose record is damaged."""
        with self.reading() as db:
            rows = db.execute("SELECT id, CAST(title AS BLOB) FROM entries ORDER BY id")
            return {entry_id: title.decode(errors="replace") for entry_id, title in rows}

    def entry(self, entry_id: int) -> Entry:
        with self.reading():
            return entry_of(self._columns(entry_id, LISTED_COLUMNS))

    def created_at(self, created: float) -> list[int]:
        """The ids with this creation time. Restoring keeps that time, so it identifies a transcript."""
        with self.reading() as db:
            return [found for (found,) in db.execute("SELECT id FROM entries WHERE created = ?", (created,))]

    def load(self, entry_id: int) -> Transcript:
        with self.reading():
            return dataclasses.replace(self.details(entry_id), segments=tuple(self.segments(entry_id)))

    def details(self, entry_id: int) -> Transcript:
        """The transcript without its segments."""
        with self.reading():
            return records.decode_details(*self._columns(entry_id, "details, language, duration"))

    def segments(self, entry_id: int, first: int = 0, count: int = -1) -> list[Segment]:
        """Part of a transcript, for opening a long one a piece at a time."""
        with self.reading() as db:
            return list(map(records.decode_segment, segment_rows.bodies(db, entry_id, first, count)))

    def search(
        self, query: str, limit: int = 100, within: Container[int] | None = None, speaker: str | None = None
    ) -> list[search.Hit]:
        with self.reading() as db:
            return search.find(db, query, min(max(0, limit), sys.maxsize), within, speaker)

    def attachment(self, entry_id: int, name: str, kind: type[T]) -> T | None:
        with self.reading():
            body = self._attached(entry_id, name)
            return None if body is None else msgspec.convert(json.loads(body), kind)

    def snapshot(self, entry_id: int) -> Snapshot:
        with self.reading() as db:
            row = snapshots.row_of(self._columns(entry_id, ", ".join(schema.COLUMNS)))
            segment_rows.require_readable(db, entry_id)
            if len(bodies := segment_rows.bodies(db, entry_id)) != row.segment_count:
                raise database.DamagedLibrary(self.path)
            attached = db.execute("SELECT name, body FROM attachments WHERE entry = ?", (entry_id,))
            snapshot = Snapshot(row, bodies, dict(attached))
            snapshot.entry(), snapshot.details()  # Both raise if the row is damaged.
            return snapshot

    def add(self, transcript: Transcript, media: Path | None, title: str | None = None) -> int:
        title = tidy_title(title or "") or tidy_title(Path(media).stem if media else "") or "Untitled"
        with self.changing():
            created = time.time()
            while self.created_at(created):  # Windows' coarse clock can give the same time twice.
                created += 1e-5
            entry_id = self._insert(None, title, stored_path(media), created, len(transcript.segments))
            self._write_whole(entry_id, transcript, {})
        return entry_id

    def put(self, snapshot: Snapshot, *, same_id: bool) -> int:
        """Add a transcript that was taken from this or another library."""
        row = snapshot.row
        with self.changing():
            wanted = row.id if same_id else None
            entry_id = self._insert(wanted, row.title, row.media, row.created, len(snapshot.bodies))
            self._write_whole(entry_id, snapshot.transcript(), snapshot.attachments)
            kept = {name: getattr(row, name) for name in ("revision", "edited", "facts")}
            self._set(entry_id, **kept, changed=row.changed or row.created)
        return entry_id

    def replace(self, entry_id: int, transcript: Transcript) -> None:
        """The present text is kept with its attachments, until the next replacement."""
        with self.changing():
            former = self.snapshot(entry_id)
            former.attachments.pop(FORMER, None)
            self._write_whole(entry_id, transcript, {FORMER: former.to_text()})

    def swap_back(self, entry_id: int) -> None:
        """Undo a replacement. Doing it again redoes it, so that neither text is lost."""
        with self.changing():
            if former := self._former(entry_id):
                self.replace(entry_id, former.transcript())
                self._attach(entry_id, former.attachments)
                self._set(entry_id, edited=former.row.edited)

    def save_edits(
        self, entry_id: int, before: Sequence[Segment], after: Sequence[Segment], revision: int
    ) -> int:
        """Store `after`, writing only what differs from `before`, the text at `revision`.

        If the stored revision is newer, `after` replaces all of the text; a new transcription that was
        stored meanwhile becomes an entry of its own. Returns the new revision.
        """
        with self.changing() as db:
            entry = self.entry(entry_id)
            if entry.revision == revision:
                for splice in segment_rows.differences(before, after):
                    segment_rows.splice(db, entry_id, *splice)
            else:
                if (former := self._former(entry_id)) and former.row.revision == revision:
                    moved = self.add(self.load(entry_id), entry.media, f"{entry.title} (redone)")
                    self.note(moved, job=entry.job, folder=entry.folder, call=entry.call)
                    self._write_whole(entry_id, former.details(), former.attachments)
                segment_rows.splice(db, entry_id, 0, None, after)
            labels.set_speakers(db, entry_id, ((segment.start, segment.speaker) for segment in after))
            self._set(entry_id, revision=entry.revision + 1, edited=True)
        return entry.revision + 1

    def save_highlights(self, entry_id: int, highlights: Sequence[Highlight]) -> None:
        """Highlights mark the entry as edited, so a new transcription does not replace the entry."""
        with self.changing() as db:
            details = self.details(entry_id)
            if details.highlights != tuple(highlights):
                marked = dataclasses.replace(details, highlights=tuple(highlights))
                self._set(entry_id, details=records.encode_details(marked), edited=True)
                labels.set_notes(db, entry_id, highlights)

    def save_details(self, entry_id: int, details: Transcript, *, edited: bool) -> None:
        """As a new revision, so that whoever has the entry open reads it again."""
        with self.changing() as db:
            revision = self.entry(entry_id).revision + 1
            self._set(entry_id, details=records.encode_details(details), revision=revision, edited=edited)
            labels.set_notes(db, entry_id, details.highlights)

    def add_passage_model(self, entry_id: int, model: str) -> str:
        """List the model that wrote a passage again among the transcript's. Returns them all."""
        with self.changing():
            details = self.details(entry_id)
            listed = list(filter(None, details.model.split("+")))
            if new := [name for name in model.split("+") if name and name not in listed]:
                details = dataclasses.replace(details, model="+".join([*listed, *new]))
                self._set(entry_id, details=records.encode_details(details))
                self.attach(entry_id, PASSAGE_MODELS, [*self.passage_models(entry_id), *new])
            return details.model

    def passage_models(self, entry_id: int) -> list[str]:
        return self.attachment(entry_id, PASSAGE_MODELS, list[str]) or []

    def attach(self, entry_id: int, name: str, value: object, *, minor: bool = False) -> None:
        """Store what belongs to the text, such as its places to check: dataclasses or plain JSON.

        With `minor`, the entry does not count as changed, so it is not backed up again.
        """
        with self.changing():
            (changed,) = self._columns(entry_id, "changed")
            self._set(entry_id, **({"changed": changed} if minor else {}))
            self._attach(entry_id, {name: records.dump(value)})

    def keep_suggestions(self, entry_id: int, matches: Iterable[VoiceMatch]) -> None:
        with self.changing():
            unsure = {found.speaker: found.person_id for found in matches if not found.sure}
            if unsure or self._attached(entry_id, SUGGESTIONS):
                self.attach(entry_id, SUGGESTIONS, unsure, minor=True)

    def note(self, entry_id: int, **facts: object) -> None:
        """Set some of an `Entry`'s facts."""
        assert FACTS.issuperset(facts)
        with self.changing():
            merged = json.loads(self._columns(entry_id, "facts")[0]) | facts
            self._set(entry_id, facts=records.dump({name: value for name, value in merged.items() if value}))

    def rename(self, entry_id: int, title: str) -> None:
        if not (title := tidy_title(title)):
            raise StillvoiceError(phrase("A title can't be blank; type a name for the transcript."))
        with self.changing() as db:
            self._set(entry_id, title=title)
            labels.set_title(db, entry_id, title)

    def relink(self, entry_id: int, path: Path) -> None:
        self._set(entry_id, media=stored_path(path))

    def delete(self, entry_id: int, queued: Collection[Path] = ()) -> None:
        """Remove a transcript and every copy of it, except the journals of the `queued` recordings."""
        from stillvoice.library import copies  # late, as it is slow to load

        with self.changing():
            texts = []
            for read in self._backup.read, self.snapshot, self._former:
                with suppress(database.DamagedLibrary), self.reading():
                    if version := read(entry_id):
                        texts.append(version.transcript())
            failure = phrase("Can't erase the transcript's copies in {folder}.", folder=self.path.parent)
            with attempting(failure):
                copies.erase(self.path, self.entry(entry_id), texts, queued)
        self.remove(entry_id)

    def remove(self, entry_id: int) -> None:
        """Overwrite its text in the library and the backup only: for an entry that another supersedes."""
        with self.changing() as db:
            (shard,) = self._columns(entry_id, "shard")
            segment_rows.splice(db, entry_id, 0, None, ())
            db.execute("DELETE FROM attachments WHERE entry = ?", (entry_id,))
            db.execute("DELETE FROM entries WHERE id = ?", (entry_id,))
            text_index.purge(db, shard)
            labels.erase(db, entry_id)
            for translation in self.entries_with("translation_of", entry_id):
                self.note(translation.id, translation_of=None)
            self._backup.erase(self._backup.copies(entry_id))
            self._backup.erase_unfinished()
        if not self.empty_log():
            raise StillvoiceError(
                phrase(
                    "The transcript is deleted, but another program is reading {file}; "
                    "close it and restart Stillvoice to erase the text from the disk.",
                    file=self.path,
                )
            )

    def empty_log(self) -> bool:
        return self._database.empty_log()

    def back_up(self, seconds: float = math.inf) -> bool:
        """Bring the backup up to date, newest first. False if some of it is left after that much time."""
        deadline = time.monotonic() + seconds
        with self.changing() as db:
            stale = self._backup.prune(dict(db.execute("SELECT id, changed FROM entries ORDER BY id")))
        while stale:
            entry_id, outdated = stale.popitem()
            with suppress(MissingEntry), self.changing():
                self.back_up_entry(entry_id)
                self._backup.erase(outdated)
            if time.monotonic() > deadline:
                break
        return not stale

    def back_up_entry(self, entry_id: int) -> None:
        """Back up one transcript without listing the backup. Older copies stay until the next `back_up`."""
        with self.changing():
            self._backup.write(self.snapshot(entry_id))

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        with self._database.transaction(write=write) as db:
            try:
                yield db
            except StillvoiceError:
                raise
            except records.UNREADABLE as error:
                raise database.DamagedLibrary(self.path) from error

    def _columns(self, entry_id: int, names: str) -> Any:
        with self.reading() as db:
            if row := db.execute(f"SELECT {names} FROM entries WHERE id = ?", (entry_id,)).fetchone():
                return row
        raise MissingEntry

    def _set(self, entry_id: int, **columns: object) -> None:
        with self.changing() as db:
            # Always later than before, whatever the clock does: it tells the backup that its copy is old.
            columns = {"changed": max(time.time(), self._columns(entry_id, "changed")[0] + 0.001)} | columns
            assignments = ", ".join(f"{name} = ?" for name in columns)
            db.execute(f"UPDATE entries SET {assignments} WHERE id = ?", (*columns.values(), entry_id))

    def _insert(
        self, entry_id: int | None, title: str, media: bytes | None, created: float, size: int
    ) -> int:
        with self.changing() as db:
            values = entry_id, title, media, created, text_index.shard_with_room(db, size)
            names = ", ".join(schema.FIRST_COLUMNS)
            query = f"INSERT INTO entries ({names}) VALUES (?, ?, ?, 0, NULL, ?, 0, 0, ?, '')"
            entry_id = db.execute(query, values).lastrowid or 0
            labels.set_title(db, entry_id, title)
            return entry_id

    def _attached(self, entry_id: int, name: str) -> str | None:
        with self.reading() as db:
            query = "SELECT body FROM attachments WHERE entry = ? AND name = ?"
            return next((body for (body,) in db.execute(query, (entry_id, name))), None)

    def _attach(self, entry_id: int, bodies: dict[str, str]) -> None:
        with self.changing() as db:
            rows = ((entry_id, *attachment) for attachment in bodies.items())
            db.executemany("INSERT OR REPLACE INTO attachments VALUES (?, ?, ?)", rows)

    def _former(self, entry_id: int) -> Snapshot | None:
        body = self._attached(entry_id, FORMER)
        return None if body is None else snapshots.from_text(body)

    def _write_whole(self, entry_id: int, transcript: Transcript, attachments: dict[str, str]) -> None:
        with self.changing() as db:
            (revision,) = self._columns(entry_id, "revision")
            segment_rows.splice(db, entry_id, 0, None, transcript.segments)
            labels.set_speakers(db, entry_id, ((s.start, s.speaker) for s in transcript.segments))
            labels.set_notes(db, entry_id, transcript.highlights)
            db.execute("DELETE FROM attachments WHERE entry = ?", (entry_id,))
            self._attach(entry_id, attachments)
            self.keep_suggestions(entry_id, transcript.voice_matches)
            details, language = records.encode_details(transcript), transcript.language
            duration = float(transcript.duration)
            self._set(
                entry_id,
                duration=duration,
                language=language,
                details=details,
                revision=revision + 1,
                edited=False,
            )
            self.note(
                entry_id,
                partial=any(notice.kind == PARTIAL for notice in transcript.notices),
                translated_from=transcript.translated_from,
                replaced=FORMER in attachments,
            )


def tidy_title(text: str) -> str:
    return one_line(text)[:MAX_TITLE_CHARACTERS]
