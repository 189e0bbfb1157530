"""What every format needs to know about scripts, spacing and clock times."""

import math
import re
import unicodedata

#: Han and kana, with their punctuation and full-width forms. Korean is left out: it uses spaces.
CJK = "\u2e80-\u2fdf\u3001-\u312f\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af"
#: Thai, Lao, Tibetan, Burmese and Khmer have spaces between phrases only.
UNSPACED = CJK + "\u0e00-\u109f\u1780-\u17ff"
CLOSERS = "\"'’”»«“)]}）］｝」』】》〉〕"

_IS_CJK = re.compile(f"[{CJK}]")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
#: No-break spaces are kept: French sets them before some punctuation.
_BLANKS = re.compile(r"\s{2,}|[^\S\u00a0\u202f]")
_SENTENCE_ENDS = tuple(".!?…。！？؟۔।॥։።။។")
_ABBREVIATION = re.compile(r"(?<!\w)(?:Mrs?|Ms|Mme|Dr|Prof|Sra?|St|Nr|vs|bzw|ca|[A-HJ-Z]|(?:\w\.)+\w)\.$")


def one_line(text: str) -> str:
    """The text with single spaces for its line breaks, and without characters that files can't hold."""
    return _BLANKS.sub(" ", _UNWRITABLE.sub("", text)).strip()


def is_cjk(character: str) -> bool:
    return _IS_CJK.match(character) is not None


def is_unspaced(character: str) -> bool:
    return _IS_UNSPACED.match(character) is not None


def needs_space(before: str, segment_text: str) -> bool:
    """Whether a space goes between some text and the next segment's, given as the model wrote it."""
    last, first = before[-1:], segment_text.lstrip()[:1]
    if is_cjk(last) and (is_cjk(first) or not last.isalnum()):
        return False
    if is_unspaced(last) or is_cjk(first):
        return segment_text[:1].isspace()
    return True


def ends_sentence(text: str) -> bool:
    return text.rstrip(CLOSERS).endswith(_SENTENCE_ENDS) and not _ABBREVIATION.search(text[-12:])


def is_right_to_left(text: str) -> bool:
    """By most of its letters, since a Hebrew sentence may well open with a Latin name."""
    classes = [unicodedata.bidirectional(character) for character in text[:400]]
    return classes.count("R") + classes.count("AL") > classes.count("L")


def milliseconds(seconds: float) -> int:
    return max(0, round(seconds * 1000)) if math.isfinite(seconds) else 0


def timestamp(millis: int, decimal_mark: str | None = None) -> str:
    """hh:mm:ss, with milliseconds after `decimal_mark` if there is one."""
    seconds, fraction = divmod(millis, 1000)
    whole = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{whole}{decimal_mark}{fraction:03}" if decimal_mark else whole
