"""What NVivo, MAXQDA and ATLAS.ti look for around each paragraph. docs/formats.md gives the sources."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillvoice.exports.paragraphs import Paragraph
from stillvoice.locales import Locale
from stillvoice.text.timecodes import milliseconds, timecode

#: MAXQDA takes no longer name.
_LONGEST_NAME = 63


class Labels(NamedTuple):
    """What stands before a paragraph's text, and after it."""

    time: str
    speaker: str
    closing_time: str = ""


def labels(found: Sequence[Paragraph], layout: str, locale: Locale) -> Iterator[Labels]:
    # They read what has no name as more of the speaker before.
    unnamed = locale.trc("speaker", "Unknown") if any(paragraph.speaker for paragraph in found) else ""
    tenths = list(_rising([*(paragraph.start for paragraph in found), *(p.end for p in found[-1:])]))
    for paragraph, start, following in zip(found, tenths, tenths[1:], strict=False):
        name = paragraph.speaker or unnamed
        if layout == "nvivo":
            yield Labels(_with_tenths(start, "."), name)
        elif layout == "maxqda":
            yield Labels("", _before_a_colon(name), f"#{_with_tenths(following, '-')}#")
        else:
            yield Labels(f"[{timecode(start * 100)}]", _before_a_colon(name))


def _rising(times: Sequence[float]) -> Iterator[int]:
    """In tenths of a second. The programs want times in order, also where people talk at once."""
    last = -1
    for seconds in times:
        yield (last := max(last + 1, milliseconds(seconds) // 100))


def _with_tenths(tenths: int, mark: str) -> str:
    return timecode(tenths * 100, mark)[:-2]


def _before_a_colon(name: str) -> str:
    return name.replace(":", ";")[:_LONGEST_NAME].rstrip()
