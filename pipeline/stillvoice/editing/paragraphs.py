"""Segments as the running text that a person corrects, in which a speaker's turn is one paragraph.

Text without speakers is divided as an exported document is, at its pauses.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.text import common_ends, line_of
from stillvoice.text.scripts import is_cjk
from stillvoice.text.sentences import ends_sentence
from stillvoice.text.spacing import needs_space
from stillvoice.transcript import Segment

#: A long turn is divided at the first sentence's end past the first length. Each key lays out its whole
#: paragraph, so any segment's end will do past the second.
LONG_CHARACTERS = 600
TOO_LONG_CHARACTERS = 2000
#: After a pause this long, a reader needs a new time in the margin.
LONG_PAUSE_SECONDS = 30.0
#: (characters so far, seconds of pause): the longer a paragraph, the less it takes to end it.
_BREAKS_AFTER_A_SENTENCE = ((0, 2.0), (300, 0.8), (600, 0.0))
_BREAKS_ANYWHERE = ((0, 5.0), (900, 0.5), (1200, 0.0))
_BREAK = "\n"


class Revision(NamedTuple):
    """The text from the start of a paragraph on, before and after a change."""

    number: int
    was: str
    now: str


class Retyping(NamedTuple):
    """From `first` on, `replaced` segments are to read as `lines`."""

    first: int
    replaced: int
    lines: list[str]


class Paragraphs:
    """Where each segment lies in the text. Typing moves no break; other changes regroup what they touch."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        #: What stands before each line: a break, a space or nothing.
        self._gaps: list[str] = []
        #: The index of each paragraph's first segment.
        self._firsts: list[int] = []

    def __len__(self) -> int:
        return len(self._firsts)

    def number_of(self, index: int) -> int:
        """The paragraph that holds a segment."""
        return max(0, bisect_right(self._firsts, index) - 1)

    def indices(self, number: int, count: int = 1) -> range:
        """The segments of `count` paragraphs."""
        first, stop = (
            self._firsts[n] if n < len(self) else len(self._lines) for n in (number, number + count)
        )
        return range(first, stop)

    def offset_of(self, index: int, offset: int) -> int:
        """Where a character of a segment's line lies in its paragraph."""
        if index >= len(self._lines):
            return 0
        start = self._starts(range(self._firsts[self.number_of(index)], index + 1))[-1]
        return start + min(offset, len(self._lines[index]))

    def place_of(self, number: int, offset: int, *, ending: bool = False) -> tuple[int, int]:
        """A segment and an offset in its line. Where two segments touch, `ending` takes the first."""
        if not (indices := self.indices(number)):
            return 0, 0
        starts = self._starts(indices)
        place = bisect_left(self._ends(indices), offset) if ending else bisect_right(starts, offset) - 1
        place = min(place, len(indices) - 1)
        return indices[place], offset - starts[place]

    def follow(self, segments: Sequence[Segment], change: Change) -> Revision:
        """Take in a change that has led to these segments."""
        total = head = tail = len(self._lines)
        for first, old, new in change:
            head, tail = min(head, first), min(tail, total - first - len(old))
            total += len(new) - len(old)
        # The neighbours too, since they may now belong with what has changed.
        number, last = self.number_of(head - 1), self.number_of(len(self._lines) - tail)
        before = self.indices(number, last - number + 1)
        after = range(before.start, before.stop + total - len(self._lines))
        was, fresh = self._text(before), segments[after.start : after.stop]
        lines = list(map(line_of, fresh))
        self._put(before, lines, list(_gaps(fresh, lines)))
        return Revision(number, was, self._text(after))

    def take_typing(self, number: int, count: int, text: str, first: int, last: int) -> Retyping | None:
        """`count` paragraphs now read as `text`, of which at most the characters `first:last` are new."""
        indices = self.indices(number, count)
        was = self._text(indices)
        if was == text:
            return None
        stop = len(was) - (len(text) - last)
        head, tail = common_ends(was[first:stop], text[first:last])
        first, stop, typed = first + head, stop - tail, text[first + head : last - tail]
        starts, ends = self._starts(indices), self._ends(indices)
        low = bisect_right(starts, first) - 1 if stop > first else bisect_left(ends, first)
        # A break that is typed where two segments touch parts them, and opens no third.
        high = bisect_right(starts, stop) - 1 if _BREAK in typed else max(low, bisect_left(ends, stop))
        lines = (was[starts[low] : first] + typed + was[stop : ends[high]]).split(_BREAK)
        touched = indices[low : high + 1]
        self._put(touched, lines, [self._gaps[touched.start], *[_BREAK] * (len(lines) - 1)])
        return Retyping(touched.start, len(touched), lines)

    def settle(self, typing: Retyping, segments: Sequence[Segment]) -> Change:
        """What makes retyped segments say what the text shows.

        A paragraph has one speaker, also when two were joined, and a break typed within a turn is kept.
        """
        change: Change = []
        stop = self.indices(self.number_of(typing.first + len(typing.lines) - 1)).stop
        speaker = segments[typing.first - 1].speaker if typing.first else None
        for index in range(typing.first, stop):
            old = new = segments[index]
            if self._gaps[index] != _BREAK:
                new = (
                    old if old.speaker == speaker else replace(old, speaker=speaker, speaker_probability=1.0)
                )
                new = replace(new, starts_paragraph=False) if new.starts_paragraph else new
            elif index > typing.first:
                new = replace(old, starts_paragraph=old.speaker == speaker)
            if new != old:
                change.append(Splice(index, [old], [new]))
            speaker = new.speaker
        return change

    def _text(self, indices: range) -> str:
        return "".join(self._gaps[index] + self._lines[index] for index in indices).removeprefix(_BREAK)

    def _ends(self, indices: range) -> list[int]:
        """In the text of whole paragraphs, which has no break before the first."""
        sizes = (len(self._gaps[index]) + len(self._lines[index]) for index in indices)
        return list(accumulate(sizes, initial=-len(_BREAK)))[1:]

    def _starts(self, indices: range) -> list[int]:
        return [
            end - len(self._lines[index]) for index, end in zip(indices, self._ends(indices), strict=True)
        ]

    def _put(self, indices: range, lines: list[str], gaps: list[str]) -> None:
        where = slice(indices.start, indices.stop)
        self._lines[where] = lines
        if self._gaps[where] != gaps:
            self._gaps[where] = gaps
            self._firsts = [index for index, gap in enumerate(self._gaps) if gap == _BREAK]


