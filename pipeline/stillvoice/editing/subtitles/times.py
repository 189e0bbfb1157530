"""Moving cues and their edges. A neighbour that is in the way is shortened, so none comes to overlap."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stillvoice.cues.sheet import CueSheet
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.subtitles.fixing import as_fixed, replacing
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.serialization import MAX_SECONDS

#: In milliseconds. No move makes a cue briefer.
BRIEFEST = 200


class Move(NamedTuple):
    """What retiming did to a segment, in seconds."""

    old_start: float
    old_end: float
    start: float
    end: float


def room(sheet: CueSheet, rows: range) -> tuple[int, int]:
    """The earliest start and the latest end that these cues can have."""
    cues, spare = sheet.cues, BRIEFEST + milliseconds(sheet.style.gap)
    before, after = _neighbours(sheet, rows)
    start, end = _extent(sheet, rows)
    earliest = 0 if before is None else min(start, cues[before].start + spare)
    return earliest, MAX_SECONDS * 1000 if after is None else max(end, cues[after].end - spare)


def possible_times(sheet: CueSheet, row: int, start: int | None, end: int | None) -> tuple[int, int]:
    """The nearest to these that a cue can have. None leaves that edge alone."""
    cue, (earliest, latest) = sheet.cues[row], room(sheet, range(row, row + 1))
    briefest = min(BRIEFEST, cue.end - cue.start)
    if start is not None:
        start = max(earliest, min(start, (cue.end if end is None else latest) - briefest))
    start = cue.start if start is None else start
    return start, cue.end if end is None else min(latest, max(end, start + briefest))


def possible_shift(sheet: CueSheet, rows: range, by: int) -> int:
    (earliest, latest), (start, end) = room(sheet, rows), _extent(sheet, rows)
    return min(max(by, earliest - start), latest - end)


def set_times(sheet: CueSheet, row: int, start: int | None = None, end: int | None = None) -> Change:
    """The words keep their times, since they are said when they are."""
    times, cue = possible_times(sheet, row, start, end), sheet.cues[row]
    if times == (cue.start, cue.end):
        return []
    return _moving(sheet, range(row, row + 1), [timed(as_fixed(sheet, row), *times)])


def shift(sheet: CueSheet, rows: range, by: int) -> Change:
    """The words move with their cues."""
    if not (by := possible_shift(sheet, rows, by)):
        return []

    def later(time: float) -> float:
        return max(0, milliseconds(time) + by) / 1000

    def moved(segment: Segment) -> Segment:
        # `replace` takes three times as long, and a film has tens of thousands of words.
        words = tuple([Word(w.word, later(w.start), later(w.end), w.probability) for w in segment.words])
        return replace(segment, start=later(segment.start), end=later(segment.end), words=words)

    return _moving(sheet, rows, [moved(as_fixed(sheet, row)) for row in rows])


def take_times(segments: Sequence[Segment], moves: Sequence[Move]) -> Change:
    """Take over a retiming. A cue that was changed in the meantime moves with the one before it."""
    from stillvoice.retiming.moving import stretched  # late, since it loads NumPy

    ordered, exact = sorted(moves), {move[:2]: move for move in moves}

    def moved(segment: Segment) -> Segment:
        if move := exact.get((segment.start, segment.end)):
            return segment if move[:2] == move[2:] else stretched(segment, move.start, move.end)
        near = ordered[max(0, bisect_right(ordered, segment.start, key=lambda move: move.old_start) - 1)]
        by = max(near.start - near.old_start, -segment.start)
        return stretched(segment, segment.start + by, segment.end + by) if by else segment

    new = sorted(map(moved, segments), key=lambda segment: segment.start)
    return [] if new == list(segments) else [Splice(0, list(segments), new)]


def timed(segment: Segment, start: int, end: int) -> Segment:
    return replace(segment, start=start / 1000, end=end / 1000)


def _moving(sheet: CueSheet, rows: range, segments: list[Segment]) -> Change:
    cues, gap = sheet.cues, milliseconds(sheet.style.gap)
    new = {row: [segment] for row, segment in zip(rows, segments, strict=True)}
    start, end = milliseconds(segments[0].start), milliseconds(max(segment.end for segment in segments))
    (before, after), (was_start, was_end) = _neighbours(sheet, rows), _extent(sheet, rows)
    if before is not None and start < min(was_start, cues[before].end + gap):
        new[before] = [timed(as_fixed(sheet, before), cues[before].start, start - gap)]
    if after is not None and end > max(was_end, cues[after].start - gap):
        new[after] = [timed(as_fixed(sheet, after), end + gap, cues[after].end)]
    return replacing(sheet, new)


def _extent(sheet: CueSheet, rows: range) -> tuple[int, int]:
    return sheet.cues[rows.start].start, max(sheet.cues[row].end for row in rows)


def _neighbours(sheet: CueSheet, rows: range) -> tuple[int | None, int | None]:
    """Imported cues that share the screen with these, such as signs, are passed over."""
    cues, (start, end) = sheet.cues, _extent(sheet, rows)
    return (
        next((row for row in range(rows.start - 1, -1, -1) if cues[row].end <= start), None),
        next((row for row in range(rows.stop, len(cues)) if cues[row].start >= end), None),
    )
