"""Giving a finished transcription its place in the library."""

from contextlib import suppress
from pathlib import Path

from stillvoice.library.entries import Entry, Library, MissingEntry
from stillvoice.transcript import Transcript


def file_transcript(
    library: Library,
    transcript: Transcript,
    media: Path,
    title: str | None = None,
    redo_of: int | None = None,
) -> int:
    """Returns its entry's id. It takes the place of `redo_of`, unless that holds the user's corrections."""
    if redo_of is not None and (entry := entry_for(library, redo_of, media)):
        if not entry.edited:
            library.replace(entry.id, transcript)
            return entry.id
        title = f"{entry.title} (redone)"
    return library.add(transcript, media, title)


def filed_since(library: Library, media: Path, since: float) -> int | None:
    """The entry of a job that began at this Unix time, and was killed just after filing its result."""
    entries = library.entries()
    return next((e.id for e in entries if e.media == media and e.created.timestamp() >= since), None)


def entry_for(library: Library, entry_id: int, media: Path) -> Entry | None:
    """The entry, if it is still this recording's. A library that was started afresh reuses the ids."""
    with suppress(MissingEntry):
        if (entry := library.entry(entry_id)).media == media:
            return entry
    return None
