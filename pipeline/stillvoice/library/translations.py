"""A transcript and its translation, which is a second entry that names the first."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from stillvoice.library.entry import Entry
from stillvoice.transcript import Segment, Transcript

#: How many of the original's segments before a translated one's end are compared with it.
_NEAR = 50


def counterpart(entries: Iterable[Entry], entry: Entry) -> Entry | None:
    """A translation's original, or an original's first listed translation."""
    return next((e for e in entries if e.id == entry.translation_of or e.translation_of == entry.id), None)


def with_speakers_of(original: Sequence[Segment], translation: Transcript) -> Transcript:
    """The original's speakers have been named and corrected, so the translation takes them over.

    Where it tells speakers apart itself, as in a call whose sides talk at once, only their names change.
    """
    turns = sorted((segment for segment in original if segment.speaker), key=lambda segment: segment.start)
    starts = [turn.start for turn in turns]
    owners = [segment.speaker or place for place, segment in enumerate(translation.segments)]
    shares: defaultdict[str | int, Counter[str | None]] = defaultdict(Counter)
    for owner, segment in zip(owners, translation.segments, strict=True):
        end = bisect_left(starts, segment.end)
        for turn in turns[max(0, end - _NEAR) : end]:
            if (shared := min(turn.end, segment.end) - max(turn.start, segment.start)) > 0:
                shares[owner][turn.speaker] += round(1000 * shared)
    named = (
        replace(segment, speaker=shares[owner].most_common(1)[0][0]) if shares[owner] else segment
        for owner, segment in zip(owners, translation.segments, strict=True)
    )
    return replace(translation, segments=tuple(named))
