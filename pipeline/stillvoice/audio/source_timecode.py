"""The time at which a camera or a sound recorder says that its recording starts."""

import re
from pathlib import Path

from av.container import InputContainer

from stillvoice.audio.container import MediaFile, open_container
from stillvoice.audio.parts import first_file
from stillvoice.text.timecodes import FRAME_TIME

#: For the rare file with a timecode and no picture. Another rate would differ by under 0.2 s.
_USUAL_RATE = 25


def start_of(recording: Path) -> float | None:
    """In seconds, as the timecode reads. None if the file has none."""
    with open_container(MediaFile(first_file(recording))) as container:
        streams = (*container.streams.video, *container.streams)
        tags = [
            {name.lower(): value.strip() for name, value in metadata.items()}
            for metadata in (container.metadata, *(stream.metadata for stream in streams))
        ]
        for stated in tags:
            if time := FRAME_TIME.fullmatch(stated.get("timecode", "")):
                hours, minutes, seconds, frames = map(int, time.groups())
                return hours * 3600 + minutes * 60 + seconds + frames / (_rate(container) or _USUAL_RATE)
        # A Broadcast Wave file counts the samples since midnight.
        rate = next((stream.sample_rate for stream in container.streams.audio), 0)
        for stated in tags:
            if rate and re.fullmatch(r"\d{1,11}", samples := stated.get("time_reference", "")):
                return int(samples) / rate
    return None


def frame_rate(recording: Path) -> int | None:
    with open_container(MediaFile(first_file(recording))) as container:
        return _rate(container)


def _rate(container: InputContainer) -> int | None:
    """As a timecode counts: 30 for 29.97, whether or not it drops frame numbers."""
    rates = (stream.average_rate or stream.guessed_rate for stream in container.streams.video)
    return next((round(rate) for rate in rates if rate and 1 <= rate <= 1000), None)
