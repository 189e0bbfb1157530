"""Making a sound library of what a damaged one and its backup still hold."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from stillvoice.editing.operations import middle, segment_at
from stillvoice.library import database, labels, records, salvage, text_index
from stillvoice.library.backup import Backup
from stillvoice.library.entries import Library
from stillvoice.library.pages import Pages
from stillvoice.library.snapshots import Row, Snapshot
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice, Segment, Transcript
from stillvoice_models.base.phrases import counted, phrase, sentences
from stillvoice_models.base.storage import replace_file


@dataclass
class Repair:
    #: The transcripts that lost nothing, as far as can be known.
    whole: int = 0
    #: For each of the others, what it has lost, in sentences that name it.
    losses: list[str] = field(default_factory=list)
    #: The damaged file, if there was one.
    kept: Path | None = None

    def summary(self) -> str:
        outcome: str = counted("{count} transcript is whole.", "{count} transcripts are whole.", self.whole)
        if self.losses:
            # Translators: it follows "5 transcripts are whole."
            hurt = counted("{count} is not.", "{count} are not.", len(self.losses))
            outcome = sentences(outcome, hurt)
        elif not self.whole:
            # Translators: "it" is the library.
            outcome = phrase("No transcript could be found in it or in its backup.")
        if not self.kept:
            remade = phrase("The library's file was missing, and has been made again from its backup.")
            return sentences(remade, outcome)
        kept = phrase(
            "The damaged file is kept as {file} until you delete it, or delete a transcript.", file=self.kept
        )
        return sentences(phrase("The library was damaged and has been repaired."), outcome, kept)


def count_if_sound(path: Path) -> int | None:
    """The number of transcripts, after reading all of them. None if anything is damaged."""
    try:
        with Library(path) as library, library.changing() as db:
            if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return None
            text_index.require_sound(db)
            labels.require_sound(db)
            entries = library.entries()
            for entry in entries:
                library.snapshot(entry.id).transcript()
            return len(entries)
    except database.DamagedLibrary:
        return None


def repair(path: Path) -> Repair:
    """Nobody may have the library open. Until the new one is whole, the old one is not touched."""
    work, outcome = database.repairing_path(path), Repair()
    with database.explained(path):
        shutil.rmtree(work, ignore_errors=True)
        try:
            with Library(work / path.name) as new, Pages(path, work / "pages") as pages:
                database.refuse_newer(path, pages.version)
                found, backup = salvage.survey(pages), Backup(path)
                for entry_id in sorted({*found, *backup.held().values()}):
                    remains = found.get(entry_id, salvage.Remains())
                    segments = salvage.segments_of(pages, entry_id, remains)
                    snapshot, loss = _mend(entry_id, remains, segments, backup)
                    if snapshot:
                        new.put(snapshot, same_id=True)
                    outcome.whole += bool(snapshot and not loss)
                    outcome.losses += [loss] if loss else []
            replace_file(work / path.name, database.repaired_path(path))
        finally:
            shutil.rmtree(work, ignore_errors=True)
        outcome.kept = database.put_repaired_in_place(path)
    return outcome


def _mend(
    entry_id: int, remains: salvage.Remains, segments: list[Segment | None], backup: Backup
) -> tuple[Snapshot | None, str]:
    """The best that can be made of one transcript, and what it has lost."""
    row, kept, copy = remains.row, [segment for segment in segments if segment], backup.read(entry_id)
    if copy and row and copy.row.created != row.created:
        copy = None  # It is of another library, which had the same ids.
    same = copy and row and copy.row.revision == row.revision
    attachments = (copy.attachments if copy and same else {}) | remains.attachments
    missing = max(len(segments), row.segment_count if row else 0) - len(kept)
    if row and not missing:
        return Snapshot(row, list(map(records.encode_segment, kept)), attachments), ""
    if copy and row and same:
        return Snapshot(row, copy.bodies, attachments), ""
    if not (row or copy or kept):
        known = segments or entry_id in backup.held().values()
        gone = phrase("Nothing is left of transcript number {id}.", id=str(entry_id))
        return None, gone if known else ""

    loss = ""
    if copy:
        saved = copy.transcript().segments
        if missing or not kept or (not row and len(kept) < len(saved)):
            kept = sorted(kept + [old for old in saved if not _covers(kept, old)], key=lambda s: s.start)
            loss = _taken_from_backup((row or copy.row).title, copy.row.changed, in_part=any(segments))
        row, attachments = row or copy.row, attachments or copy.attachments
    else:
        has_row, row = bool(row), row or _new_row(entry_id, kept)
        loss = _lost(row.title, missing, missing + len(kept), has_row=has_row)
        details = Snapshot(row, [], {}).details()
        notices = (*details.notices, *_gaps(segments, missing, details.duration))
        row.details = records.encode_details(replace(details, notices=notices))
    # A new revision number makes a window with unsaved edits save its whole text, not only the changes.
    row.revision, row.changed = max(row.revision + 1, int(time.time())), time.time()
    return Snapshot(row, list(map(records.encode_segment, kept)), attachments), loss


def _taken_from_backup(title: str, changed: float, *, in_part: bool) -> str:
    when = f"{datetime.fromtimestamp(changed):%Y-%m-%d %H:%M}"
    if in_part:
        return phrase(
            "“{title}” is taken in part from the backup, so corrections made after {time} may be lost.",
            title=title,
            time=when,
        )
    return phrase(
        "“{title}” is taken from the backup, so corrections made after {time} may be lost.",
        title=title,
        time=when,
    )


def _lost(title: str, missing: int, total: int, *, has_row: bool) -> str:
    text = counted(
        "“{title}” has lost {count} of its {total} segments.",
        "“{title}” has lost {count} of its {total} segments.",
        missing,
        title=title,
        total=total,
    )
    facts = phrase("“{title}” has lost its title and the link to its recording.", title=title)
    return sentences(text if missing else "", "" if has_row else facts)


def _covers(segments: list[Segment], other: Segment) -> bool:
    near = segment_at(segments, middle(other))
    return any(s.start <= middle(other) <= s.end for s in segments[max(0, near - 2) : near + 1])


def _new_row(entry_id: int, segments: list[Segment]) -> Row:
    title = "Recovered: " + " ".join(Transcript(tuple(segments[:5])).text.split())[:40].strip()
    return Row(entry_id, title, None, segments[-1].end, segments[0].language, time.time(), 0, 1, 0, "{}")


def _gaps(segments: list[Segment | None], missing: int, duration: float) -> Iterator[Notice]:
    """A missed-speech notice for each run of lost segments. Those of unknown position go at the end."""
    start, lost = 0.0, False
    for segment in [*segments, *[None] * (missing > segments.count(None)), Segment(duration, duration, "")]:
        if segment and lost:
            end = max(start, segment.start)
            message = phrase(
                "The text from {start} to {end} was lost when the library was damaged.",
                start=short_timecode(start),
                end=short_timecode(end),
            )
            yield Notice("missed_speech", message, start, end)
        start, lost = segment.end if segment else start, segment is None
