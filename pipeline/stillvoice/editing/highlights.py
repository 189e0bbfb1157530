"""Finding a highlight's words, and keeping it on them through edits.

Times alone would not do: people talk at once, and text without word times moves with every edit. So a
highlight also holds its text, and both are renewed with each change.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from typing import NamedTuple

from stillvoice.editing.text import common_ends, line_of, word_spans
from stillvoice.errors import OptionError
from stillvoice.text.spacing import needs_space, one_line
from stillvoice.transcript import Highlight, Segment
from stillvoice_models.base.phrases import phrase

#: About 20 minutes of speech. Each key that is typed inside a highlight reads all of it.
MAX_HIGHLIGHT_CHARACTERS = 20_000
MAX_NOTE_CHARACTERS = 10_000

Highlights = tuple[Highlight, ...]
#: A segment's index, and an offset in its line.
Position = tuple[int, int]


class Placed(NamedTuple):
    """A word, as characters `first:last` in the line of the segment at `number`."""

    number: int
    first: int
    last: int
    start: float
    end: float
    text: str
    segment: Segment

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


def in_order(highlights: Iterable[Highlight]) -> Highlights:
    return tuple(sorted(highlights, key=lambda highlight: highlight.start))


def of_selection(segments: Sequence[Segment], first: Position, last: Position) -> Highlight | None:
    """A highlight of the words that a selection touches."""
    chosen = segments[first[0] : last[0] + 1]
    if sum(len(segment.text) for segment in chosen[:-1]) - first[1] + last[1] > MAX_HIGHLIGHT_CHARACTERS:
        raise OptionError(
            phrase("A highlight holds {limit} characters; select less text.", limit=MAX_HIGHLIGHT_CHARACTERS)
        )
    words = [
        word
        for word in _placed(chosen, first[0])
        if first < (word.number, word.last) and (word.number, word.first) < last
    ]
    return _on(words, "") if words else None


def locate(segments: Sequence[Segment], highlight: Highlight) -> list[Placed]:
    """Its words in reading order. If its text is not there, as after an edit by hand, its times decide."""
    if not highlight.text and highlight.end <= highlight.start:
        return []
    # Segments are nearly always in order of time, which spares reading them all.
    low, high = (bisect_right(segments, t, key=lambda s: s.start) for t in (highlight.start, highlight.end))
    low = max(0, low - 2)
    if (words := _search(segments[low:high], low, highlight)) and _on(words, highlight.note) == highlight:
        return words
    return _search(segments, 0, highlight)


def anchored(highlights: Iterable[Highlight], segments: Sequence[Segment]) -> Highlights:
    """On the words that another transcript of the same recording has at their times, if it has any."""
    found = ((highlight, _search(segments, 0, replace(highlight, text=""))) for highlight in highlights)
    return in_order(_on(words, old.note) if words else replace(old, text="") for old, words in found)


def _search(segments: Sequence[Segment], origin: int, highlight: Highlight) -> list[Placed]:
    start, end = highlight.start, highlight.end
    near = [
        number
        for number, s in enumerate(segments)
        if (s.start <= end and start <= s.end)
        or (s.words and s.words[0].start <= end and start <= s.words[-1].end)
    ]
    words = _placed(segments[near[0] : near[-1] + 1], origin + near[0]) if near else []
    if found := list(_occurrences(words, _squeezed(highlight.text))):
        first, stop = min(
            found, key=lambda f: abs(words[f[0]].start - start) + abs(words[f[1] - 1].end - end)
        )
        return words[first:stop]
    inside = [place for place, word in enumerate(words) if start < word.middle < end]
    return words[inside[0] : inside[-1] + 1] if inside else []


def line_ranges(words: Iterable[Placed]) -> Iterator[tuple[int, int, int]]:
    """For each segment that the words lie in, its index and the characters of its line."""
    for number, group in groupby(words, lambda word: word.number):
        run = list(group)
        yield number, run[0].first, run[-1].last


def text_of(words: Sequence[Placed]) -> str:
    segments, text = {word.number: word.segment for word in words}, ""
    for number, first, last in line_ranges(words):
        segment = segments[number]
        text += " " * needs_space(text, segment.text) + line_of(segment)[first:last]
    return one_line(text)


def followed(
    highlights: Highlights, segments: Sequence[Segment], first: int, count: int, new: Sequence[Segment]
) -> Highlights:
    """The highlights once `count` of the segments, from index `first`, have become `new`.

    One that loses all its words goes, unless it has a note: that stays, at the moment where they began.
    """
    around = segments[max(0, first - 1) : first + count + 1]
    if not highlights or not around:
        return highlights
    start = min(min(s.start, s.words[0].start) if s.words else s.start for s in around)
    end = max(max(s.end, s.words[-1].end) if s.words else s.end for s in around)
    edit: _Edit | None = None
    kept = []
    for highlight in highlights:
        words = locate(segments, highlight) if highlight.start <= end and start <= highlight.end else []
        if not words or words[-1].number < first or words[0].number >= first + count:
            kept.append(highlight)
            continue
        edit = edit or _Edit(first, segments[first : first + count], new)
        if words := edit.carry(words):
            kept.append(_on(words, highlight.note))
        elif highlight.note:
            kept.append(replace(highlight, end=highlight.start, text=""))
    return in_order(kept)


class _Edit:
    """Which new words stand for which old ones."""

    def __init__(self, first: int, old: Sequence[Segment], new: Sequence[Segment]) -> None:
        self._first, self._stop, self._grown = first, first + len(old), len(new) - len(old)
        self._old, self._new = _placed(old, first), _placed(new, first)
        self._places = {(word.number, word.first): place for place, word in enumerate(self._old)}
        # Times tell equal words apart. Where they have changed, the text has to do.
        self._blocks = [
            block
            for a, b in self._matched(range(len(self._old)), range(len(self._new)), timed=True)
            for block in self._matched(a, b, timed=False)
        ]

    def carry(self, words: list[Placed]) -> list[Placed]:
        before = [word for word in words if word.number < self._first]
        after = [w._replace(number=w.number + self._grown) for w in words if w.number >= self._stop]
        held = [self._places[w.number, w.first] for w in words if self._first <= w.number < self._stop]
        heirs = list(self._heirs(held[0], held[-1] + 1)) if held else []
        low = 0 if before else min(heirs, default=len(self._new))
        high = len(self._new) if after else max(heirs, default=-1) + 1
        return before + self._new[low:high] + after

    def _heirs(self, low: int, high: int) -> Iterator[int]:
        for old, new in self._blocks:
            held = range(max(low, old.start), min(high, old.stop))
            if not held or not new:
                continue
            if len(old) == len(new):
                yield from new[held.start - old.start : held.stop - old.start]
            elif held == old:
                yield from new
            else:
                start, end = self._old[held[0]].start, self._old[held[-1]].end
                inside = [place for place in new if start <= self._new[place].middle <= end]
                yield from inside or [min(new, key=lambda p: abs(2 * self._new[p].middle - start - end))]

    def _matched(self, old: range, new: range, *, timed: bool) -> Iterator[tuple[range, range]]:
        """Both ranges, cut into stretches that are alike and stretches that took each other's place."""
        a, b = (
            [f"{word.text} {word.start}" if timed else word.text for word in words[part.start : part.stop]]
            for words, part in ((self._old, old), (self._new, new))
        )
        head, tail = common_ends(a, b)
        yield old[:head], new[:head]
        matcher = SequenceMatcher(None, a[head : len(a) - tail], b[head : len(b) - tail])
        for _, i, stop_i, j, stop_j in matcher.get_opcodes():
            yield old[head + i : head + stop_i], new[head + j : head + stop_j]
        yield old[len(a) - tail :], new[len(b) - tail :]


def _placed(segments: Sequence[Segment], origin: int) -> list[Placed]:
    return [
        Placed(number, first, last, word.start, word.end, _squeezed(line[first:last]), segment)
        for number, segment in enumerate(segments, origin)
        for line in [line_of(segment)]
        for first, last, word in word_spans(segment)
    ]


def _on(words: Sequence[Placed], note: str) -> Highlight:
    return Highlight(min(word.start for word in words), max(word.end for word in words), text_of(words), note)


def _occurrences(words: Sequence[Placed], wanted: str) -> Iterator[tuple[int, int]]:
    joined, offsets = "".join(word.text for word in words), [0, *accumulate(len(w.text) for w in words)]
    for first, offset in enumerate(offsets):
        if wanted and joined.startswith(wanted, offset):
            yield first, bisect_left(offsets, offset + len(wanted))


def _squeezed(text: str) -> str:
    return "".join(text.split())
