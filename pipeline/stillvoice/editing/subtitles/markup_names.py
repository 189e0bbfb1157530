"""The parts of subtitles' tags and headers in which people write names. All the rest is syntax."""

from collections.abc import Callable
from dataclasses import replace

import regex

from stillvoice.cues.cue_text import markup
from stillvoice.cues.markup import Mark, read_markup
from stillvoice.transcript import FixedCue

#: Gives a piece of text with names replaced.
Renaming = Callable[[str], str]

# The group `id` is a name by which one part of the file refers to another, and `words` is free text.
_OVERRIDES = regex.compile(
    r"(?<=\{|\\N)(?P<words>[^\\{}]+)|(?<=\\r)(?P<id>[^\\{}]+)"
    r"|(?<=\{[^{}]*\\(?!fn|i?clip)[^\\{} ]* )(?P<words>[^\\{}]+)"
)
_IN_TAGS = {
    "srt": _OVERRIDES,
    "ass": _OVERRIDES,
    "vtt": regex.compile(r"(?<=^<v\S*\s|^<rt>)(?P<words>[^>]+)|(?<=^<[a-z]\S*\.|^<[a-z]\.)(?P<id>[^\s.>]+)"),
}
_IN_SETTINGS = regex.compile(
    r"(?<=region:)(?P<id>\S+)|(?<=^[^,]*,)(?P<id>[^,]+)|(?<=^(?:[^,]*,){5})(?P<words>.+)"
)
_IN_ASS_HEADER = regex.compile(
    r"(?m)(?<=^Style: *)(?P<id>[^,\n]+)"
    r"|(?<=^(?!Style:|Format:|ScriptType:|Collisions:)[\w ]+:|^[;!])(?P<words>.+)"
)
_IN_VTT_HEADER = regex.compile(
    r"(?m)(?<=::cue[^{\n]*[.#]|\bid:)(?P<id>[\w-]+)"
    r"|(?<=::cue[^{\n]*voice=[\"']?)(?P<words>[^\"'\]\n]+)"
    r"|(?<=^WEBVTT|^NOTE|/\*|\AWEBVTT.*(?:\n.+)*\n|^NOTE.*(?:\n.+)*\n)(?P<words>.+)"
)
_SYNTAX = regex.compile(r"[,<>{}\\\"]")


def renamed_header(header: str, rename: Renaming) -> str:
    return _renamed(header, _IN_ASS_HEADER if header.lstrip().startswith("[") else _IN_VTT_HEADER, rename)


def renamed_cue(cue: FixedCue, rename: Renaming) -> FixedCue:
    """Its tags and settings. What it shows is its segment's to say."""
    marked = read_markup(cue.text, cue.format)
    marks = tuple(Mark(m.place, _renamed(m.written, _IN_TAGS[cue.format], rename)) for m in marked.marks)
    text = cue.text if marks == marked.marks else markup(replace(marked, marks=marks), cue.format)
    return replace(cue, text=text, settings=_renamed(cue.settings, _IN_SETTINGS, rename))


def _renamed(text: str, parts: regex.Pattern[str], rename: Renaming) -> str:
    def new(part: regex.Match[str]) -> str:
        if (changed := rename(part[0])) == part[0]:
            return changed
        if part.lastgroup == "id":
            return part[0][: len(part[0]) - len(part[0].lstrip())] + regex.sub(r"\W+", "_", changed.strip())
        return _SYNTAX.sub(lambda mark: mark[0] * (mark[0] in part[0]), changed)

    return parts.sub(new, text)
