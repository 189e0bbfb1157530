"""How a segment's text appears as a line, and where its words lie in that line."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from stillvoice.text.scripts import UNSPACED_SCRIPTS, is_unspaced
from stillvoice.text.spacing import controls_as_spaces
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.cutting import has_word_times

# An unspaced character with the marks and punctuation after it, or a run of other non-blanks.
_WORD = regex.compile(rf"[{UNSPACED_SCRIPTS}][^\p{{L}}\p{{N}}_\s]*|[^\s{UNSPACED_SCRIPTS}]+")


class Span(NamedTuple):
    """A word and the characters `first:last` that it covers in its line."""

    first: int
    last: int
    word: Word


def line_of(segment: Segment) -> str:
    return controls_as_spaces(segment.text.removeprefix(" "))


def joiner(left: str, right: str) -> str:
    """What goes between two lines when they become one."""
    if not left or not right or left[-1].isspace() or right[0].isspace():
        return ""
    return "" if is_unspaced(left[-1]) or is_unspaced(right[0]) else " "


def word_ranges(text: str) -> list[tuple[int, int]]:
    """The ranges of `text` that get a time of their own when typed."""
    return [match.span() for match in _WORD.finditer(text)]


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items the two share at the start, and how many more at the end."""
    most = min(len(old), len(new))
    head = next((i for i in range(most) if old[i] != new[i]), most)
    return head, next((i for i in range(most - head) if old[-1 - i] != new[-1 - i]), most - head)


def share_time(lengths: list[int], start: float, end: float) -> list[tuple[float, float]]:
    """Divide a stretch of time in proportion to `lengths`."""
    end = max(start, end)
    total, done, edges = sum(lengths), 0, [start]
    for length in lengths[:-1]:
        done += length
        edges.append(min(end, max(start, round(start + (end - start) * done / total, 3))))
    return list(zip(edges, [*edges[1:], end], strict=True)) if lengths else []


def word_spans(segment: Segment) -> list[Span]:
    """The words of `line_of(segment)`. A segment without word times gets evenly spread ones."""
    line = line_of(segment)
    if not has_word_times(segment):
        ranges = word_ranges(line)
        times = share_time([last - first for first, last in ranges], segment.start, segment.end)
        return [Span(a, b, Word(line[a:b], *time)) for (a, b), time in zip(ranges, times, strict=True)]
    spans = []
    offset = len(line) - len(segment.text)
    for word in segment.words:
        end = offset + len(word.word)
        piece = line[max(offset, 0) : max(end, 0)]
        if core := piece.strip():
            first = end - len(piece.lstrip())
            spans.append(Span(first, first + len(core), word))
        offset = end
    return spans


def span_at(segment: Segment, offset: int) -> Span | None:
    """The word that holds or follows a place in the line, else the last one."""
    spans = word_spans(segment)
    inside = next((span for span in spans if span.first <= offset < span.last), None)
    return inside or next((span for span in spans if offset <= span.last), spans[-1] if spans else None)


def to_utf16(text: str, offset: int) -> int:
    """Qt counts UTF-16 units where Python counts characters; they differ after an emoji."""
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def from_utf16(text: str, units: int) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * units].decode("utf-16-le", "surrogatepass"))
