"""All the cues of a transcript, kept up to date without cutting them all again.

After a change, only the segments around it are cut. Where a cue on each side comes out as it was, what lies
beyond it stands. That is certain once a pause, another speaker or a fixed cue parts each from the change.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, count, groupby, islice
from operator import is_not
from typing import NamedTuple

from stillvoice.cues.cue import Cue
from stillvoice.cues.cutting import cut_cues
from stillvoice.cues.limits import Breach, breaches
from stillvoice.cues.memo import Memo
from stillvoice.cues.pieces import count_letters
from stillvoice.cues.style import SubtitleStyle
from stillvoice.text.spacing import one_line
from stillvoice.transcript import Segment, Transcript
from stillvoice.transcript.lone_speaker import has_lone_speaker

#: How many characters are cut again on each side of a change, at first.
_MARGIN = 200
#: How many segments may be said while an earlier one goes on.
_MOST_INTERRUPTIONS = 100


class Source(NamedTuple):
    """Letters `first:last` of a segment, as `count_letters` counts them."""

    segment: int
    first: int
    last: int


@dataclass(frozen=True)
class CueSheet:
    """It never changes, so any thread may use it. A cue's place in `cues` is its *row*."""

    #: Whatever is known about the transcript; its segments are not used.
    details: Transcript
    style: SubtitleStyle
    labelled: bool
    segments: Sequence[Segment]
    cues: Sequence[Cue]
    breaches: Sequence[tuple[Breach, ...]]
    #: What to add to each cue's indices, which count from where the cutting began.
    _bases: Sequence[int]
    #: False after a quick update in the midst of long unbroken speech, which may move breaks far away.
    is_exact: bool = True
    _memo: Memo = field(default_factory=Memo, compare=False)

    @classmethod
    def of(cls, transcript: Transcript, style: SubtitleStyle) -> "CueSheet":
        """The cues of SRT. Those from a format that keeps names out of the text are shown without them."""
        segments = transcript.segments
        labelled = _is_labelled(segments, style)
        cues = cut_cues(transcript, style, label_speakers=labelled)
        found = _breaches(cues, None, style, transcript.language)
        return cls(transcript, style, labelled, segments, cues, found, [0] * len(cues))

    def span(self, row: int) -> range:
        """The segments from the first to the last that a cue shows."""
        first, last = self.cues[row].segments
        return range(self._bases[row] + first, self._bases[row] + last + 1)

    def sources(self, row: int) -> list[Source]:
        """What a cue shows, in that order."""
        cue, base = self.cues[row], self._bases[row]
        if cue.fixed:
            return [Source(base + cue.segments[0], 0, count_letters("".join([p.text for p in cue.pieces])))]
        found = []
        for segment, group in groupby(cue.pieces, lambda piece: piece.segment):
            pieces = list(group)
            last = pieces[-1].letter + count_letters(pieces[-1].text[pieces[-1].label :])
            found.append(Source(base + segment, pieces[0].letter, last))
        return found

    def row_at(self, time: int) -> int:
        """The last cue that starts by that millisecond, or the first."""
        return max(0, bisect_right(self.cues, time, key=lambda cue: cue.start) - 1)

    def shown_at(self, time: int) -> list[Cue]:
        row = self.row_at(time)
        near = self.cues[max(0, row - _MOST_INTERRUPTIONS) : row + 1]
        return [cue for cue in near if cue.start <= time < cue.end]

    def row_of(self, segment: int, letter: int) -> int:
        """The cue that shows a letter of a segment, or else the nearest in time."""
        near, before = self.row_at(round(self.segments[segment].start * 1000)), None
        for row in range(max(0, near - _MOST_INTERRUPTIONS), min(len(self.cues), near + 1000)):
            if segment in self.span(row):
                for source in self.sources(row):
                    if source.segment == segment and letter < source.last:
                        return row
                    before = row if source.segment == segment else before
        return near if before is None else before

    def updated(self, segments: Sequence[Segment], *, quickly: bool = False) -> "CueSheet":
        """For the same transcript after edits. Segments that did not change must be the same objects."""
        if not self.distance(new := tuple(segments)):
            return self
        head, tail = self._unchanged(new)
        if self._labels_change(new):
            return CueSheet.of(replace(self.details, segments=new), self.style)
        margin = _MARGIN
        while not (sheet := _Recut(self, new, head, tail, margin).sheet(quickly)):
            margin *= 3
        return sheet

    def updated_nearby(self, segments: Sequence[Segment]) -> "CueSheet | None":
        """Quickly, or None if the change moves breaks far away, as it can in speech without punctuation."""
        if not self.distance(new := tuple(segments)):
            return self
        if self._labels_change(new):
            return None
        tries = (_Recut(self, new, *self._unchanged(new), margin) for margin in (_MARGIN, 3 * _MARGIN))
        return next(filter(None, (each.sheet(quickly=True) for each in tries)), None)

    def distance(self, segments: Sequence[Segment]) -> int:
        """How many segments lie from the first to the last that changed."""
        return max(len(self.segments), len(segments)) - sum(self._unchanged(segments))

    def _labels_change(self, new: Sequence[Segment]) -> bool:
        """As when a lone speaker is named. Only an edit of speakers has the whole text looked through."""
        head, tail = self._unchanged(new)
        before, after = ({s.speaker for s in each[head : len(each) - tail]} for each in (self.segments, new))
        return before != after and _is_labelled(new, self.style) != self.labelled

    def _unchanged(self, new: Sequence[Segment]) -> tuple[int, int]:
        """At the start, and how many more at the end. Each key asks, so no loop is Python's own."""
        old, most = self.segments, min(len(self.segments), len(new))
        head = next(compress(count(), map(is_not, old, new)), most)
        from_end = islice(map(is_not, reversed(old), reversed(new)), most - head)
        return head, next(compress(count(), from_end), most - head)


