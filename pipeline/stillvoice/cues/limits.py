"""Which limits a cue breaks."""

from typing import Literal, NamedTuple

from stillvoice.cues.cue import Cue
from stillvoice.cues.cutting import line_width
from stillvoice.cues.style import SubtitleStyle
from stillvoice.text.timecodes import milliseconds

Kind = Literal["empty", "width", "lines", "words", "short", "long", "speed", "overlap", "gap"]
#: In milliseconds. Times that lie on frames are rounded, which is no fault.
_ROUNDING = 1


class Breach(NamedTuple):
    kind: Kind
    message: str


def reading_speed(cue: Cue) -> float:
    """Characters a second, with the spaces and without the line breaks."""
    return sum(map(len, cue.lines)) * 1000 / max(1, cue.end - cue.start)


def breaches(
    cue: Cue, following: Cue | None, style: SubtitleStyle, language: str | None
) -> tuple[Breach, ...]:
    """A drawing has none."""
    if not cue.text:
        return () if cue.marks else (Breach("empty", "It has no text."),)
    found = []
    longest, width = max(map(len, cue.lines)), line_width(cue.text, language, style)
    if longest > width:
        found.append(Breach("width", f"A line has {longest} characters; the limit is {width}."))
    if len(cue.lines) > style.max_lines:
        found.append(Breach("lines", f"It has {len(cue.lines)} lines; the limit is {style.max_lines}."))
    words = sum(piece.label < len(piece.text) for piece in cue.pieces) if style.max_words else 0
    if style.max_words and words > style.max_words:
        found.append(Breach("words", f"It has {words} words; the limit is {style.max_words}."))
    length = cue.end - cue.start
    if length + _ROUNDING < milliseconds(style.min_duration):
        found.append(
            Breach("short", f"It lasts {length / 1000:.2f} s; the least is {style.min_duration:.2f} s.")
        )
    if length - _ROUNDING > milliseconds(style.max_duration):
        found.append(
            Breach("long", f"It lasts {length / 1000:.2f} s; the limit is {style.max_duration:g} s.")
        )
    if (speed := round(reading_speed(cue), 1)) > style.reading_speed:
        found.append(
            Breach("speed", f"It has {speed:g} characters a second; the limit is {style.reading_speed:g}.")
        )
    if following and following.text:
        gap, least = following.start - cue.end, milliseconds(style.gap)
        if gap < 0:
            found.append(Breach("overlap", f"It overlaps the next by {-gap} ms."))
        elif gap + _ROUNDING < least and not (
            gap == 0 and following.fixed and following.fixed.joins_previous
        ):
            found.append(Breach("gap", f"The next follows after {gap} ms; the least is {least} ms."))
    return tuple(found)
