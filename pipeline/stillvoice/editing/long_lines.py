"""Dividing lines that are too long to type in.

Each key lays out and retimes its whole line, so only a bound on the line bounds the delay.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import regex

from stillvoice.editing.rewrite import rewrite
from stillvoice.editing.text import line_of
from stillvoice.text.sentences import ends_clause, ends_sentence
from stillvoice.transcript import Segment

#: Well above what is said in the 30 seconds that a segment can span.
MAX_LINE_CHARACTERS = 1000
_PIECE_CHARACTERS = 500
#: Spaces, and the place after the punctuation of a script that has none.
_GAP = regex.compile(r" +|(?<=[^\P{P}\p{Ps}\p{Pi}\p{ASCII}’¿¡])(?=\w)", regex.REVERSE)
_CHARACTER = regex.compile(r"\X(?=\X\X)", regex.REVERSE)


def breaks(line: str) -> Iterator[tuple[int, int]]:
    """For a line over the limit, each range of spaces, perhaps empty, that should become a line break."""
    start = 0
    while len(line) > MAX_LINE_CHARACTERS and len(line) - start > _PIECE_CHARACTERS * 1.5:
        low, high = start + _PIECE_CHARACTERS // 3, start + _PIECE_CHARACTERS
        start = _best_break(line, low, high)
        yield low + len(line[low:start].rstrip(" ")), start


def _best_break(line: str, low: int, high: int) -> int:
    """The last place after a sentence, or else a clause, a word, or any whole character."""
    gaps = [gap.end() for gap in _GAP.finditer(line, low, high)]
    places = chain(
        (gap for gap in gaps if ends_sentence(line[low:gap], line[gap : gap + _PIECE_CHARACTERS])),
        (gap for gap in gaps if ends_clause(line[low:gap])),
        gaps,
        (character.end() for character in _CHARACTER.finditer(line, low, high)),
    )
    return next(places, high)


def pieces(line: str) -> list[str]:
    edges = [0, *(edge for gap in breaks(line) for edge in gap), len(line)]
    return [line[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True)]


def divided(segments: Sequence[Segment]) -> list[Segment]:
    """Every word keeps its time."""
    return [
        part
        for segment in segments
        for part in (
            rewrite([segment], pieces(line_of(segment)))
            if len(segment.text) > MAX_LINE_CHARACTERS
            else [segment]
        )
    ]
