"""Fixing cues as they are shown, and handing them back to the automatic cutting."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stillvoice.cues.cue_text import markup
from stillvoice.cues.cutting import without_label
from stillvoice.cues.markup import Marked
from stillvoice.cues.sheet import CueSheet, Source
from stillvoice.cues.timing import MAX_WAIT
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.subtitles.parts import concatenated, letter_total, part
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import FixedCue, Segment


def as_fixed(sheet: CueSheet, row: int) -> Segment:
    """A segment that is shown just as that cue is."""
    cue = sheet.cues[row]
    if cue.fixed:
        return sheet.segments[sheet.span(row).start]
    written = markup(Marked(without_label(cue.text, cue.pieces)), "srt")
    return replace(
        concatenated(parts_of(sheet, row)), start=cue.start / 1000, end=cue.end / 1000, cue=FixedCue(written)
    )


def parts_of(sheet: CueSheet, row: int) -> list[Segment]:
    return [part(sheet.segments[index], first, last) for index, first, last in sheet.sources(row)]


def replacing(sheet: CueSheet, rows: Mapping[int, Sequence[Segment]]) -> Change:
    """Put segments in place of the words of cues. The transcript stays in order of time."""
    rows = _with_neighbours(sheet, rows)
    taken: dict[int, list[Source]] = defaultdict(list)
    placed: list[tuple[tuple[int, int], Segment]] = []
    for row, segments in rows.items():
        sources = sheet.sources(row)
        placed += [(sources[0][:2], segment) for segment in segments]
        for source in sources:
            taken[source.segment].append(source)
    if not taken:
        return []
    every, first, stop = sheet.segments, min(taken), max(taken) + 1
    for index in range(first, stop):
        placed += (
            _remains(every[index], index, taken[index]) if index in taken else [((index, 0), every[index])]
        )
    starts = [segment.start for _, segment in placed]
    while starts and first and every[first - 1].start > min(starts):
        first -= 1
        placed.append(((first, 0), every[first]))
    while starts and stop < len(every) and every[stop].start < max(starts):
        placed.append(((stop, 0), every[stop]))
        stop += 1
    new = [segment for _, segment in sorted(placed, key=lambda pair: (pair[1].start, pair[0]))]
    old = list(every[first:stop])
    if not new and len(old) == len(every):
        new = [Segment(old[0].start, old[0].start, "")]  # somewhere to type
    return [] if new == old else [Splice(first, old, new)]


def release(sheet: CueSheet, rows: range) -> Change:
    """Leave it to the limits again where these cues are cut. Their tags go."""
    cues, low, high = sheet.cues, 0.0, float("inf")
    # A cue may have been dragged off its words, which then have to stay between its neighbours.
    if rows.start:
        before = cues[rows.start - 1]
        low = (before.end if before.fixed else before.pieces[-1].start) / 1000
    if rows.stop < len(cues):
        after = cues[rows.stop]
        high = (after.start if after.fixed else after.pieces[0].start) / 1000
    released = {}
    for row in rows:
        if cues[row].fixed and cues[row].text:
            segment = as_fixed(sheet, row)
            released[row] = [_within(segment, min(low, segment.start), max(high, segment.end))]
            low = (released[row][0].words or released[row])[-1].start
    return replacing(sheet, released)


def _within(segment: Segment, low: float, high: float) -> Segment:
    def kept(time: float) -> float:
        return min(max(time, low), high)

    words = tuple(replace(word, start=kept(word.start), end=kept(word.end)) for word in segment.words)
    ends = words or (segment,)
    return replace(segment, start=ends[0].start, end=ends[-1].end, words=words, cue=None)


def _remains(segment: Segment, index: int, taken: list[Source]) -> Iterator[tuple[tuple[int, int], Segment]]:
    done, total = 0, letter_total(segment.text)
    for _, first, last in [*sorted(taken), (index, total, total)]:
        if done < first:
            yield (index, done), part(segment, done, first)
        done = last


def _with_neighbours(sheet: CueSheet, rows: Mapping[int, Sequence[Segment]]) -> dict[int, Sequence[Segment]]:
    """Fast speech is shown late. A cue whose words would then change sides with a fixed one is fixed too."""
    found, waiting, cues = dict(rows), list(rows), sheet.cues
    while waiting:
        row = waiting.pop()
        fixed = [segment for segment in found[row] if segment.cue]
        for other in (row - 1, row + 1) if fixed else ():
            if other in found or not 0 <= other < len(cues) or cues[other].fixed:
                continue
            if other < row:
                crosses = cues[other].pieces[-1].start > milliseconds(fixed[0].start)
            else:
                said, opening = cues[other].pieces[0].start, parts_of(sheet, other)[0].start
                crosses = opening < fixed[-1].start or milliseconds(fixed[-1].end) - said > MAX_WAIT
            if crosses:
                found[other] = [as_fixed(sheet, other)]
                waiting.append(other)
    return found
