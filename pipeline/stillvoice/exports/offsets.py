"""Exports whose times start at the recording's own timecode, or at any other time than zero."""

import os
from pathlib import Path

from stillvoice.errors import OptionError
from stillvoice.text.timecodes import FRAME_TIME, parse_timecode
from stillvoice_models.base.phrases import phrase

SOURCE = "source"
MAX_OFFSET_HOURS = 100

#: Seconds, a time as people type it, or SOURCE.
Offset = float | str


def is_source(offset: Offset) -> bool:
    return isinstance(offset, str) and offset.strip().lower() == SOURCE


def require_offset(offset: Offset) -> None:
    """All that can be checked without the recording."""
    if not is_source(offset):
        _parts(offset)


def source_timecode(recording: str | os.PathLike[str]) -> float | None:
    """The seconds at which a camera's or recorder's file starts. None if it does not say."""
    from stillvoice.audio.source_timecode import start_of  # late, since it loads FFmpeg

    return start_of(Path(recording))


def offset_seconds(offset: Offset, recording: str = "") -> float:
    """A recording without a timecode starts at zero, as it does in a video editor."""
    if is_source(offset):
        if not recording:
            raise OptionError(
                phrase("The source's timecode is read from its file; name the recording, or a time.")
            )
        return source_timecode(recording) or 0.0
    seconds, frames = _parts(offset)
    if not frames:
        return seconds
    from stillvoice.audio.source_timecode import frame_rate

    if not (rate := recording and frame_rate(Path(recording))):
        raise OptionError(
            phrase("The frames of {time} need a video's rate; write seconds, as in 10:00:00.5.", time=offset)
        )
    if abs(frames) >= rate:
        raise OptionError(
            phrase(
                "The video has {rate} frames a second, so {time} is no time in it; check it.",
                rate=rate,
                time=offset,
            )
        )
    return seconds + frames / rate


def for_recording(offset: Offset, recording: str) -> Offset:
    """For a choice that serves many transcripts. Imported ones have no recording, and keep their times."""
    return 0 if is_source(offset) and not recording else offset


def _parts(offset: Offset) -> tuple[float, int]:
    """Its seconds and its frames, both with its sign."""
    if isinstance(offset, str):
        text = offset.strip().replace("−", "-")
        sign, text = -1 if text.startswith("-") else 1, text[text.startswith(("+", "-")) :].strip()
        time = FRAME_TIME.fullmatch(text)
        try:
            seconds = sign * parse_timecode(":".join(time.groups()[:3]) if time else text or "0")
        except OptionError:
            raise OptionError(
                # Translators: {keyword} is a word to type, which stays English.
                phrase(
                    "The offset can't be {text}; write {keyword}, or a time such as 90, -2.5 or 10:00:00:00.",
                    text=repr(offset),
                    keyword=SOURCE,
                )
            ) from None
        frames = sign * int(time[4]) if time else 0
    else:
        seconds, frames = offset, 0
    if not abs(seconds) <= MAX_OFFSET_HOURS * 3600:
        raise OptionError(
            phrase("An offset is at most {limit} hours; choose a smaller one.", limit=MAX_OFFSET_HOURS)
        )
    return seconds, frames
