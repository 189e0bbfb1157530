"""The replacements that can be undone. Each transcript keeps its part of one as an attachment, a *patch*.

A patch finds its places by what they hold, so it also applies to a text that has been edited elsewhere.
"""

import dataclasses
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import msgspec

from stillvoice.errors import OptionError, StillvoiceError
from stillvoice.library import labels, records, segment_rows, text_index
from stillvoice.library.backup import Backup
from stillvoice.library.entries import FORMER, Library
from stillvoice.library.entry import MissingEntry
from stillvoice.transcript import Segment, Transcript
from stillvoice_models.base.errors import refuse_newer_version
from stillvoice_models.base.phrases import counted, phrase, sentences

VERSION = 1
#: A patch's name goes on with its *step*: the nanosecond at which the replacement was made.
PREFIX = "replacement-"
#: The attachment that lists the pseudonyms that stand for spoken words.
PSEUDONYMS = "pseudonyms"
_WORDING = ("start", "end", "text", "words", "cue", "flags")
_DETAILS = ("notices", "subtitle_header", "model", "pseudonymised")
_NEWER = phrase("The undo history was saved by a newer Stillvoice; update Stillvoice to open it.")

T = TypeVar("T")


class Swap(msgspec.Struct, Generic[T], array_like=True):
    old: T
    new: T

    def reversed(self) -> "Swap[T]":
        return Swap(self.new, self.old)


class Patch(msgspec.Struct):
    #: As they were typed.
    words: Swap[str]
    title: Swap[str]
    #: As the library stores them.
    details: Swap[str]
    segments: list[Swap[str]]
    #: Each with the starts of its segments if two speakers became one, and otherwise None.
    speakers: list[tuple[Swap[str], list[float] | None]]
    pseudonyms: Swap[list[str]]
    #: The entry's, before the patch.
    revision: int
    edited: bool
    version: int = VERSION

    def reversed(self) -> "Patch":
        return msgspec.structs.replace(
            self,
            title=self.title.reversed(),
            details=self.details.reversed(),
            segments=[swap.reversed() for swap in self.segments],
            speakers=[(swap.reversed(), starts) for swap, starts in self.speakers],
            pseudonyms=self.pseudonyms.reversed(),
        )


@dataclass
class Undone:
    old: str
    new: str
    entry_ids: list[int]
    #: How many passages, notes and titles were edited since, and so stay as they are.
    kept: int = 0
    #: By entry, for `record` to redo it.
    patches: dict[int, Patch] = field(default_factory=dict, repr=False)
    #: For each entry whose text is exactly what it was, its revision then and now.
    restored: dict[int, tuple[int, int]] = field(default_factory=dict, repr=False)

    def summary(self) -> str:
        done = counted(
            "Put “{old}” back for “{new}” in {count} transcript.",
            "Put “{old}” back for “{new}” in {count} transcripts.",
            len(self.entry_ids),
            old=self.old,
            new=self.new,
        )
        kept = phrase("Places that were edited since, and stay as they are: {number}.", number=self.kept)
        return sentences(done, kept if self.kept else "")


def record(library: Library, patches: Mapping[int, Patch]) -> int:
    """Apply them all or none, as one step, which it returns. Each entry must be at its patch's revision."""
    with library.changing():
        step = max(time.time_ns(), (latest(library) or 0) + 1)
        for entry_id, patch in patches.items():
            entry = library.entry(entry_id)
            if entry.revision != patch.revision or _apply(library, entry_id, patch):
                raise changed_meanwhile(entry.title)
            library.attach(entry_id, f"{PREFIX}{step}", msgspec.to_builtins(patch))
    return step


def changed_meanwhile(title: str) -> StillvoiceError:
    return StillvoiceError(
        phrase("Nothing was replaced, because “{title}” has changed meanwhile; try again.", title=title)
    )


def latest(library: Library) -> int | None:
    return max((step for _, step in _held(library)), default=None)


