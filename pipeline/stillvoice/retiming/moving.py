"""Giving every cue its new times, also those without speech and those of scenes that were cut."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stillvoice.retiming.evidence import Speech
from stillvoice.retiming.fitting import Part
from stillvoice.retiming.search import OVERLAP
from stillvoice.transcript import Segment

#: How long a cue lasts that has no place in the recording. No format may be given less.
INSTANT = 0.001


def move(
    segments: Sequence[Segment], rate: float, parts: Sequence[Part], speech: Speech
) -> list[Segment | None]:
    """`segments` are in order of time. None stands for one that has no place in the recording."""
    starts = [segment.start for segment in segments]
    offsets: list[float | None] = [parts[0].offset] * len(segments)
    for before, after in pairwise(parts):
        first = bisect_left(starts, before.cues[-1].start + INSTANT / 2)
        stop = max(first, bisect_left(starts, after.cues[0].start))
        leave, enter = _cut_between(segments[first:stop], before, after, rate, speech)
        offsets[first + leave : first + enter] = [None] * (enter - leave)
        offsets[first + enter :] = [after.offset] * (len(segments) - first - enter)
    moved = [_moved(segment, rate, offset) for segment, offset in zip(segments, offsets, strict=True)]
    # A cue that lingered before a cut gives way to the next.
    shown = [(index, segment) for index, segment in enumerate(moved) if segment]
    for (index, segment), (later, following) in pairwise(shown):
        if offsets[index] != offsets[later] and segment.start < following.start < segment.end:
            moved[index] = stretched(segment, segment.start, following.start)
    return moved


def stretched(segment: Segment, start: float, end: float) -> Segment:
    pace = (end - start) / (segment.end - segment.start) if segment.end > segment.start else 0.0

    def time(old: float) -> float:
        return round(start + (old - segment.start) * pace, 3)

    words = tuple(replace(word, start=time(word.start), end=time(word.end)) for word in segment.words)
    return replace(segment, start=round(start, 3), end=round(end, 3), words=words)


def _moved(segment: Segment, rate: float, offset: float | None) -> Segment | None:
    if offset is None:
        return None
    start, end = segment.start * rate + offset, max(segment.start, segment.end) * rate + offset
    return stretched(segment, max(0.0, start), end) if start >= 0 or end >= 0.1 else None


def _cut_between(
    loose: Sequence[Segment], before: Part, after: Part, rate: float, speech: Speech
) -> tuple[int, int]:
    """How many of the cues between two parts go with the first, and from which on they go with the second."""
    ends = [before.cues[-1].end, *(segment.end for segment in loose)]
    starts = [*(segment.start for segment in loose), after.cues[0].start]
    lost = (before.offset - after.offset - OVERLAP) / rate

    def over_speech(offset: float) -> list[float]:
        """For each count of cues, how much of them would be shown over speech that is not theirs."""
        times = speech.said_by([edge * rate + offset for cue in loose for edge in (cue.start, cue.end)])
        return [0.0, *(times[1::2] - times[::2]).cumsum().tolist()]

    early, late = over_speech(before.offset), over_speech(after.offset)
    choices = []
    for leave, end in enumerate(ends):
        enter = max(leave, bisect_left(starts, end + lost))
        if enter < len(starts) or not leave:
            enter = min(enter, len(loose))
            # Scenes end in pauses.
            cost = early[leave] + late[-1] - late[enter] - 0.1 * min(5.0, starts[leave] - end)
            choices.append((enter - leave + cost, leave, enter))
    return min(choices)[1:]
