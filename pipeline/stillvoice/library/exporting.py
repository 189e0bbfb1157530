"""Exporting many transcripts into one folder, each under its title."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from stillvoice.cues.fixed import without_blanks
from stillvoice.exports import DocumentStyle, SubtitleStyle, save_all
from stillvoice.exports.offsets import Offset, for_recording
from stillvoice.exports.saving import numbered, portable_stem
from stillvoice.library.entries import Library
from stillvoice.library.entry import Entry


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
    """Oldest first, so that those of one title get the same numbers each time."""
    document, taken = document or DocumentStyle(), set[str]()
    for entry in [library.entry(entry_id) for entry_id in sorted(set(entry_ids))]:
        stem = portable_stem(entry.title)
        if overwrite:
            stem = next(name for name in numbered(stem) if name.casefold() not in taken)
            taken.add(stem.casefold())
        transcript = library.load(entry.id)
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
