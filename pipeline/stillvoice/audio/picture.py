"""What a recording's picture is, if it has one."""

from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from stillvoice.audio.container import MediaFile, open_container
from stillvoice.audio.parts import first_file


@dataclass(frozen=True)
class Picture:
    #: Such as "h264". Empty if FFmpeg does not know it.
    codec: str
    #: Frames a second; None if the file does not say.
    rate: float | None
    #: The second at which the first frame shows.
    start: float


def picture_of(path: Path) -> Picture | None:
    with open_container(MediaFile(first_file(path))) as container:
        if (stream := video_stream(container)) is None:
            return None
        rate = float(stream.guessed_rate or stream.average_rate or 0)
        origin = (container.start_time or 0) / av.time_base
        start = (
            float(stream.start_time * stream.time_base) if stream.start_time and stream.time_base else origin
        )
        codec = stream.codec_context.codec.canonical_name if stream.codec_context else ""
        return Picture(codec, rate if 1 <= rate <= 240 else None, start - origin)


def video_stream(container: InputContainer) -> VideoStream | None:
    """An album's cover is none."""
    return next((s for s in container.streams.video if not s.disposition & Disposition.attached_pic), None)
