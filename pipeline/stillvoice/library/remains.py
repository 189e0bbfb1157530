"""Where a name still is after it has been replaced."""

from collections.abc import Collection
from contextlib import suppress

from stillvoice.audio.parts import files_of
from stillvoice.editing.listing import quoted
from stillvoice.editing.substitution import Substitution
from stillvoice.errors import FileError
from stillvoice.library import database, folders
from stillvoice.library.entries import Library
from stillvoice.people.store import Store
from stillvoice_models.base.phrases import phrase

_NAMED = 3
_MAX_HITS = 2000


def remains(library: Library, names: Substitution, entry_ids: Collection[int]) -> list[str]:
    """The items of a list of places."""
    holds, chosen, every = names.in_labels.search, set(entry_ids), library.entries()
    entries = [entry for entry in every if entry.id in chosen]
    paths = {path for entry in entries if entry.media for path in files_of(entry.media)}
    # Translators: an item in the list of places where a name remains.
    found: list[str] = [phrase("the recordings")]
    if named := sorted(path.name for path in paths if holds(path.name)):
        # Translators: an item in the list of places where a name remains. It follows "the recordings".
        found.append(phrase("their files' names: {names}", names=quoted(named, _NAMED)))
    if named := sorted({str(path.parent) for path in paths if holds(str(path.parent))}):
        # Translators: an item in the list of places where a name remains.
        found.append(phrase("the names of folders on your disk: {names}", names=quoted(named, _NAMED)))
    if named := list(filter(holds, folders.names(entries))):
        # Translators: an item in the list of places where a name remains.
        found.append(phrase("the names of the library's folders: {names}", names=quoted(named, _NAMED)))
    if others := {entry.id for entry in every} - chosen:
        hits = (hit for name in names.spellings for hit in library.search(name, _MAX_HITS, others))
        if titles := {hit.entry_id: hit.title for hit in hits if holds(hit.snippet)}:
            # Translators: an item in the list of places where a name remains.
            found.append(phrase("other transcripts: {names}", names=quoted(list(titles.values()), _NAMED)))
    with suppress(FileError):
        if named := [record.name for record in Store().records() if holds(record.name)]:
            people = quoted(named, _NAMED)
            # Translators: an item in the list of places where a name remains.
            found.append(phrase("the remembered voices, until you rename or forget {names}", names=people))
    kept = database.damaged_files(library.path)
    for path in library.path.with_name("unsaved").glob("*.json"):
        with suppress(OSError):
            kept += [path] if holds(path.name + "\0" + path.read_text("utf-8", "replace")) else []
    if kept:
        copies = quoted(list(map(str, kept)), _NAMED)
        # Translators: an item in the list of places where a name remains.
        found.append(phrase("copies that were kept after a fault: {names}", names=copies))
    # Translators: an item in the list of places where a name remains.
    return [*found, phrase("earlier exports and backups"), phrase("the undo history, until you clear it")]
