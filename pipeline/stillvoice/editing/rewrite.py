"""Give edited text its times.

Typing, pasting, splitting, merging and replacing are all one operation: some segments become some lines.
Words that survive keep their times exactly; new words share the time of those they replace.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate, groupby

from stillvoice.cues.fixed import joined
from stillvoice.editing.text import common_ends, line_of, share_time, word_ranges, word_spans
from stillvoice.text.scripts import is_unspaced
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.cutting import has_word_times, time_within

#: The most of a pause that one typed character may take.
SECONDS_PER_CHARACTER = 0.12
#: The most of a pause that a new, still empty segment may take.
NEW_SEGMENT_SECONDS = 5.0
#: Past this many pairs of old and new words, matching takes seconds; the new ones are spread evenly.
MAX_COMPARISONS = 400_000_000


@dataclass(slots=True)
class _Timed:
    """Characters `first:last` of the joined lines, and the old segment they belong to."""

    first: int
    last: int
    start: float
    end: float
    owner: int
    probability: float = 1.0


def rewrite(
    old: Sequence[Segment],
    lines: Sequence[str],
    before: Segment | None = None,
    after: Segment | None = None,
) -> list[Segment]:
    """One segment for each of `lines`, which replace `old`. `before` and `after` are its neighbours."""
    head, tail = common_ends([line_of(segment) for segment in old], lines)
    changed, wanted = old[head : len(old) - tail], lines[head : len(lines) - tail]
    if wanted and not changed:
        changed = [_blank_between(old[head - 1] if head else before, old[head] if tail else after, head > 0)]
    return [*old[:head], *(_retime(changed, wanted) if wanted else ()), *old[len(old) - tail :]]


def with_words_of_its_text(segment: Segment) -> Segment:
    """For a segment whose text was corrected in its file, and whose words were left as they were heard."""
    if not segment.words or has_word_times(segment):
        return segment
    heard = replace(segment, text="".join(word.word for word in segment.words))
    (new,) = _retime([heard], [line_of(segment)])
    return replace(segment, text=new.text, words=new.words)


def _blank_between(before: Segment | None, after: Segment | None, follows: bool) -> Segment:
    """A place in the pause between two segments, next to the one it was opened from."""
    low = before.end if before else 0.0
    high = max(low, after.start) if after else math.inf
    if after and not follows:
        low, like = max(low, high - NEW_SEGMENT_SECONDS), after
    else:
        high, like = min(high, low + NEW_SEGMENT_SECONDS), before or Segment(0, 0, "")
    return Segment(low, high, "", language=like.language, speaker=like.speaker)


def _retime(old: Sequence[Segment], lines: Sequence[str]) -> list[Segment]:
    old_lines = [line_of(segment) for segment in old]
    source, target = "\n".join(old_lines), "\n".join(lines)
    old_words = [
        _Timed(offset + first, offset + last, word.start, word.end, owner, word.probability)
        for owner, (segment, offset) in enumerate(zip(old, _offsets(old_lines), strict=False))
        for first, last, word in word_spans(segment)
    ]
    offsets = _offsets(lines)
    by_line: list[list[_Timed]] = [[] for _ in lines]
    for word in _place_words(old, old_words, source, target):
        by_line[bisect_right(offsets, word.first) - 1].append(word)
    segments = _assemble(old, lines, by_line)
    if "".join(source.split()) != "".join(target.split()):
        # Someone has read and corrected the passage, so the decoder's doubts no longer describe it.
        return [replace(segment, flags=()) for segment in segments]
    return segments


def _offsets(lines: Sequence[str]) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in lines)]


def _unchanged_stretches(source: str, target: str) -> Iterator[tuple[int, int, int]]:
    """Ranges of `source` made of whole words that reappear in `target`, and how far each has moved."""
    old, new = word_ranges(source), word_ranges(target)
    a, b = [source[i:j] for i, j in old], [target[i:j] for i, j in new]
    head, tail = common_ends(a, b)
    pairs = [(i, i) for i in range(head)]
    a_middle, b_middle = a[head : len(a) - tail], b[head : len(b) - tail]
    if len(a_middle) * len(b_middle) <= MAX_COMPARISONS:
        for i, j, size in SequenceMatcher(None, a_middle, b_middle).get_matching_blocks():
            pairs += [(head + i + step, head + j + step) for step in range(size)]
    pairs += [(len(a) - step, len(b) - step) for step in range(tail, 0, -1)]
    for (_, shift), run in groupby(pairs, lambda p: (p[1] - p[0], new[p[1]][0] - old[p[0]][0])):
        indices = [i for i, _ in run]
        yield old[indices[0]][0], old[indices[-1]][1], shift


def _place_words(
    old: Sequence[Segment], old_words: list[_Timed], source: str, target: str
) -> Iterator[_Timed]:
    """Every word of `target`: the kept ones, and between them the typed ones."""
    stretches = list(_unchanged_stretches(source, target))
    starts = [first for first, _, _ in stretches]
    previous = _Timed(0, 0, old[0].start, old[0].start, 0)
    dropped: list[_Timed] = []
    for word in old_words:
        first, last, shift = stretches[bisect_right(starts, word.first) - 1] if stretches else (0, 0, 0)
        inside = first <= word.first and word.last <= last
        if inside and target.startswith(source[word.first : word.last], word.first + shift):
            word.first += shift
            word.last += shift
            if word.first - previous.last > 1 or target[previous.last : word.first].strip():
                yield from _typed_words(target, previous, word, dropped)
            yield word
            previous, dropped = word, []
        else:
            dropped.append(word)
    end = _Timed(len(target), len(target), old[-1].end, old[-1].end, len(old) - 1)
    yield from _typed_words(target, previous, end, dropped)


def _typed_words(target: str, left: _Timed, right: _Timed, dropped: list[_Timed]) -> Iterator[_Timed]:
    ranges = [(left.last + i, left.last + j) for i, j in word_ranges(target[left.last : right.first])]
    if not ranges:
        return
    lengths = [last - first for first, last in ranges]
    if len(dropped) == len(ranges):
        times = [(word.start, word.end) for word in dropped]
        owners = [word.owner for word in dropped]
    elif dropped:
        times = share_time(lengths, dropped[0].start, dropped[-1].end)
        starts = [word.start for word in dropped]
        owners = [dropped[max(0, bisect_right(starts, start) - 1)].owner for start, _ in times]
    else:
        opens_line = left.last == 0 or "\n" in target[left.last : ranges[0][0]]
        leans_right = opens_line and right.last > right.first
        low, high = min(left.end, right.start), right.start
        if left.last or right.last > right.first:
            room = min(high - low, SECONDS_PER_CHARACTER * (sum(lengths) + 2))
            low, high = (max(low, high - room), high) if leans_right else (low, min(high, low + room))
        times = share_time(lengths, low, high)
        owners = [(right if leans_right else left).owner] * len(ranges)
    for (first, last), (start, end), owner in zip(ranges, times, owners, strict=True):
        yield _Timed(first, last, start, end, owner)


def _assemble(old: Sequence[Segment], lines: Sequence[str], by_line: list[list[_Timed]]) -> list[Segment]:
    """A line starts and ends with its old segment, unless it shares that segment with another line."""
    first_line = {w.owner: n for n in reversed(range(len(lines))) for w in by_line[n]}
    last_line = {w.owner: n for n in range(len(lines)) for w in by_line[n]}
    timed = any(segment.words for segment in old) or not any(segment.text.strip() for segment in old)
    ceilings = [math.inf] * (len(lines) + 1)  # when the first word on or after each line begins
    for number in reversed(range(len(lines))):
        ceilings[number] = by_line[number][0].start if by_line[number] else ceilings[number + 1]
    segments: list[Segment] = []
    for number, (line, offset, words) in enumerate(zip(lines, _offsets(lines), by_line, strict=False)):
        ceiling = ceilings[number + 1]
        if not words and len(old) == len(lines) == 1 and old[0].cue:
            segments.append(replace(old[0], text=" " + line if line else "", words=()))
            continue
        if not words:
            like = segments[-1] if segments else old[0]
            start = min(ceiling, like.end if segments else like.start)
            end = max(start, old[-1].end) if number == len(lines) - 1 else start
            text = " " + line if line else ""
            feed = like.feed if len(old) == len(lines) == 1 else None
            segments.append(
                Segment(start, end, text, language=like.language, speaker=like.speaker, feed=feed)
            )
            continue
        opener, closer = old[words[0].owner], old[words[-1].owner]
        start, end = words[0].start, words[-1].end
        if first_line[words[0].owner] == number:
            start = min(start, max(opener.start, segments[-1].end if segments else 0.0))
        if last_line[words[-1].owner] == number:
            end = max(end, min(closer.end, ceiling))
        # A fixed cue keeps its times, also where it was dragged off its words.
        if opener.cue:
            start = opener.start if first_line[words[0].owner] == number else time_within(opener, start)
        if closer.cue:
            end = closer.end if last_line[words[-1].owner] == number else time_within(closer, end)
        owners = old[words[0].owner : words[-1].owner + 1]
        text = _lead(line, opener) + line
        segments.append(
            replace(
                opener,
                start=start,
                end=max(start, end),
                text=text,
                words=_cut_words(text, words, offset - (len(text) - len(line))) if timed else (),
                flags=tuple(dict.fromkeys(flag for segment in owners for flag in segment.flags)),
                cue=joined(owners),
                feed=opener.feed if all(segment.feed == opener.feed for segment in owners) else None,
            )
        )
    return segments


def _lead(line: str, was: Segment) -> str:
    """Segments carry their leading space, so that they join into running text."""
    if line[0] != " " and (is_unspaced(line[0]) or (was.text[:1] == line[0] and was.text[1:2] == line[1:2])):
        return ""
    return " "


def _cut_words(text: str, words: list[_Timed], offset: int) -> tuple[Word, ...]:
    edges = [0, *(word.last - offset for word in words[:-1]), len(text)]
    return tuple(
        Word(text[first:last], word.start, word.end, word.probability)
        for word, first, last in zip(words, edges, edges[1:], strict=False)
    )
