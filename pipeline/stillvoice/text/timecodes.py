"""Times as people read and type them."""

import math
import re

from stillvoice.errors import OptionError

_TYPED = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,5}):)?(\d{1,7}(?:[.,]\d*)?|\.\d+)")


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
    raise OptionError(f"{text!r} is not a time such as 90, 1:30 or 1:02:30.5.")
