"""Times as people read and type them."""

import math
import re

from stillvoice.errors import OptionError
from stillvoice_models.base.phrases import phrase

_TYPED = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,5}):)?(\d{1,7}(?:[.,]\d*)?|\.\d+)")
#: Hours, minutes, seconds and frames. A semicolon marks drop-frame counting.
FRAME_TIME = re.compile(r"(\d{1,2})[:;](\d\d)[:;](\d\d)[:;](\d{1,3})")
#: A time in a subtitle file, as programs and people spell it: 00:01:02,500, 1:02.5, 0:1:2 or 00.01.02,500.
CUE_TIME = (
    r"-?(?:(?:\d{1,4} ?[:：] ?)?\d{1,4} ?[:：] ?\d{1,2}(?!\d)|\d{1,2}\.\d\d\.\d\d(?!\d))"
    r"(?:[.,，:：;] ?\d{1,7})?"
)
_CUE_TIME_PARTS = re.compile(
    r"-?(?:(?P<hours>\d+)(?: ?[:：] ?(?=\d+ ?[:：])|\.))?(?P<minutes>\d+)(?P<colon> ?[:：] ?|\.)"
    r"(?P<seconds>\d\d?)(?:(?P<point>\D+)(?P<fraction>\d+))?"
)


def short_timecode(seconds: float) -> str:
    """4:05, or 1:04:05 from the first hour on."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def milliseconds(seconds: float) -> int:
    return max(0, round(seconds * 1000)) if math.isfinite(seconds) else 0


def timecode(millis: int, decimal_mark: str | None = None) -> str:
    """hh:mm:ss, with milliseconds after `decimal_mark` if there is one."""
    seconds, fraction = divmod(millis, 1000)
    whole = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{whole}{decimal_mark}{fraction:03}" if decimal_mark else whole


def parse_timecode(text: str) -> float:
    """The seconds that 90, 1:30 or 1:02:30.5 stands for."""
    if match := _TYPED.fullmatch(text.strip()):
        hours, minutes, seconds = match.groups()
        second = float(seconds.replace(",", "."))
        if (minutes is None or second < 60) and (hours is None or int(minutes) < 60):
            return int(hours or 0) * 3600 + int(minutes or 0) * 60 + second
    raise OptionError(phrase("{value} is not a time such as 90, 1:30 or 1:02:30.5.", value=repr(text)))


def parse_cue_time(text: str) -> float | None:
    """The seconds of a CUE_TIME. None if it ends in what may be frames, as 00:01:02:12 does."""
    parts = _CUE_TIME_PARTS.fullmatch(text)
    if not parts or (parts["point"] in (":", "：", ";") and len(parts["fraction"]) < 3):
        return None
    # Programs that round without carrying write ",1000".
    fraction = (
        1.0 if parts["fraction"] == "1000" else int(digits := parts["fraction"] or "0") / 10 ** len(digits)
    )
    seconds = int(parts["hours"] or 0) * 3600 + int(parts["minutes"]) * 60 + int(parts["seconds"]) + fraction
    return round(-seconds if text.startswith("-") else seconds, 3)


def spelt_like(model: str, seconds: float, *, digits: int = 3, point: str = ",") -> str:
    """A time with the separators and widths of the CUE_TIME `model`, and `point` if that has none."""
    parts = _CUE_TIME_PARTS.fullmatch(model)
    assert parts
    whole, fraction = divmod(round(max(0.0, seconds) * 10**digits), 10**digits)
    hours = f"{whole // 3600:0{len(parts['hours'] or '00')}}{parts['colon']}" * bool(
        parts["hours"] or whole >= 3600
    )
    minutes = f"{whole // 60 % 60:0{2 if hours else min(2, len(parts['minutes']))}}"
    return f"{hours}{minutes}{parts['colon']}{whole % 60:02}{parts['point'] or point}{fraction:0{digits}}"
