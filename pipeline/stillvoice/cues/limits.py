"""Which limits a cue breaks."""

from itertools import starmap
from typing import Literal, NamedTuple

from stillvoice.cues.cue import Cue
from stillvoice.cues.cutting import line_width
from stillvoice.cues.style import SubtitleStyle, figure
from stillvoice.text.timecodes import milliseconds
from stillvoice_models.base.phrases import counted, phrase

Kind = Literal["empty", "width", "lines", "words", "short", "long", "speed", "overlap", "gap"]
#: In milliseconds. Times that lie on frames are rounded, which is no fault.
_ROUNDING = 1


class Breach(NamedTuple):
    kind: Kind
    message: str


# Translators: here and in the messages about its limits, "it" is a subtitle cue.
_EMPTY = Breach("empty", phrase("It has no text."))


def reading_speed(cue: Cue) -> float:
    """Characters a second, with the spaces and without the line breaks."""
    return sum(map(len, cue.lines)) * 1000 / max(1, cue.end - cue.start)


def breaches(
    cue: Cue, following: Cue | None, style: SubtitleStyle, language: str | None
) -> tuple[Breach, ...]:
    """A drawing has none."""
    if not cue.text:
        return () if cue.marks else (_EMPTY,)
    found: dict[Kind, str] = {}
    longest, width = max(map(len, cue.lines)), line_width(cue.text, language, style)
    if longest > width:
        found["width"] = counted(
            "A line has {count} character; the limit is {limit}.",
            "A line has {count} characters; the limit is {limit}.",
            longest,
            limit=width,
        )
    if len(cue.lines) > style.max_lines:
        found["lines"] = counted(
            "It has {count} line; the limit is {limit}.",
            "It has {count} lines; the limit is {limit}.",
            len(cue.lines),
            limit=style.max_lines,
        )
    words = sum(piece.label < len(piece.text) for piece in cue.pieces) if style.max_words else 0
    if style.max_words and words > style.max_words:
        found["words"] = counted(
            "It has {count} word; the limit is {limit}.",
            "It has {count} words; the limit is {limit}.",
            words,
            limit=style.max_words,
        )
    length = cue.end - cue.start
    if length + _ROUNDING < milliseconds(style.min_duration):
        found["short"] = phrase(
            "It lasts {seconds} s; the least is {least} s.",
            seconds=figure(length / 1000),
            least=figure(style.min_duration),
        )
    if length - _ROUNDING > milliseconds(style.max_duration):
        found["long"] = phrase(
            "It lasts {seconds} s; the limit is {limit} s.",
            seconds=figure(length / 1000),
            limit=figure(style.max_duration),
        )
    if (speed := round(reading_speed(cue), 1)) > style.reading_speed:
        found["speed"] = phrase(
            "It has {speed} characters a second; the limit is {limit}.",
            speed=figure(speed),
            limit=figure(style.reading_speed),
        )
    if following and following.text:
        gap, least = following.start - cue.end, milliseconds(style.gap)
        if gap < 0:
            found["overlap"] = phrase("It overlaps the next by {milliseconds} ms.", milliseconds=-gap)
        elif gap + _ROUNDING < least and not (
            gap == 0 and following.fixed and following.fixed.joins_previous
        ):
            found["gap"] = phrase(
                "The next follows after {gap} ms; the least is {least} ms.", gap=gap, least=least
            )
    return tuple(starmap(Breach, found.items()))
