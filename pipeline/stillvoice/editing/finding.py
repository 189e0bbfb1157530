"""Find and replace. A phrase is also found where it runs on into the same speaker's next segment."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import regex

from stillvoice.cues.cue_text import with_present_cue
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.rewrite import rewrite
from stillvoice.editing.text import line_of
from stillvoice.text.scripts import UNSPACED_SCRIPTS
from stillvoice.text.spacing import controls_as_spaces, needs_space
from stillvoice.transcript import Segment

#: No line holds either: what stands for the space between two segments, and for a change of speaker.
_SEAM, _NEW_TURN = "\n", "\0"
_REST_OF_WORD = regex.compile(rf"[^\s{UNSPACED_SCRIPTS}]*")

#: Gives the end of what is replaced at a match, and what takes its place.
Edit = Callable[[regex.Match[str]], tuple[int, str]]


class Piece(NamedTuple):
    """Characters `first:last` in the line of the segment at `number`."""

    number: int
    first: int
    last: int


class RunningText:
    """The segments' lines as one string. It is made once for all the keys of a search."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = list(segments)
        self.lines = list(map(line_of, segments))
        self.starts: list[int] = []
        text, length, before = [], 0, ""
        last_voice: str | int | None = None
        for segment, line in zip(segments, self.lines, strict=True):
            # Without a speaker, the channel or track tells people apart.
            voice = segment.speaker or segment.feed
            gap = _NEW_TURN * (voice != last_voice)
            if not gap and line and before[-1:].strip() and needs_space(before, segment.text):
                gap = _SEAM
            text.append(gap + line)
            self.starts.append(length + len(gap))
            length, before, last_voice = length + len(text[-1]), line or before, voice
        self.string = "".join(text)


class Matches:
    """All of them, numbered in reading order."""

    def __init__(self, text: RunningText, pattern: regex.Pattern[str]) -> None:
        self._segments, self._lines, self._starts = text.segments, text.lines, text.starts
        self.found = list(pattern.finditer(text.string)) if pattern.pattern else []
        self._spans = [match.span() for match in self.found]

    def __len__(self) -> int:
        return len(self._spans)

    def pieces(self, match: int, end: int | None = None) -> list[Piece]:
        """One for each segment that it lies in. It may be taken to `end` elsewhere in the running text."""
        first, last, starts = self._spans[match][0], end or self._spans[match][1], self._starts
        return [
            Piece(number, max(first - starts[number], 0), min(last - starts[number], len(line)))
            for number in range(bisect_right(starts, first) - 1, bisect_left(starts, last))
            if (line := self._lines[number])
        ]

    def count_before(self, number: int, offset: int) -> int:
        """How many start before a place in a segment's line."""
        return bisect_left(self._spans, (self._starts[number] + offset,)) if self._spans else 0

    def replace(self, matches: Iterable[int], edit: Edit) -> Change:
        lines = list(self._lines)
        for match in sorted(matches, reverse=True):
            end, replacement = edit(self.found[match])
            _put(lines, self.pieces(match, end), controls_as_spaces(replacement))
        return [
            Splice(number, [old], list(map(with_present_cue, rewrite([old], [line]))))
            for number, (old, was, line) in enumerate(zip(self._segments, self._lines, lines, strict=True))
            if line != was
        ]


def _put(lines: list[str], pieces: list[Piece], replacement: str) -> None:
    """Each segment gets as many words as it loses, which keeps their times. The last gets the rest."""
    *leading, (number, first, last) = pieces
    rest, words, receiver = lines[number][last:], replacement.split(" "), None
    for piece in leading:
        line = lines[piece.number]
        count = len(line[piece.first :].split())
        share, words = " ".join(words[:count]), words[count:]
        lines[piece.number] = (line[: piece.first] + share).rstrip()
        receiver = piece.number if share else receiver
    if receiver is not None and not words and (ending := _REST_OF_WORD.match(rest)):
        lines[receiver] += ending[0]
        rest = rest[ending.end() :]
    line = lines[number][:first] + " ".join(words) + rest
    lines[number] = line.lstrip() if leading else line
