"""Exporting many transcripts into one folder, each under its title."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from stillvoice.cues.fixed import without_blanks
from stillvoice.exports import DocumentStyle, SubtitleStyle, save_all
from stillvoice.exports.offsets import Offset, for_recording
from stillvoice.exports.saving import numbered, portable_stem
from stillvoice.library.database import DamagedEntries, DamagedLibrary
from stillvoice.library.entries import Library
from stillvoice.library.entry import Entry, MissingEntry
from stillvoice_models.base.phrases import phrase


def export(
    library: Library,
    entry_ids: Iterable[int],
    folder: Path,
    formats: Sequence[str],
    style: SubtitleStyle | None = None,
    document: DocumentStyle | None = None,
    *,
    overwrite: bool = False,
    offset: Offset = 0,
) -> Iterator[tuple[Entry, list[Path]]]:
    """Oldest first, so that those of one title get the same numbers each time.

    Raises `DamagedEntries` after exporting all the others.
    """
    document, taken = document or DocumentStyle(), set[str]()
    titles, chosen, damaged = library.titles(), sorted(set(entry_ids)), list[str]()
    if not all(entry_id in titles for entry_id in chosen):
        raise MissingEntry
    for entry_id in chosen:
        stem = portable_stem(titles[entry_id])
        if overwrite:
            stem = next(name for name in numbered(stem) if name.casefold() not in taken)
            taken.add(stem.casefold())
        try:
            with library.reading():
                snapshot = library.snapshot(entry_id)
                entry, transcript = snapshot.entry(), snapshot.transcript()
        except DamagedLibrary:
            damaged.append(titles[entry_id])
            continue
        transcript = replace(transcript, segments=without_blanks(transcript.segments))
        titled = replace(
            document,
            title=document.title or entry.title,
            recording=document.recording or str(entry.media or ""),
        )
        start = for_recording(offset, titled.recording)
        paths = save_all(
            transcript, folder, stem, formats, style=style, overwrite=overwrite, document=titled, offset=start
        )
        yield entry, paths
    if damaged:
        done = len(chosen) - len(damaged)
        outcome = phrase("Transcripts exported to {folder}: {number}.", folder=folder, number=done)
        raise DamagedEntries(damaged, done, outcome)
