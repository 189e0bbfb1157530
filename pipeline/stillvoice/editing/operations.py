"""Corrections other than typing. Each returns the change to make, and alters nothing itself."""

from bisect import bisect_right, insort
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stillvoice.doubts import speaker_doubt
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.text import common_ends, line_of, word_spans
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.cutting import has_word_times
from stillvoice.transcript.types import OVERLAP

#: Sound around a redone passage, taken only from pauses, so that its edge words aren't clipped.
REDO_PADDING = 0.25
#: Word times are rounded, so a word without length can lie just outside the sound that it was heard in.
_ROUNDING = 0.01


class Stretch(NamedTuple):
    """A time range of one channel or track, or of all that was heard if `feed` is None."""

    start: float
    end: float
    feed: int | None


def confirm(segments: Sequence[Segment], index: int, first: int, last: int) -> Change:
    """Mark characters `first:last` of a segment as checked, so that they are doubted no more.

    Checking all of its words also settles a doubt about its speaker.
    """
    old = segments[index]
    spans = word_spans(old)
    checked = {id(span.word) for span in spans if span.first < last and span.last > first}
    words = tuple(replace(word, probability=1.0) if id(word) in checked else word for word in old.words)
    new = replace(old, words=words, flags=tuple({OVERLAP}.intersection(old.flags)))
    if speaker_doubt(old) and len(checked) == len(spans):
        new = replace(new, flags=(), speaker_probability=1.0)
    return [] if new == old else [Splice(index, [old], [new])]


def segment_at(segments: Sequence[Segment], seconds: float) -> int:
    """The index of the last segment that starts by then, or of the first."""
    return max(0, bisect_right(segments, seconds, key=lambda segment: segment.start) - 1)


def stretches_to_redo(segments: Sequence[Segment], chosen: range) -> tuple[Stretch, ...]:
    """One for each feed of the chosen segments. They are whole, since a few words alone are heard worse."""
    parts = segments[: chosen.start], segments[chosen.start : chosen.stop], segments[chosen.stop :]
    stretches = []
    for feed in dict.fromkeys(segments[index].feed for index in chosen):
        before, own, after = ([segment for segment in part if segment.feed == feed] for part in parts)
        start, end = own[0].start, max(segment.end for segment in own)
        floor = before[-1].end if before else 0.0
        ceiling = after[0].start if after else end + REDO_PADDING
        start, end = max(min(floor, start), start - REDO_PADDING), min(max(ceiling, end), end + REDO_PADDING)
        stretches.append(Stretch(start, end, feed))
    return tuple(stretches)


def heard_in(stretches: Sequence[Stretch], fresh: Sequence[Segment]) -> list[Segment]:
    """The words of `fresh` that lie in the stretch of their own feed."""
    return [
        part
        for segment in fresh
        for start, end, feed in stretches
        if segment.feed == feed
        for part in _part(segment, start - _ROUNDING, end + _ROUNDING)
    ]


def replace_stretches(
    segments: Sequence[Segment], stretches: Sequence[Stretch], fresh: Sequence[Segment]
) -> Change:
    """`replace_time_range` for each feed on its own, so that what others say meanwhile stays."""
    result = list(segments)
    for start, end, feed in stretches:
        if not (own := [segment for segment in segments if segment.feed == feed]):
            continue
        # A passage numbers its speakers anew, and the text that would name them may have been deleted.
        speaker = own[segment_at(own, end)].speaker
        heard = [replace(segment, speaker=speaker) for segment in fresh if segment.feed == feed]
        for _, old, new in replace_time_range(own, start, end, heard):
            gone = set(map(id, old))
            result = [segment for segment in result if id(segment) not in gone]
            for segment in new:
                insort(result, segment, key=lambda each: each.start)
    head, tail = common_ends(segments, result)
    old, new = segments[head : len(segments) - tail], result[head : len(result) - tail]
    return [Splice(head, old, new)] if old or new else []


def replace_time_range(
    segments: Sequence[Segment], start: float, end: float, fresh: Sequence[Segment]
) -> Change:
    """Put newly transcribed segments in place of what is said from `start` to `end`.

    Words outside the range stay, even where a segment straddles its edge. Speakers carry over.
    """
    if not fresh:
        return []
    first = next((i for i, s in enumerate(segments) if s.end > start or s.start >= start), len(segments))
    last = first
    while last < len(segments) and segments[last].start < end:
        last += 1
    old = segments[first:last]
    if not old:
        return [Splice(first, [], list(fresh))]
    named = [
        replace(new, speaker=was.speaker, speaker_probability=was.speaker_probability)
        for new in fresh
        for was in [old[segment_at(old, middle(new))]]
    ]
    # Where people talk at once, more than one segment straddles an edge.
    before = [part for segment in old for part in _part(segment, None, start)]
    after = [part for segment in old for part in _part(segment, end, None)]
    return [Splice(first, old, [*before, *named, *sorted(after, key=lambda part: part.start)])]


def middle(item: Segment | Word) -> float:
    return (item.start + item.end) / 2


def _part(segment: Segment, after: float | None, before: float | None) -> list[Segment]:
    """The words of `segment` spoken after one time, or before another."""
    spans = [
        span
        for span in word_spans(segment)
        if (after is None or middle(span.word) > after) and (before is None or middle(span.word) < before)
    ]
    if not spans:
        return []
    words = tuple(span.word for span in spans) if has_word_times(segment) else ()
    text = "".join(word.word for word in words) or " " + line_of(segment)[spans[0].first : spans[-1].last]
    start = segment.start if after is None else spans[0].word.start
    end = segment.end if before is None else spans[-1].word.end
    return [replace(segment, start=start, end=end, text=text, words=words)]
