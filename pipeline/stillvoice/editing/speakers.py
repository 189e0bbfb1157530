"""Facts about a transcript's speakers, and corrections of them. Each returns the change to make."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count, groupby, pairwise
from typing import NamedTuple

from stillvoice.doubts import speaker_doubt
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.operations import middle, segment_at
from stillvoice.editing.text import Span, line_of, word_spans
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.cutting import changes, cut, has_word_times, may_be_cut
from stillvoice.transcript.speaker_names import name_key, tidy_name
from stillvoice.transcript.types import OVERLAP

#: Long enough to know a voice by.
SAMPLE_SECONDS = 6.0


class Turn(NamedTuple):
    """Consecutive segments of one speaker, up to a typed break. A segment without a speaker is alone."""

    speaker: str | None
    indices: range
    start: float
    end: float


def speakers(segments: Sequence[Segment]) -> list[str]:
    """In the order that they first speak."""
    return list(dict.fromkeys(segment.speaker for segment in segments if segment.speaker))


def numbered(names: Sequence[str], earlier: Mapping[str, int]) -> dict[str, int]:
    """In order of number: the one in the name, or else the earlier one, or the lowest that is free."""
    own = [(name, int(match[1])) for name in names if (match := re.fullmatch(r"Speaker ([1-9]\d?)", name))]
    numbers: dict[str, int] = {}
    for name, number in (*own, *((name, earlier[name]) for name in names if name in earlier)):
        if number not in numbers.values():
            numbers.setdefault(name, number)
    taken = set(numbers.values())
    free = (number for number in count(1) if number not in taken)
    numbers |= {name: next(free) for name in names if name not in numbers}
    return dict(sorted(numbers.items(), key=lambda entry: entry[1]))


def turns(segments: Sequence[Segment]) -> list[Turn]:
    firsts = [
        index
        for index, s in enumerate(segments)
        if not (index and s.speaker and s.speaker == segments[index - 1].speaker) or s.starts_paragraph
    ]
    return [
        Turn(segments[a].speaker, range(a, b), segments[a].start, max(s.end for s in segments[a:b]))
        for a, b in pairwise([*firsts, len(segments)])
    ]


def turn_at(segments: Sequence[Segment], seconds: float) -> Turn | None:
    """Of the turns that are going on then, the last to have started. In a pause, the one before it."""
    every = turns(segments)
    begun = every[: max(1, bisect_right(every, seconds, key=lambda turn: turn.start))]
    return next((turn for turn in reversed(begun) if seconds < turn.end), begun[-1] if begun else None)


def shares(segments: Sequence[Segment]) -> dict[str, float]:
    """Each speaker's part of all the speaking time, from 0 to 1, in the order that they first speak."""
    seconds: defaultdict[str | None, float] = defaultdict(float)
    for segment in segments:
        seconds[segment.speaker] += max(0.0, segment.end - segment.start)
    total = sum(seconds.values()) or 1
    return {name: own / total for name, own in seconds.items() if name}


def sample(segments: Sequence[Segment], name: str) -> tuple[float, float] | None:
    """The start and end of a few seconds in which surely this speaker is heard, and nobody else."""

    def merit(index: int) -> tuple[bool, float]:
        segment = segments[index]
        near = segments[max(0, index - 2) : index + 3]
        shared = any(s.speaker != name and s.start < segment.end and segment.start < s.end for s in near)
        length = min(segment.end - segment.start, SAMPLE_SECONDS)
        return length >= 1 and not (shared or speaker_doubt(segment)), length * segment.speaker_probability

    own = [index for index, segment in enumerate(segments) if segment.speaker == name]
    if not own:
        return None
    best = segments[max(own, key=merit)]
    ends = (word.end for word in best.words if word.end >= best.start + SAMPLE_SECONDS)
    return best.start, min(next(ends, best.end), best.start + 2 * SAMPLE_SECONDS)


def rename_speaker(segments: Sequence[Segment], old: str | None, new: str | None) -> Change:
    """A name that another speaker has merges the two. What was in doubt stays so."""
    name = tidy_name(new)
    indices = (index for index, segment in enumerate(segments) if segment.speaker == old)
    return _each(segments, indices, lambda s: [replace(s, speaker=name) if name else _given(s, None)])


