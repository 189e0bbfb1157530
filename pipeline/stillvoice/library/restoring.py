"""Adding a backup's transcripts to the library. Nothing there is replaced, and nothing is added twice."""

from dataclasses import dataclass, field
from pathlib import Path

from stillvoice.editing.listing import quoted
from stillvoice.library import backup_file, folders, records
from stillvoice.library.entries import Library
from stillvoice.library.snapshots import Snapshot
from stillvoice.people.store import Record, Store
from stillvoice.transcript.speaker_names import name_key
from stillvoice_models.base.phrases import counted, phrase, sentences

_TITLES_NAMED = 5


@dataclass
class Restored:
    #: The ids that the new transcripts have in this library.
    added: list[int] = field(default_factory=list)
    #: How many were there already, with the same text.
    present: int = 0
    #: The titles of those that are there with another text, and so were left out.
    differing: list[str] = field(default_factory=list)
    #: The titles of those that can't be read.
    damaged: list[str] = field(default_factory=list)
    #: The names of the people whose voices it has added.
    people: list[str] = field(default_factory=list)

    def summary(self) -> str:
        said = [counted("Added {count} transcript.", "Added {count} transcripts.", len(self.added))]
        if self.present:
            # Translators: it follows "Added 5 transcripts."
            said.append(counted("{count} was there already.", "{count} were there already.", self.present))
        if people := quoted(self.people, _TITLES_NAMED):
            said.append(phrase("Remembered again by voice: {names}.", names=people))
        if differing := quoted(self.differing, _TITLES_NAMED):
            said.append(phrase("The library keeps its own, different text of {titles}.", titles=differing))
        if damaged := quoted(self.damaged, _TITLES_NAMED):
            said.append(phrase("The backup is damaged, and has lost {titles}.", titles=damaged))
        return sentences(*said)


def restore(library: Library, path: Path, *, keep_both: bool = False) -> Restored:
    """With `keep_both`, a text that differs from the library's is added beside it.

    A transcript is known by the time at which it was first added. Each is a transaction of its own, so
    others can save meanwhile, and a restore that is cut short is finished by the next.
    """
    outcome, known = Restored(), folders.names(library.entries())
    #: Maps the backup's ids to this library's.
    ids: dict[int, int] = {}
    with backup_file.opened(path, library) as items:
        for title, read in items:
            if not (snapshot := read()):
                outcome.damaged.append(title)
                continue
            entry = snapshot.entry()
            with library.changing():
                twins = library.created_at(snapshot.row.created)
                same = [twin for twin in twins if _same_text(library.snapshot(twin), snapshot)]
                # The first release could give two transcripts one time.
                others = [twin for twin in twins if twin not in outcome.added]
                if same:
                    outcome.present += 1
                elif others and not keep_both:
                    outcome.differing.append(title)
                else:
                    same = [library.put(snapshot, same_id=False)]
                    outcome.added += same
                    folder = folders.spelt_as_among(known, entry.folder)
                    library.note(same[0], translation_of=None, folder=folder)
                    if others:
                        library.rename(same[0], f"{entry.title} (from backup)")
                here = ids[entry.id] = (same or others)[0]
                if (original := ids.get(entry.translation_of or 0)) and not library.entry(
                    here
                ).translation_of:
                    library.note(here, translation_of=original)
    _restore_people(backup_file.people_in(path), outcome)
    return outcome


def _restore_people(people: list[Record | None], outcome: Restored) -> None:
    """Somebody who is remembered already, under any name, keeps the voice that they have."""
    if not people:
        return
    with (store := Store()).locked():
        taken = {key for record in store.records() for key in (record.id, name_key(record.name))}
        for record in people:
            if record is None:
                # Translators: an item in the list of what a damaged backup has lost.
                outcome.damaged.append(phrase("a remembered voice"))
            elif taken.isdisjoint(keys := (record.id, name_key(record.name))):
                store.put(record)
                taken.update(keys)
                outcome.people.append(record.name)


def _same_text(ours: Snapshot, theirs: Snapshot) -> bool:
    if (ours.bodies, ours.row.details) == (theirs.bodies, theirs.row.details):
        return True
    # Version 1 wrote the same text in another way.
    return _rewritten(ours) == _rewritten(theirs)


def _rewritten(snapshot: Snapshot) -> list[str]:
    transcript = snapshot.transcript()
    return [records.encode_details(transcript), *map(records.encode_segment, transcript.segments)]
