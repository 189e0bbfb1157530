"""A cue's text as it is shown, told apart from the tags in it."""

import html
import re
from dataclasses import dataclass

from stillvoice.text.timecodes import CUE_TIME, parse_cue_time

_OVERRIDE = r"\{\\[^{}\n]{0,500}\}"
_TAGS = {
    # Players show any other word in angle brackets, such as <inaudible>.
    "srt": re.compile(rf"</?(?:[bisu]|font(?:\s[^<>\n]{{0,200}})?)>|{_OVERRIDE}", re.IGNORECASE),
    # A ruby's reading repeats what stands before it.
    "vtt": re.compile(r"<rt>[^<>\n]*|<[^<>\s][^<>\n]*>"),
    # What follows \p1 is a drawing.
    "ass": re.compile(r"\{(?=[^{}\n]*\\p[1-9])[^{}\n]*\}[^{\n]*|\{[^{}\n]*\}"),
}
_BREAK_OR_SPACE = {"srt": re.compile(r"\\[Nh]|(?i:<br ?/?>)"), "ass": re.compile(r"\\[Nnh]")}
_SPACES = {"\\h": "\u00a0", "\\n": " "}
# Only whole entities: html.unescape alone would turn "R&D&notes" into symbols.
_ENTITY = re.compile(r"&#?\w{1,10};")
#: They guard text against players, and set its direction.
_INVISIBLE = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, 0xFEFF])
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?(?:\s([^>]*))?>|</v>")
WORD_TIME = re.compile(rf"<({CUE_TIME})>")


@dataclass(frozen=True, slots=True)
class Mark:
    """A tag, and how many characters are shown before it."""

    place: int
    written: str

    @property
    def voice(self) -> str | None:
        """The name in one of WebVTT's voice tags, which is empty for the closing one."""
        match = _VOICE.fullmatch(self.written)
        return match and " ".join(_unescape(match[1] or "").split())

    @property
    def seconds(self) -> float | None:
        """The time in one of WebVTT's word marks."""
        match = WORD_TIME.fullmatch(self.written)
        return parse_cue_time(match[1]) if match else None


@dataclass(frozen=True, slots=True)
class Marked:
    #: With a newline between its lines.
    text: str
    marks: tuple[Mark, ...] = ()

    @property
    def voice(self) -> str | None:
        return next(filter(None, (mark.voice for mark in self.marks)), None)


def read_markup(written: str, format: str) -> Marked:
    """`format` is "srt", "vtt" or "ass"."""
    shown, marks, done, length = [], [], 0, 0
    for tag in _TAGS[format].finditer(written):
        shown.append(_shown(written[done : tag.start()], format))
        length += len(shown[-1])
        marks.append(Mark(length, tag[0]))
        done = tag.end()
    return Marked("".join(shown) + _shown(written[done:], format), tuple(marks))


def _shown(text: str, format: str) -> str:
    if format in _BREAK_OR_SPACE:
        text = _BREAK_OR_SPACE[format].sub(lambda code: _SPACES.get(code[0], "\n"), text)
    return (text if format == "ass" else _unescape(text)).translate(_INVISIBLE)


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
