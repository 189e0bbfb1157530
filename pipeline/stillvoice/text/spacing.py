"""Keeping text on one line, and joining one segment's text to the next."""

import re
from itertools import pairwise

from stillvoice.text.scripts import is_cjk, is_unspaced

#: Line breaks, and what a text widget takes for structure or a file can't hold.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufdd0\ufdd1\ufeff\ufffc\ufffe\uffff]")
_CONTROL_BUT_NO_BLANK = re.compile(rf"{_CONTROL.pattern}(?<!\s)")
#: No-break spaces are kept: French sets them before some punctuation.
_BLANKS = re.compile(r"\s{2,}|[^\S\u00a0\u202f]")


def one_line(text: str) -> str:
    """The text with single spaces for its line breaks, and without control characters."""
    return _BLANKS.sub(" ", _CONTROL_BUT_NO_BLANK.sub("", text)).strip()


def unwrapped(text: str) -> str:
    """Wrapped lines as one. A break between two characters of a script without spaces stands for nothing."""
    lines = [line for line in map(one_line, text.split("\n")) if line]
    spaces = (" " * (not (is_unspaced(a[-1]) and is_unspaced(b[0]))) for a, b in pairwise(lines))
    return "".join(space + line for space, line in zip(["", *spaces], lines, strict=False))


def leading_space(text: str) -> str:
    """What a segment carries before this text, so that segments join into running text."""
    return "" if not text or is_cjk(text[0]) else " "


def controls_as_spaces(text: str) -> str:
    """A space for each line break and control character, so that all the others keep their offsets."""
    return _CONTROL.sub(" ", text)


def needs_space(before: str, segment_text: str) -> bool:
    """Whether a space goes between some text and the next segment's, given as the model wrote it."""
    last, first = before[-1:], segment_text.lstrip()[:1]
    if is_cjk(last) and (is_cjk(first) or not last.isalnum()):
        return False
    if is_unspaced(last) or is_cjk(first):
        return segment_text[:1].isspace()
    return True
