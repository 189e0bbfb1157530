"""Changing who speaks in saved transcripts, and keeping what a voice only suggests."""

from collections.abc import Mapping

from stillvoice.editing.draft import Draft
from stillvoice.editing.speakers import name_speakers, speakers
from stillvoice.library import labels
from stillvoice.library.entries import SUGGESTIONS, Library
from stillvoice.library.entry import Entry
from stillvoice.people.store import Store
from stillvoice.transcript import VoiceMatch
from stillvoice.transcript.speaker_names import is_numbered, name_key


def entries_of(library: Library, name: str) -> list[Entry]:
    """Those with a speaker of this name, newest first."""
    with library.reading() as db:
        return list(map(library.entry, sorted(labels.spoken_in(db, name), reverse=True)))


def names_in_use(library: Library) -> list[str]:
    """Those of the newest transcripts first."""
    with library.reading() as db:
        return [name for name in labels.speakers(db) if not is_numbered(name)]


def with_numbered_speakers(library: Library) -> list[int]:
    """Newest first."""
    with library.reading() as db:
        numbered = (ids for name, ids in labels.speakers(db).items() if is_numbered(name))
        return sorted(set[int]().union(*numbered), reverse=True)


def rename(library: Library, entry_id: int, names: Mapping[str, str]) -> bool:
    """Returns whether anything changed. No two speakers get one name."""
    with library.changing():
        before = library.segments(entry_id)
        draft = Draft(before)
        if change := name_speakers(before, names):
            draft.apply(change)
            library.save_edits(entry_id, before, draft.segments, library.entry(entry_id).revision)
    return bool(change)


def rename_everywhere(library: Library, old: str, new: str) -> None:
    for entry_id in (entry.id for entry in entries_of(library, old)):
        with library.changing():
            own = (name for name in speakers(library.segments(entry_id)) if name_key(name) == name_key(old))
            rename(library, entry_id, dict.fromkeys(own, new))


def suggestions(library: Library, entry_id: int) -> list[VoiceMatch]:
    """Those that nobody has answered, of people who are still remembered, under today's names."""
    stored = library.attachment(entry_id, SUGGESTIONS, dict[str, str])
    names = {record.id: record.name for record in Store().records()} if stored else {}
    return [VoiceMatch(who, names[key], False, key) for who, key in (stored or {}).items() if key in names]


def drop_suggestion(library: Library, entry_id: int, speaker: str) -> None:
    with library.changing():
        left = [found for found in suggestions(library, entry_id) if found.speaker != speaker]
        library.keep_suggestions(entry_id, left)
