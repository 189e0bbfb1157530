"""Dividing lines that are too long to type in.

Each key lays out and retimes its whole line, so only a bound on the line bounds the delay.
"""

from collections.abc import Iterator, Sequence

import regex

from stillvoice.editing.rewrite import rewrite
from stillvoice.editing.text import line_of
from stillvoice.transcript import Segment

#: Well above what is said in the 30 seconds that a segment can span.
MAX_LINE_CHARACTERS = 1000
_PIECE_CHARACTERS = 500
#: The best places first: after a sentence, a clause, a word, and any whole character. Each finds the last.
_BREAKS = tuple(
    regex.compile(pattern, regex.REVERSE)
    for pattern in (r"[.!?…][\"'”’»)]* +|[。！？।][」』”）]* *", r"[,;:] +|[，、；] *", r" +", r"\X(?=\X\X)")
)


def breaks(line: str) -> Iterator[tuple[int, int]]:
    """For a line over the limit, each range of spaces, perhaps empty, that should become a line break."""
    start = 0
    while len(line) > MAX_LINE_CHARACTERS and len(line) - start > _PIECE_CHARACTERS * 1.5:
        low, high = start + _PIECE_CHARACTERS // 3, start + _PIECE_CHARACTERS
        matches = (pattern.search(line, low, high) for pattern in _BREAKS)
        start = next((match.end() for match in matches if match), high)
        yield low + len(line[low:start].rstrip(" ")), start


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
