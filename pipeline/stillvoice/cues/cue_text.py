"""Writing one cue's text in a format's own markup, so that the user's words stay words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from stillvoice.cues.cue import Cue
from stillvoice.cues.fixed import is_as_written, shown
from stillvoice.cues.markup import Mark, Marked, read_markup
from stillvoice.cues.tags import converted
from stillvoice.text.scripts import is_right_to_left
from stillvoice.text.spacing import controls_as_spaces
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import Segment

#: The first character of what a player would take for markup. "3 < 4", "R&D" and "a --> b" need no help.
_SRT_MARKUP = r"""<(?=/?[a-z][^<>]*>|[/\s]*(?:(?:[bisu]|br|font)(?:\s[^<>]*)?)?>)  # a tag
                | \{(?=\\|[a-z]:) | \\(?=[nh])                                      # a SubStation override
                | &(?=\#?\w+;)                                                      # an entity
                | -(?=->\s*\d+:)                                                    # a cue's times
"""
#: These formats have no escapes, so an invisible word joiner breaks up the markup.
_MARKUP = {
    "srt": re.compile(_SRT_MARKUP, re.VERBOSE | re.IGNORECASE),
    "ass": re.compile(r"\\(?=[Nnh]|$)"),
    "lrc": re.compile(r"^(?=\[)|[\[<](?=\d+:\d)"),
}
_REPLACED: dict[str, dict[str, str]] = {
    "vtt": {"&": "&amp;", "<": "&lt;", ">": "&gt;"},
    # Nothing makes every player show a brace.
    "ass": {"{": "｛", "}": "｝", "\n": "\\N"},
}
_RIGHT_TO_LEFT, _END_OF_DIRECTION = "\u202b", "\u202c"


class SpokenWord(NamedTuple):
    """Characters `first:last` of a cue's text, and when they are said within the cue, in milliseconds."""

    first: int
    last: int
    start: int
    end: int


def escape(text: str, format: str) -> str:
    if format in _MARKUP:
        text = _MARKUP[format].sub("\\g<0>\u2060", text)
    return text.translate(str.maketrans(_REPLACED.get(format, {})))


def cue_text(cue: Cue, format: str, word_marks: Sequence[Mark] = ()) -> str:
    """With its voice tag in VTT. A fixed cue in its own format that nobody changed is as it was written."""
    text = _one_voice(cue, format, word_marks)
    for before, reply in pairwise((cue, *cue.replies)):
        is_foreign = before.fixed is not None and before.fixed.format != format
        text += "</v>" * bool(format == "vtt" and is_foreign and before.speaker)
        text += "" if text.endswith(" ") else "\\N" if format == "ass" else "\n"
        # Else the name before would seem to go on.
        text += "- " * (is_foreign and not reply.speaker and not reply.text.startswith(("-", "–", "—", ">>")))
        text += _one_voice(reply, format, ())
    return text


def _one_voice(cue: Cue, format: str, word_marks: Sequence[Mark]) -> str:
    text, marks = cue.text, list(cue.marks)
    voice = f"<v {escape(cue.speaker, 'vtt')}>" if cue.speaker and format == "vtt" else ""
    if cue.fixed and cue.fixed.format == format:
        written = read_markup(cue.fixed.text, format)
        same_voice = format != "vtt" or (written.voice or cue.speaker * _is_labelled(cue)) == cue.speaker
        if same_voice and not word_marks and _is_untouched(cue):
            lines = filter(str.strip, map(controls_as_spaces, cue.fixed.text.split("\n")))
            return ("\\N" if format == "ass" else "\n").join(lines)
        voice = "" if same_voice else voice
        marks = [mark for mark in marks if mark.seconds is None and (same_voice or mark.voice is None)]
    elif cue.fixed:
        marks = converted(marks, len(text), format)
    marks = sorted([*marks, *word_marks], key=lambda mark: mark.place)
    return voice + _written(text, _with_direction(text, marks), format)


def markup(marked: Marked, format: str) -> str:
    """What `read_markup` reads as `marked`."""
    return _written(marked.text, _with_direction(marked.text, list(marked.marks)), format)


def with_present_cue(segment: Segment) -> Segment:
    """A cue keeps the text that it came with, however its segment is corrected. This brings it up to date."""
    if not (cue := segment.cue):
        return segment
    marked = shown(segment, cue, name_speaker=False)
    if is_as_written(cue, marked.text):
        return segment
    return replace(segment, cue=replace(cue, text=markup(marked, cue.format)))


def spoken_words(cue: Cue) -> list[SpokenWord]:
    """In order of time, none overlapping the next."""
    text, spans = cue.text, []
    first = len(text)
    for piece in reversed(cue.pieces):
        chunks = piece.text[piece.label :].split()
        # A fixed cue may break its line inside a piece.
        last = len(text[:first].rstrip())
        for character in reversed("".join(chunks)):
            first = text.rindex(character, 0, first)
        if chunks:
            spans.append((first, last, piece))
    words, clock = [], cue.start
    for first, last, piece in reversed(spans):
        start = min(max(piece.start, clock), cue.end)
        clock = min(max(piece.end, start), cue.end)
        words.append(SpokenWord(first, last, start, clock))
    return words


def _is_labelled(cue: Cue) -> bool:
    """Whether its text names the speaker, as Zoom's do."""
    return "".join(cue.text.split()) != "".join("".join(piece.text for piece in cue.pieces).split())


def _is_untouched(cue: Cue) -> bool:
    assert cue.fixed
    starts = {cue.start, cue.end, *(time for piece in cue.pieces for time in (piece.start, piece.end))}
    marked = (milliseconds(mark.seconds) for mark in cue.marks if mark.seconds is not None)
    return (
        starts.issuperset(marked) and is_as_written(cue.fixed, cue.text) and not _forges_a_cue(cue.fixed.text)
    )


def _forges_a_cue(text: str) -> bool:
    return any("-->" in line and line.lstrip()[:1].isdigit() for line in text.splitlines())


def _with_direction(text: str, marks: list[Mark]) -> list[Mark]:
    """Most players lay every line out from the left, which puts a closing "?" on the wrong side."""
    if text.isascii() or not is_right_to_left(text):
        return marks
    opening, closing = [], []
    for line in re.finditer(r"[^\n]+", text):
        # Some authors move the mark to the start of the line themselves, for just those players.
        if not re.match(r"[.,?!؟،](?![.])", line[0]):
            opening.append(Mark(line.start(), _RIGHT_TO_LEFT))
            closing.append(Mark(line.end(), _END_OF_DIRECTION))
    return sorted([*opening, *marks, *closing], key=lambda mark: mark.place)


def _written(text: str, marks: Iterable[Mark], format: str) -> str:
    def parts() -> Iterator[str]:
        done = 0
        for mark in marks:
            yield escape(text[done : mark.place], format) + controls_as_spaces(mark.written)
            done = mark.place
        yield escape(text[done:], format)

    return "".join(parts())
