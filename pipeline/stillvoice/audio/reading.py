"""Opens a file or an array, and serves a time range of it as mono blocks."""

import contextlib
import math
import os
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import MAX_HOURS, SAMPLE_RATE
from stillvoice.audio.arrays import ArrayTrack
from stillvoice.audio.damage import Damage
from stillvoice.audio.mixing import Mixer
from stillvoice.audio.selection import choose_track, track_notice
from stillvoice.audio.track import Track, list_tracks
from stillvoice.errors import FileError, OptionError
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice
from stillvoice_models.base.arrays import Floats

_OPPOSED = Notice("channel", "The channels were in opposite phase; one was turned over to keep the speech.")
#: Wide music is in opposite phase now and then; that needs no notice.
_OPPOSED_SECONDS = 2.0


class Audio:
    """Holds no file open except while `blocks` runs, which it may do more than once."""

    def __init__(
        self, track: Track | ArrayTrack, name: str, start: float, end: float, channel: int | None
    ) -> None:
        #: Of the whole file: the container's estimate, and exact once it has been read to the end.
        self.duration: float | None = track.duration
        #: Complete once `blocks` has ended.
        self.notices: list[Notice] = []
        #: The track's number, when the file has several.
        self.track_number: int | None = None
        self._track, self._name, self._start, self._end, self._channel = track, name, start, end, channel
        self._refuse_if_too_long(min(self.duration or 0.0, end))

    def blocks(self) -> Generator[Floats]:
        """Float32 mono at 16 kHz, at most a second at a time, without a gap from the start of the range."""
        first = round(self._start * SAMPLE_RATE)
        last = round(self._end * SAMPLE_RATE) if self._end < 1e12 else 2**62
        mixer, damage, reached = Mixer(self._channel), Damage(), 0
        with contextlib.closing(self._track.read(self._start, damage)) as sounds:
            for position, sound in sounds:
                reached = position + len(sound.samples)
                if reached > max(position, first):
                    self._refuse_if_too_long(min(reached, last) / SAMPLE_RATE)
                    if len(block := mixer.mix(sound)[max(first - position, 0) : last - position]):
                        yield block
                if reached > last:
                    break
            else:
                self.duration = reached / SAMPLE_RATE
                if self._start > max(self.duration, self._track.duration or 0.0) + 0.1:
                    raise OptionError.about(
                        self._name, f"$file ends at {short_timecode(self.duration)}; give an earlier start."
                    )
        found = damage.notices() + ([_OPPOSED] if mixer.opposed_seconds >= _OPPOSED_SECONDS else [])
        self.notices += [notice for notice in found if notice not in self.notices]

    def _refuse_if_too_long(self, end: float) -> None:
        if end - self._start > MAX_HOURS * 3600:
            raise FileError.about(
                self._name, f"$file is longer than {MAX_HOURS} hours; give a shorter time range."
            )


def open_audio(
    source: str | os.PathLike[str] | NDArray[Any],
    *,
    start: float = 0.0,
    end: float | None = None,
    track: int | None = None,
    channel: int | None = None,
    speech_seconds: Callable[[Floats], float] | None = None,
) -> Audio:
    """Checks the source at once. Tracks and channels count from 1; None finds the speech.

    `speech_seconds` measures the speech in a stretch of samples, to choose among several tracks.
    Without it, any sound counts.
    """
    end = math.inf if end is None else end
    if not 0 <= start < end or start >= 1e12:
        raise OptionError("The time range is empty; give a start of 0 or more and an end after it.")
    tracks: list[Track] = []
    chosen: Track | ArrayTrack
    if isinstance(source, np.ndarray):
        name, chosen = "The array", ArrayTrack(source)
        _require_number(name, "audio track", track, 1)
    elif isinstance(source, str | os.PathLike):
        name, tracks = str(Path(source)), list_tracks(Path(source))
        chosen = _find_track(tracks, track, speech_seconds)
    else:
        raise OptionError(
            f"A recording can't be given as {type(source).__name__}; "
            "pass a file's path or a NumPy array of 16 kHz samples."
        )
    if channel is not None:
        _require_number(name, "channel", channel, chosen.channels())
    audio = Audio(chosen, name, start, end, channel)
    if len(tracks) > 1 and isinstance(chosen, Track):
        audio.track_number = chosen.number
        audio.notices += [track_notice(chosen, len(tracks))] if track is None else []
    return audio


def _find_track(
    tracks: list[Track], number: int | None, speech_seconds: Callable[[Floats], float] | None
) -> Track:
    path = tracks[0].path
    _require_number(str(path), "audio track", number, len(tracks))
    readable = [track for track in tracks if number in (None, track.number) and track.channels()]
    if not readable:
        what = "$file" if number is None else f"Audio track {number} of $file"
        raise FileError.about(
            path, f"{what} holds no sound that can be read; if it plays elsewhere, convert it to WAV."
        )
    return choose_track(readable, speech_seconds)


def _require_number(name: str, what: str, number: int | None, count: int) -> None:
    if number is not None and not 1 <= number <= count:
        choices = "its only one is number 1" if count == 1 else f"choose one from 1 to {count}"
        raise OptionError.about(name, f"$file has no {what} {number}; {choices}.")
