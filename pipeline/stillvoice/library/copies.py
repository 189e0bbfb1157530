"""The copies of a transcript that failed saves, interrupted jobs and repairs leave in the data folder.

Rescued transcripts and journals don't name an entry, so they are recognised by their text.
"""

import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from stillvoice.erasing import erase_files
from stillvoice.errors import StillvoiceError
from stillvoice.exports.saving import portable_stem
from stillvoice.imports.transcripts import load
from stillvoice.library import database
from stillvoice.library.entry import Entry
from stillvoice.library.terms import terms
from stillvoice.transcript import Segment, Transcript

_Phrases = set[tuple[str, ...]]


def erase(library: Path, entry: Entry, texts: Sequence[Transcript], queued: Collection[Path]) -> None:
    """`texts` are the entry's versions. The journals of `queued` recordings stay, as their jobs need them."""
    from stillvoice.runs import journal  # late, as it is slow to load

    # Damaged and half-built libraries can't be edited reliably, so they go whole.
    work = database.repairing_path(library)
    erase_files([*database.damaged_files(library), *work.glob("*")])
    shutil.rmtree(work, ignore_errors=True)

    versions = [_phrases(text.segments) for text in texts]
    unsaved = library.with_name("unsaved")
    erase_files(path for path in unsaved.glob("*.json") if _is_rescued_copy(path, entry, versions))
    erase_files(unsaved.glob(".*.partial"))

    if entry.media and entry.media not in queued:
        journal.discard(entry.media)
    for path, segments in journal.texts(but=queued):
        if (found := _phrases(segments)) and any(_mostly_in(found, version) for version in versions):
            erase_files([path])


def _is_rescued_copy(path: Path, entry: Entry, versions: list[_Phrases]) -> bool:
    """Another recording's may have the same name, and be the only copy of its text."""
    with suppress(StillvoiceError):
        rescued = load(path)
        found = _phrases(rescued.segments)
        overlaps = [(_mostly_in(found, version), _mostly_in(version, found)) for version in versions]
        if abs(rescued.duration - entry.duration) > 0.01:
            return any(map(all, overlaps))
        # Corrections may have left little of the text.
        names = map(portable_stem, [entry.title, entry.media.stem if entry.media else entry.title])
        named = any(re.fullmatch(rf"{re.escape(name)}( \(\d+\))?", path.stem) for name in names)
        return any(map(any, overlaps)) or (named and entry.edited)
    return False


def _phrases(segments: Iterable[Segment]) -> _Phrases:
    """Each run of three terms, which unrelated texts seldom share."""
    said = [term for segment in segments for term in terms(segment.text)]
    return {tuple(said[start : start + 3]) for start in range(max(bool(said), len(said) - 2))}


def _mostly_in(part: _Phrases, whole: _Phrases) -> bool:
    return 2 * len(part & whole) > len(part)
