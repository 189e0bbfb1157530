"""Carrying a fixed cue's emphasis, colour and place from one subtitle format into another."""

import re
from collections.abc import Iterable, Iterator

from stillvoice.cues.cue import Cue
from stillvoice.cues.markup import Mark

_TAG = re.compile(r"<(/?)([bisu]|font)(?:[.\s][^>]*)?>", re.IGNORECASE)
_TAG_COLOUR = re.compile(r"color\s*=\s*[\"']?#?(\w\w)(\w\w)(\w\w)\b(?<=[0-9a-f]{6})", re.IGNORECASE)
_OVERRIDE = re.compile(r"\\(?:([bisu])(\d*)|1?(c)(?:&?H([0-9A-Fa-f]{1,8})&?)?|r[^\\}]*)(?=[\\}])")
_ALIGNMENT = re.compile(r"\\an([1-9])")
_VTT_TOP = re.compile(r"\bline:(?:[0-2]|[12]?\d(?:\.\d+)?%)(?![\d%])")
#: "c" is the colour.
_KNOWN = {"srt": "bisuc", "vtt": "biu", "ass": "bisuc", "lrc": ""}


def converted(marks: Iterable[Mark], length: int, format: str) -> list[Mark]:
    """Tags of `format` that look the same, properly nested and closed at `length`. The rest are dropped."""
    found: list[Mark] = []
    open_tags: dict[str, str] = {}

    def close(place: int, names: Iterable[str]) -> None:
        found.extend(Mark(place, _tag(name, "", format)) for name in reversed(list(names)))

    for mark in marks:
        for name, value in _switches(mark.written):
            if name not in _KNOWN[format] or open_tags.get(name, "") == value:
                continue
            names = list(open_tags)
            inner = names[names.index(name) + 1 :] if name in names else []
            close(mark.place, [name, *inner] if open_tags.pop(name, "") else [])
            open_tags |= {name: value} if value else {}
            again = [*inner, name] if value else inner
            found.extend(Mark(mark.place, _tag(other, open_tags[other], format)) for other in again)
    close(length, open_tags)
    return found


def alignment(cue: Cue, format: str) -> int:
    """Where a cue from another format stands, as on a number pad. 2 is the usual place."""
    if not cue.fixed or cue.fixed.format == format:
        return 2
    match = _ALIGNMENT.search("".join(mark.written for mark in cue.marks))
    return int(match[1]) if match else 8 if _VTT_TOP.search(cue.fixed.settings) else 2


def _switches(written: str) -> Iterator[tuple[str, str]]:
    """What a tag turns on or off. The value is empty for off, and RRGGBB for a colour."""
    if tag := _TAG.fullmatch(written):
        name, colour = tag[2].lower(), _TAG_COLOUR.search(written)
        if name != "font":
            yield name, "" if tag[1] else "on"
        elif tag[1] or colour:
            yield "c", "".join(colour.groups()) if colour else ""
    for override in _OVERRIDE.finditer(written if written.startswith("{") else ""):
        if override[1]:
            yield override[1], "on" if override[2].strip("0") and override[2] != "400" else ""
        elif override[3]:
            yield "c", _swap_red_and_blue(override[4].zfill(6)[-6:]) if override[4] else ""
        else:
            yield from ((name, "") for name in _KNOWN["ass"])


def _tag(name: str, value: str, format: str) -> str:
    if format == "ass":
        setting = int(bool(value)) if name != "c" else value and f"&H{_swap_red_and_blue(value).upper()}&"
        return f"{{\\{name}{setting}}}"
    if name == "c":
        return f'<font color="#{value.lower()}">' if value else "</font>"
    return f"<{name}>" if value else f"</{name}>"


def _swap_red_and_blue(colour: str) -> str:
    return colour[4:] + colour[2:4] + colour[:2]
