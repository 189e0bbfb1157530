"""Cutting a segment between its words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stillvoice.transcript.types import Segment


def has_word_times(segment: Segment) -> bool:
    return bool(segment.words) and "".join(word.word for word in segment.words) == segment.text


def may_be_cut(segment: Segment) -> bool:
    """Whether it can be cut without asking. Somebody meant a fixed cue to stay one."""
    return has_word_times(segment) and segment.cue is None


def time_within(segment: Segment, time: float) -> float:
    """The time of a cut. The words of a fixed cue may lie outside it, but its parts may not."""
    return min(max(time, segment.start), segment.end) if segment.cue else time


def cut(segment: Segment, places: Sequence[int]) -> list[Segment]:
    """A new part starts at each of these words. The parts keep the segment's text, words, start and end."""
    if not places:
        return [segment]
    words = segment.words
    return [
        replace(
            segment,
            start=time_within(segment, words[first].start) if first else segment.start,
            end=time_within(segment, words[stop - 1].end) if stop < len(words) else segment.end,
            text="".join(word.word for word in words[first:stop]),
            words=words[first:stop],
            starts_paragraph=segment.starts_paragraph and not first,
        )
        for first, stop in pairwise([0, *places, len(words)])
    ]


def changes(labels: Sequence[object]) -> list[int]:
    """The places at which a label differs from the one before."""
    return [place for place, (before, label) in enumerate(pairwise(labels), 1) if label != before]
