"""Giving a job's transcript its place in the library."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stillvoice.editing.highlights import anchored
from stillvoice.library.entries import Library
from stillvoice.library.entry import PARTIAL, Entry, MissingEntry
from stillvoice.library.translations import with_speakers_of
from stillvoice.text.languages import LANGUAGES
from stillvoice.transcript import Transcript


def file_transcript(
    library: Library,
    transcript: Transcript,
    media: Path,
    title: str | None = None,
    redo_of: int | None = None,
    job: str = "",
    *,
    translating: bool = False,
) -> int:
    """Returns its entry's id. `job` names the attempt, for `filed_by`.

    It replaces the entry `redo_of`, or else a cancelled job's partial entry, but never an edited one. A
    translation and an original never replace each other. A partial text replaces only a partial one.
    A job that was `translating` gives a translation even if it took the speech for English.
    """
    partial = any(notice.kind == PARTIAL for notice in transcript.notices)
    translated = translating or bool(transcript.translated_from)
    with library.changing():
        if done := filed_by(library, job):
            return done
        earlier = None if redo_of is None else entry_for(library, redo_of, media)
        original = _original(earlier) if earlier and translated else None
        if original:
            transcript = with_speakers_of(library.segments(original), transcript)
        alike = [
            entry
            for entry in library.entries()
            if entry.media == media and not entry.edited
            if bool(entry.translated_from) == translated or (job and entry.job == job)
        ]
        redone = [entry for entry in alike if entry.id == redo_of and (entry.partial or not partial)]
        begun = [entry for entry in alike if entry.partial and (entry.job == job or not partial)]
        if target := next(iter(redone + begun), None):
            # It was never corrected, so these came with the recording, as moments that were marked do.
            marks = transcript.highlights or anchored(
                library.details(target.id).highlights, transcript.segments
            )
            library.replace(entry_id := target.id, replace(transcript, highlights=marks))
        else:
            if earlier:
                language = LANGUAGES.get(transcript.language or "", "original")
                difference = "redone" if bool(earlier.translated_from) == translated else language
                title = f"{earlier.title} ({difference})"
            entry_id = library.add(transcript, media, title)
        library.note(entry_id, job=job)
        if earlier and earlier.id != entry_id:
            library.note(entry_id, folder=earlier.folder, call=earlier.call, translation_of=original)
            if earlier.translated_from and not translated and not earlier.translation_of:
                library.note(earlier.id, translation_of=entry_id)
    for entry in begun:
        if entry.id != entry_id and entry.job == job:
            with suppress(MissingEntry):
                library.remove(entry.id)
    return entry_id


def _original(entry: Entry) -> int | None:
    return entry.translation_of or (None if entry.translated_from else entry.id)


def filed_by(library: Library, job: str) -> int | None:
    """The entry of an attempt that was killed just after filing its whole result."""
    return next((e.id for e in library.entries_with("job", job) if not e.partial), None)


def entry_for(library: Library, entry_id: int, media: Path) -> Entry | None:
    """The entry, if it is still this recording's. Another library's file reuses the ids."""
    with suppress(MissingEntry):
        if (entry := library.entry(entry_id)).media == media:
            return entry
    return None
