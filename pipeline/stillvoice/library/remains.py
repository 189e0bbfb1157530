"""Where a name still is after it has been replaced."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from stillvoice.audio.parts import files_of
from stillvoice.editing.substitution import Substitution
from stillvoice.errors import FileError
from stillvoice.library import database, folders
from stillvoice.library.entries import Library
from stillvoice.people.store import Store

_NAMED = 3
_MAX_HITS = 2000


def remains(library: Library, names: Substitution, entry_ids: Collection[int]) -> list[str]:
    """Phrases that go on from "It remains in"."""
    holds, chosen, every = names.in_labels.search, set(entry_ids), library.entries()
    entries = [entry for entry in every if entry.id in chosen]
    paths = {path for entry in entries if entry.media for path in files_of(entry.media)}
    found = ["the recordings"]
    if named := sorted(path.name for path in paths if holds(path.name)):
        found.append(f"their files' names: {_listed(named)}")
    if named := sorted({str(path.parent) for path in paths if holds(str(path.parent))}):
        found.append(f"the names of folders on your disk: {_listed(named)}")
    if named := list(filter(holds, folders.names(entries))):
        found.append(f"the names of the library's folders: {_listed(named)}")
    if others := {entry.id for entry in every} - chosen:
        hits = (hit for name in names.spellings for hit in library.search(name, _MAX_HITS, others))
        if titles := {hit.entry_id: hit.title for hit in hits if holds(hit.snippet)}:
            found.append(f"other transcripts: {_listed(list(titles.values()))}")
    with suppress(FileError):
        if named := [record.name for record in Store().records() if holds(record.name)]:
            found.append(f"the remembered voices, until you rename or forget {_listed(named)}")
    kept = database.damaged_files(library.path)
    for path in library.path.with_name("unsaved").glob("*.json"):
        with suppress(OSError):
            kept += [path] if holds(path.name + "\0" + path.read_text("utf-8", "replace")) else []
    if kept:
        found.append(f"copies that were kept after a fault: {_listed(list(map(str, kept)))}")
    return [*found, "earlier exports and backups", "the undo history, until you clear it"]


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMED
    return ", ".join(f"“{name}”" for name in names[:_NAMED]) + f" and {more:,} more" * (more > 0)