def words_of(library: Library, step: int) -> tuple[str, str]:
    """What was replaced, and with what."""
    words = _patch(library, next(entry for entry, own in _held(library) if own == step), step).words
    return words.old, words.new


def undo(library: Library, step: int | None = None) -> Undone:
    """That step or the latest, in all its transcripts."""
    with library.changing() as db:
        held, step = _held(library), step or latest(library)
        if not step or not (entry_ids := [entry for entry, own in held if own == step]):
            raise OptionError(phrase("There is no replacement to undo."))
        if {entry for entry, own in held if own > step}.intersection(entry_ids):
            raise OptionError(
                phrase("Something else was replaced in those transcripts since; undo that first.")
            )
        outcome = Undone(*words_of(library, step), entry_ids)
        for entry_id in entry_ids:
            patch, revision = _patch(library, entry_id, step), library.entry(entry_id).revision
            is_untouched = revision == patch.revision + 1
            outcome.kept += _apply(library, entry_id, patch.reversed(), patch.edited or not is_untouched)
            query = "DELETE FROM attachments WHERE entry = ? AND name = ?"
            db.execute(query, (entry_id, f"{PREFIX}{step}"))
            outcome.patches[entry_id] = msgspec.structs.replace(patch, revision=revision + 1)
            if is_untouched:
                outcome.restored[entry_id] = patch.revision, revision + 1
    return outcome


def apply_again(library: Library, entry_id: int, since: int) -> None:
    """After a text from revision `since` was saved over the entry, which would bring names back."""
    with library.changing():
        for step in sorted(step for entry, step in _held(library) if entry == entry_id):
            if (patch := _patch(library, entry_id, step)).revision >= since:
                patch.revision = library.entry(entry_id).revision
                _apply(library, entry_id, patch)
                library.attach(entry_id, f"{PREFIX}{step}", msgspec.to_builtins(patch))


def clear_history(library: Library, entry_ids: Collection[int]) -> list[int]:
    """Overwrite their earlier texts in the library and its automatic backup. Returns those that had any."""
    backup, wanted = Backup(library.path), set(entry_ids)
    with library.changing() as db:
        earlier = f"(name GLOB '{PREFIX}*' OR name = '{FORMER}')"
        holders = db.execute(f"SELECT DISTINCT entry FROM attachments WHERE {earlier} ORDER BY entry")
        cleared = [entry for (entry,) in holders if entry in wanted]
        for entry_id in cleared:
            db.execute(f"DELETE FROM attachments WHERE entry = ? AND {earlier}", (entry_id,))
            library.note(entry_id, replaced=False)
        # The index also keeps words that were corrected by hand.
        rows = db.execute("SELECT id, shard FROM entries WHERE edited").fetchall()
        for shard in {shard for entry, shard in rows if entry in wanted}:
            text_index.purge(db, shard)
        labels.purge(db)
    copies = defaultdict(list)
    for path, entry_id in backup.held().items():
        copies[entry_id].append(path)
    for entry_id in wanted.intersection(copies):
        with suppress(MissingEntry), library.changing() as db:
            query = "SELECT changed FROM entries WHERE id = ?"
            present = [backup.path(entry_id, when) for (when,) in db.execute(query, (entry_id,))]
            if outdated := [path for path in copies[entry_id] if path not in present]:
                library.back_up_entry(entry_id)
                backup.erase(outdated)
    if not library.empty_log():
        raise StillvoiceError(
            phrase(
                "The undo history is cleared, but another program is reading {file}; "
                "close it and clear the history again, to erase it from the disk.",
                file=library.path,
            )
        )
    return cleared


def _held(library: Library) -> list[tuple[int, int]]:
    """The entry and the step of each patch."""
    with library.reading() as db:
        rows = db.execute(f"SELECT entry, name FROM attachments WHERE name GLOB '{PREFIX}*' ORDER BY entry")
        return [(entry, int(name.removeprefix(PREFIX))) for entry, name in rows]