def ends_paragraph(text: str, language: str | None, pause: float) -> bool:
    """Whether prose that has got this far breaks at a pause of so many seconds."""
    pause = max(0.0, pause)
    # A Han character says as much as about three letters.
    length = len(text) * (3 if text and is_cjk(text[-1]) else 1)
    ended = ends_sentence(text, language=language, pause=pause)
    breaks = _BREAKS_AFTER_A_SENTENCE if ended else _BREAKS_ANYWHERE
    return any(length >= characters and pause >= seconds for characters, seconds in breaks)


def _gaps(segments: Sequence[Segment], lines: Sequence[str]) -> Iterator[str]:
    text, before = "", None
    for segment, line in zip(segments, lines, strict=True):
        if before and _continues(before, segment, text):
            spaced = text and line and not text[-1].isspace() and needs_space(text, segment.text)
            gap = " " if spaced else ""
            text += gap + line
        else:
            gap, text = _BREAK, line
        yield gap
        before = segment


def _continues(before: Segment, segment: Segment, text: str) -> bool:
    if segment.speaker != before.speaker or segment.starts_paragraph:
        return False
    pause = segment.start - before.end
    if not segment.speaker:
        if segment.feed != before.feed:  # Unnamed channels are different people.
            return False
        return bool(text.strip() and segment.text.strip()) and not ends_paragraph(
            text, before.language, pause
        )
    is_long = len(text) > LONG_CHARACTERS and (
        len(text) > TOO_LONG_CHARACTERS or ends_sentence(text, language=before.language, pause=pause)
    )
    return not is_long and pause < LONG_PAUSE_SECONDS
