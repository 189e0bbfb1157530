"""Showing a segment whose cue is fixed.

There is one text, the segment's. Its `FixedCue` lends it line breaks and tags, which find their places again
however the text was corrected since. So nothing that edits a segment has to know about markup.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

import regex

from stillvoice.cues.markup import Mark, Marked, read_markup
from stillvoice.text.labels import find_label
from stillvoice.text.scripts import CJK, UNSPACED_SCRIPTS
from stillvoice.text.spacing import one_line, unwrapped
from stillvoice.transcript import FixedCue, Segment

_UNSPACED = CJK + UNSPACED_SCRIPTS
#: A line may break between any two of these.
_TOKEN = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[^\s{_UNSPACED}]+")
#: Past this many pairs of old and new tokens, matching takes seconds.
_MAX_COMPARISONS = 1_000_000


def shown(segment: Segment, cue: FixedCue, *, name_speaker: bool) -> Marked:
    """A cue that named its speaker goes on doing so, and `name_speaker` makes any cue do it."""
    marked = read_markup(cue.text, cue.format)
    text, speaker = one_line(segment.text), one_line(segment.speaker or "")
    if speaker and text and (cue.names_speaker or name_speaker):
        label = find_label(marked.text) if cue.names_speaker else None
        text = (label.written if label and label.name == speaker else f"{speaker}: ") + text
    return carried(marked, one_line(text))


def is_as_written(cue: FixedCue, text: str) -> bool:
    """Whether the cue shows this text by itself."""
    return unwrapped(read_markup(cue.text, cue.format).text) == unwrapped(text)


def is_wordless(segment: Segment) -> bool:
    """Whether it is a cue that never had a text, such as a drawing, and not one whose text was erased."""
    return segment.cue is not None and is_as_written(segment.cue, "")


def without_blanks(segments: Iterable[Segment]) -> tuple[Segment, ...]:
    """What an export holds: not the segments whose text was erased."""
    return tuple(segment for segment in segments if segment.text.strip() or is_wordless(segment))


def joined(segments: Sequence[Segment]) -> FixedCue | None:
    """The cue of a segment made of these, in which each fixed one keeps its lines and tags."""
    cues = [segment.cue for segment in segments if segment.cue]
    if not cues:
        return None
    texts = dict.fromkeys(cue.text for cue in cues if cue.format == cues[0].format)
    return replace(cues[0], text=("\\N" if cues[0].format == "ass" else "\n").join(texts))


def carried(marked: Marked, text: str) -> Marked:
    """`text`, which is one line, with the line breaks and tags of `marked` between the same words."""
    if not marked.marks and marked.text.replace("\n", " ") == text:
        return marked
    old, new = list(_TOKEN.finditer(marked.text)), list(_TOKEN.finditer(text))
    if not new:
        return Marked("", tuple(Mark(0, mark.written) for mark in marked.marks))
    edges = _matching_edges([token[0] for token in old], [token[0] for token in new])
    breaks = {edges[i] for i in range(1, len(old)) if "\n" in marked.text[old[i - 1].end() : old[i].start()]}
    gaps = ["\n" if i in breaks else text[new[i - 1].end() : new[i].start()] for i in range(1, len(new))]
    parts = [gap + token[0] for gap, token in zip(["", *gaps], new, strict=True)]
    ends = [0, *accumulate(map(len, parts))]
    starts = [token.start() for token in old]

    def moved(place: int) -> int:
        index = bisect_right(starts, place) - 1
        if index < 0 or place >= old[index].end() or edges[index] == len(new):
            return ends[edges[index + 1]]
        after = max(0, len(new[edges[index]][0]) - (place - starts[index]))
        return ends[edges[index] + 1] - after

    places = accumulate((moved(mark.place) for mark in marked.marks), max)
    return Marked("".join(parts), tuple(map(Mark, places, (mark.written for mark in marked.marks))))


def _matching_edges(old: list[str], new: list[str]) -> list[int]:
    """For each edge between old tokens, the edge between new ones that it has become."""
    changes = [("replace", 0, len(old), 0, len(new))]
    if old != new and len(old) * len(new) <= _MAX_COMPARISONS:
        changes = list(SequenceMatcher(None, old, new, autojunk=False).get_opcodes())
    edges = [
        begin + (index - first) * (end - begin) // (stop - first)
        for _, first, stop, begin, end in changes
        for index in range(first, stop)
    ]
    # Tags around the whole text stay around it.
    return [0, *edges[1:], len(new)]
