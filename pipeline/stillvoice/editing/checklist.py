"""The places to check, followed through edits.

A place is a stretch of time. It stays open while doubted words lie in it, so correcting or confirming
closes it and undoing reopens it, with no need to rank the whole transcript again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillvoice.doubts import Place, speaker_doubt
from stillvoice.editing.operations import middle, segment_at
from stillvoice.editing.text import line_of, word_spans
from stillvoice.transcript import Segment
from stillvoice.transcript.cutting import has_word_times


class Spot(NamedTuple):
    """An open place, as characters `first:last` of a segment. Missed speech has no characters."""

    segment: int
    first: int
    last: int
    place: Place


class Checklist:
    def __init__(self, places: Sequence[Place]) -> None:
        self._places = sorted(places, key=lambda place: place.start)
        self._starts = [place.start for place in self._places]
        self._longest = max((place.end - place.start for place in places), default=0.0)
        self._dismissed: set[Place] = set()

    def dismiss(self, place: Place) -> None:
        """Close a place that has no words to confirm."""
        self._dismissed.add(place)

    def ranges(self, segment: Segment) -> list[tuple[int, int]]:
        """The doubted parts of a segment's line."""
        low = bisect_left(self._starts, segment.start - self._longest)
        near = self._places[low : bisect_right(self._starts, segment.end)]
        found = (_doubted(segment, place) for place in near if place.text)
        return list(dict.fromkeys(filter(None, found)))

    def spots(self, segments: Sequence[Segment]) -> Iterator[Spot]:
        """The open places in reading order."""
        seen = set()  # speakers that were found twice may be doubted twice
        for place in self._places if segments else ():
            if (spot := self._spot(segments, place)) and not (place.about_speaker and spot.segment in seen):
                seen |= {spot.segment} if place.about_speaker else set()
                yield spot

    def _spot(self, segments: Sequence[Segment], place: Place) -> Spot | None:
        first, last = segment_at(segments, place.start), segment_at(segments, place.end)
        if place.text:
            for index in range(max(0, first - 1), last + 1):
                if found := _doubted(segments[index], place):
                    return Spot(index, *found, place)
            return None
        words = (word for segment in segments[first : last + 1] for word in segment.words)
        if place in self._dismissed or any(place.start < middle(w) < place.end for w in words):
            return None
        end = len(line_of(segments[first])) if segments[first].start <= place.start else 0
        return Spot(first, end, end, place)


def _doubted(segment: Segment, place: Place) -> tuple[int, int] | None:
    if segment.end < place.start or segment.start > place.end:
        return None
    if place.about_speaker or not has_word_times(segment):
        doubted = speaker_doubt(segment) if place.about_speaker else segment.flags
        return (0, len(line_of(segment))) if doubted and place.start <= middle(segment) <= place.end else None
    spans = [
        span
        for span in word_spans(segment)
        if span.word.probability < 1 and place.start <= middle(span.word) <= place.end
    ]
    return (spans[0].first, spans[-1].last) if spans else None