def _is_labelled(segments: Sequence[Segment], style: SubtitleStyle) -> bool:
    is_srt = all(segment.cue.format == "srt" for segment in segments if segment.cue)
    return style.speaker_names and is_srt and not has_lone_speaker(segments)


class _Recut:
    """The cues of the changed segments, between `head` and `tail` unchanged ones, with a margin."""

    def __init__(self, old: CueSheet, segments: Sequence[Segment], head: int, tail: int, margin: int) -> None:
        self._old, self._segments = old, segments
        self._head, self._stop, self._growth = head, len(segments) - tail, len(segments) - len(old.segments)
        changed = [*segments[head : self._stop], *old.segments[head : self._stop - self._growth]]
        start, end = min(s.start for s in changed), max(s.end for s in changed)
        before = range(head - 1, -1, -1)
        after = range(self._stop, len(segments))
        # Whatever is said at the same time takes turns with the change.
        at_once = [i for i in before[:_MOST_INTERRUPTIONS] if segments[i].end > start]
        at_once += [i for i in after[:_MOST_INTERRUPTIONS] if segments[i].start < end]
        self._low = _reach(segments, range(min([head, *at_once]) - 1, -1, -1), margin, 0)
        last = max([self._stop - 1, *at_once])
        self._high = _reach(segments, range(last + 1, len(segments)), margin, len(segments) - 1) + 1
        part = replace(old.details, segments=tuple(segments[self._low : self._high]))
        self._cues = cut_cues(part, old.style, label_speakers=old.labelled, memo=old._memo)

    def sheet(self, quickly: bool) -> CueSheet | None:
        """None if the margin is too narrow."""
        old, cues, low = self._old, self._cues, self._low
        before = next((n for n, cue in enumerate(cues) if low + cue.segments[1] >= self._head), len(cues))
        after = next((n + 1 for n in reversed(range(len(cues))) if low + cues[n].segments[0] < self._stop), 0)
        left = (-1, -1, True) if low == 0 else self._anchor(range(before - 1, -1, -1), 0, quickly)
        right = (
            (len(cues), len(old.cues), True)
            if self._high == len(self._segments)
            else self._anchor(range(after, len(cues)), self._growth, quickly)
        )
        if not left or not right:
            return None
        fresh, first, stop = cues[left[0] + 1 : right[0]], left[1] + 1, right[1]
        if not self._accounts_for(range(first, stop), fresh):
            return None
        rows = [*old.cues[:first], *fresh, *old.cues[stop:]]
        # The cue before has a new neighbour.
        checked, following = max(0, first - 1), old.cues[stop] if stop < len(old.cues) else None
        found = _breaches(rows[checked : first + len(fresh)], following, old.style, old.details.language)
        return replace(
            old,
            segments=self._segments,
            cues=rows,
            breaches=[*old.breaches[:checked], *found, *old.breaches[stop:]],
            _bases=[*old._bases[:first], *[low] * len(fresh), *map(self._growth.__add__, old._bases[stop:])],
            is_exact=old.is_exact and left[2] and right[2],
        )

    def _anchor(self, outward: range, moved: int, quickly: bool) -> tuple[int, int, bool] | None:
        """A cue that is as it was: its place here, its old row, and whether it is certain."""
        near, beyond = None, False
        for place in outward:
            cue = self._cues[place]
            beyond = beyond or (outward.step > 0 and cue.opens)
            if (beyond or not near) and (row := self._old_row(cue, moved)) is not None:
                if beyond:
                    return place, row, True
                near = place, row, False
            beyond = beyond or cue.opens
        return near if quickly else None

    def _old_row(self, cue: Cue, moved: int) -> int | None:
        old = self._old
        for row in range(old.row_at(cue.start), -1, -1) if old.cues else ():
            was = old.cues[row]
            if was.start != cue.start:
                break
            if old.span(row).start + moved == self._low + cue.segments[0] and _look(was) == _look(cue):
                return row
        return None

    def _accounts_for(self, rows: range, fresh: Sequence[Cue]) -> bool:
        """Segments that are out of order may show up among cues that are far away in the list."""
        if (self._low, self._high) == (0, len(self._segments)):
            return True
        old, inside = self._old, range(self._low, self._high - self._growth)
        if not all(span[0] in inside and span[-1] in inside for span in map(old.span, rows)):
            return False
        gone = old.segments[self._head : self._stop - self._growth]
        come = self._segments[self._head : self._stop]
        return _weight(fresh) - _weight(old.cues[rows.start : rows.stop]) == _letters(come) - _letters(gone)


def _look(cue: Cue) -> tuple[object, ...]:
    return cue.end, cue.lines, cue.opens, cue.fixed, [piece.letter for piece in cue.pieces[:1]]


def _weight(cues: Sequence[Cue]) -> int:
    return count_letters("".join([piece.text[piece.label :] for cue in cues for piece in cue.pieces]))


def _letters(segments: Sequence[Segment]) -> int:
    return sum(count_letters(one_line(segment.text)) for segment in segments)


def _reach(segments: Sequence[Segment], outward: range, margin: int, end: int) -> int:
    """The index at which that many characters have been passed."""
    for index in outward:
        if (margin := margin - len(segments[index].text)) <= 0:
            return index
    return end


def _breaches(
    cues: Sequence[Cue], after: Cue | None, style: SubtitleStyle, language: str | None
) -> list[tuple[Breach, ...]]:
    pairs = zip(cues, [*cues[1:], after], strict=False)
    return [breaches(cue, following, style, language) for cue, following in pairs]