def _patch(library: Library, entry_id: int, step: int) -> Patch:
    with library.reading():
        stored = library.attachment(entry_id, f"{PREFIX}{step}", dict) or {}
        refuse_newer_version(_NEWER, stored["version"], VERSION, StillvoiceError)
        return msgspec.convert(stored, Patch)


def _apply(library: Library, entry_id: int, patch: Patch, edited: bool = True) -> int:
    """Returns the number of its places that were not found."""
    with library.changing():
        missed = _apply_to_segments(library, entry_id, patch)
        details, lost = _with_details(library.details(entry_id), patch.details)
        library.save_details(entry_id, details, edited=edited)
        if patch.title.old != patch.title.new:
            if (title := library.entry(entry_id).title) == patch.title.old:
                library.rename(entry_id, patch.title.new)
            lost += title not in (patch.title.old, patch.title.new)
        if patch.pseudonyms.old != patch.pseudonyms.new:
            library.attach(entry_id, PSEUDONYMS, patch.pseudonyms.new)
    return missed + lost


def _apply_to_segments(library: Library, entry_id: int, patch: Patch) -> int:
    """A speaker's new name needs no new row in the index, which spares most of the work."""
    waiting: defaultdict[tuple[float, str], list[tuple[Segment, Segment]]] = defaultdict(list)
    for swap in patch.segments:
        old = records.decode_segment(swap.old)
        waiting[old.start, old.text].append((old, records.decode_segment(swap.new)))
    speakers = [(swap, None if starts is None else set(starts)) for swap, starts in patch.speakers]
    with library.changing() as db:
        query = "SELECT id, body FROM segments WHERE entry = ? ORDER BY position"
        rows = db.execute(query, (entry_id,)).fetchall() if waiting or speakers else []
        turns, renamed = [], []
        for index, ((row, body), seen) in enumerate(
            zip(rows, records.skim([b for _, b in rows]), strict=True)
        ):
            names = (
                s.new for s, at in speakers if s.old == seen.speaker and (at is None or seen.start in at)
            )
            turns.append((seen.start, speaker := next(names, seen.speaker)))
            if swaps := waiting.get((seen.start, seen.text)):
                segment = records.decode_segment(body)
                if pair := next(
                    (p for p in swaps if (p[0].cue, p[0].feed) == (segment.cue, segment.feed)), None
                ):
                    swaps.remove(pair)
                    wording = {name: getattr(pair[1], name) for name in _WORDING}
                    new = dataclasses.replace(segment, speaker=speaker, **wording)
                    segment_rows.splice(db, entry_id, index, 1, [new])
                    continue
            if speaker != seen.speaker:
                renamed.append((records.with_speaker(body, seen.speaker, speaker), row))
        db.executemany("UPDATE segments SET body = ? WHERE id = ?", renamed)
        if speakers:
            labels.set_speakers(db, entry_id, turns)
    return sum(map(len, waiting.values()))


def _with_details(details: Transcript, swap: Swap[str]) -> tuple[Transcript, int]:
    """Also the number of highlights that were not found."""
    old, new = (records.decode_details(text, None, 0.0) for text in (swap.old, swap.new))
    fields = {n: getattr(new, n) for n in _DETAILS if getattr(details, n) == getattr(old, n)}
    if details.highlights == old.highlights:
        return dataclasses.replace(details, highlights=new.highlights, **fields), 0
    gone = [marked for marked in old.highlights if marked not in new.highlights]
    come = [marked for marked in new.highlights if marked not in old.highlights]
    heirs = {marked: min(come, key=lambda heir: abs(heir.start - marked.start)) for marked in gone if come}
    if len(gone) == len(come):
        heirs = dict(zip(gone, come, strict=True))
    highlights = tuple(heirs.get(marked, marked) for marked in details.highlights)
    return dataclasses.replace(details, highlights=highlights, **fields), len({*gone} - {*details.highlights})