def name_speakers(segments: Sequence[Segment], names: Mapping[str, str]) -> Change:
    """Rename several at once, but never to a name that another speaker has."""
    present, given = speakers(segments), dict[str | None, str]()
    for old, new in names.items():
        others = (given.get(other, other) for other in present if other != old)
        if name_key(new) not in map(name_key, others):
            given[old] = new
    indices = (index for index, segment in enumerate(segments) if segment.speaker in given)
    return _each(segments, indices, lambda segment: [replace(segment, speaker=given[segment.speaker])])


def set_speaker(segments: Sequence[Segment], indices: Iterable[int], name: str | None) -> Change:
    """Give whole segments, such as a turn's, to a speaker."""
    return _each(segments, indices, lambda segment: [_given(segment, name)])


def give_text(
    segments: Sequence[Segment], first: tuple[int, int], last: tuple[int, int], name: str | None
) -> Change:
    """Give the words that a selection touches to a speaker. Each end is a segment and an offset in it."""

    def splice(index: int) -> Splice:
        def is_selected(span: Span) -> bool:
            return first < (index, span.last) and (index, span.first) < last

        return Splice(index, [segments[index]], _give(segments[index], is_selected, name))

    return [s for s in map(splice, range(last[0], first[0] - 1, -1)) if s.old != s.new]


def take_speakers(
    segments: Sequence[Segment],
    found: Sequence[Segment],
    names: Mapping[str, str] | None = None,
    *,
    afresh: bool = False,
) -> Change:
    """Take over the speakers of what `find_speakers` returned, as one step.

    No word changes, so corrections that were made in the meantime stay. So do speakers that a person gave,
    unless it is `afresh`. `names` are those that numbered speakers got by their voices.
    """
    by_word = {word: segment for segment in found for word in segment.words}

    def source(item: Segment | Word) -> Segment:
        known = by_word.get(item) if isinstance(item, Word) else None
        return known or found[segment_at(found, middle(item))]

    def labelled(segment: Segment) -> list[Segment]:
        if (segment.speaker_is_given and not afresh) or not found:
            name = (names or {}).get(segment.speaker or "")
            return [replace(segment, speaker=name) if name else segment]
        sources = [source(item) for item in (segment.words if may_be_cut(segment) else [segment])]
        places = changes([like.speaker for like in sources])
        parts = zip(cut(segment, places), (sources[place] for place in (0, *places)), strict=True)
        return [_like(part, like) for part, like in parts]

    new = [part for segment in segments for part in labelled(segment)]
    return [] if new == list(segments) else [Splice(0, list(segments), new)]


def _each(
    segments: Sequence[Segment], indices: Iterable[int], changed: Callable[[Segment], list[Segment]]
) -> Change:
    """From the last to the first, so that a segment that is cut moves none that is still to change."""
    splices = (Splice(i, [segments[i]], changed(segments[i])) for i in sorted(indices, reverse=True))
    return [splice for splice in splices if splice.old != splice.new]


def _given(segment: Segment, name: str | None) -> Segment:
    return _like(segment, Segment(0, 0, "", speaker=tidy_name(name)))


def _like(segment: Segment, other: Segment) -> Segment:
    flags = (*(flag for flag in segment.flags if flag != OVERLAP), *{OVERLAP}.intersection(other.flags))
    return replace(segment, speaker=other.speaker, speaker_probability=other.speaker_probability, flags=flags)


def _give(segment: Segment, is_chosen: Callable[[Span], bool], name: str | None) -> list[Segment]:
    spans = word_spans(segment)
    runs = [(chosen, next(run)) for chosen, run in groupby(spans, is_chosen)]
    if len(runs) < 2 or segment.speaker == tidy_name(name):
        return [_given(segment, name) if runs and all(chosen for chosen, _ in runs) else segment]
    if has_word_times(segment):
        starts = {id(span.word) for _, span in runs[1:]}
        parts = cut(segment, [place for place, word in enumerate(segment.words) if id(word) in starts])
    else:
        parts = _cut_untimed(segment, spans, [spans.index(span) for _, span in runs[1:]])
    return [_given(part, name) if chosen else part for part, (chosen, _) in zip(parts, runs, strict=True)]


def _cut_untimed(segment: Segment, spans: Sequence[Span], places: Sequence[int]) -> list[Segment]:
    lead = len(segment.text) - len(line_of(segment))
    edges = pairwise([0, *(lead + span.last for span in spans[:-1]), len(segment.text)])
    words = tuple(
        replace(span.word, word=segment.text[a:b]) for span, (a, b) in zip(spans, edges, strict=True)
    )
    return [replace(part, words=()) for part in cut(replace(segment, words=words), places)]
