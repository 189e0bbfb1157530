"""Opens a file or an array, and serves a time range of it as mono blocks."""

import contextlib
import math
import os
from collections.abc import Callable, Collection, Generator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import MAX_HOURS, SAMPLE_RATE
from stillvoice.audio.arrays import ArrayTrack
from stillvoice.audio.container import MediaFile
from stillvoice.audio.damage import Damage
from stillvoice.audio.joining import tracks_of
from stillvoice.audio.mixing import Mixer, sane
from stillvoice.audio.parts import name_in_messages
from stillvoice.audio.resampling import Sound
from stillvoice.audio.selection import choose_track, stretches, track_notice
from stillvoice.audio.sources import Rereadable
from stillvoice.audio.track import Track
from stillvoice.errors import FileError, OptionError
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import counted, phrase

_OPPOSED = Notice(
    "channel", phrase("The channels were in opposite phase; one was turned over to keep the speech.")
)
#: Wide music is in opposite phase now and then; that needs no notice.
_OPPOSED_SECONDS = 2.0
#: The samples that one mark of `Audio.muted` stands for.
MUTING_FRAME = SAMPLE_RATE // 25


class Audio:
    """Its file is open only after `hold`, or while `blocks` runs, which it may do more than once."""

    def __init__(
        self, track: Track | ArrayTrack, name: str, start: float, end: float, channel: int | None
    ) -> None:
        #: Of the whole file: the container's estimate, and exact once it has been read to the end.
        self.duration: float | None = track.duration
        #: Complete once `blocks` has ended.
        self.notices: list[Notice] = []
        #: The track's number, when the file has several.
        self.track_number: int | None = None
        self._is_one_of_several = False
        #: All of the file's tracks.
        self.tracks: list[Track] = []
        #: The frames of the range that `blocks` is to silence.
        self.muted: NDArray[np.bool_] | None = None
        self._track, self._name, self._start, self._end, self.channel = track, name, start, end, channel
        self._held = contextlib.ExitStack()
        self._refuse_if_too_long(min(self.duration or 0.0, end))

    def channels(self) -> int:
        return self._track.channels()

    def feeds(self, kind: str) -> dict[int, "Audio"]:
        """Each of its "channels" or "tracks"."""
        return self.each_track() if kind == "tracks" else self.each_channel()

    def again(self) -> "Audio":
        """The same sound, for another reader."""
        return self._of(self._track, self.channel)

    def each_channel(self) -> dict[int, "Audio"]:
        each = {number: self._of(self._track, number) for number in range(1, self.channels() + 1)}
        for audio in each.values():
            audio._is_one_of_several = True
        return each

    def each_track(self) -> dict[int, "Audio"]:
        if len(self.tracks) < 2:
            return {1: self._of(self._track, self.channel)}
        return {track.number: self._of(track, self.channel) for track in self.tracks if track.channels()}

    def whole(self) -> "Audio":
        """The same sound without the time range. Itself if it has none, or if that would be too long."""
        if (self._start, self._end) == (0, math.inf) or (self.duration or 0.0) > MAX_HOURS * 3600:
            return self
        return Audio(self._track, self._name, 0.0, math.inf, self.channel)

    def between(self, start: float, end: float) -> "Audio":
        """The same sound with another time range."""
        part = Audio(self._track, self._name, start, end, self.channel)
        part._is_one_of_several = self._is_one_of_several
        return part

    def take_in(self, feeds: Collection["Audio"]) -> None:
        """What was learnt by reading its channels or tracks in its place."""
        self.duration = max(audio.duration or 0.0 for audio in feeds)
        found = dict.fromkeys(notice for audio in feeds for notice in audio.notices)
        self.notices += [notice for notice in found if notice not in self.notices]

    def sample(self) -> Floats:
        """Up to a minute, taken from all over the range."""
        found = stretches(self._track, self.channel, self._start, self._end)
        return np.concatenate([np.zeros(0, np.float32), *found])

    def hold(self) -> None:
        """Keep the file open until `release`, so that it is still read if it is renamed or moved."""
        if isinstance(self._track, Track):
            self._held.enter_context(self._track.file.open())

    def release(self) -> None:
        self._held.close()

    def blocks(self, unmixed: Callable[[Sound], None] | None = None) -> Generator[Floats]:
        """Float32 mono at 16 kHz, at most a second at a time, without a gap from the start of the range.

        `unmixed` is given the channels of each block.
        """
        first = round(self._start * SAMPLE_RATE)
        last = round(self._end * SAMPLE_RATE) if self._end < 1e12 else 2**62
        mixer, damage, reached = Mixer(self.channel, strict=self._is_one_of_several), Damage(), 0
        with contextlib.closing(self._track.read(self._start, damage)) as sounds:
            for position, sound in sounds:
                reached = position + len(sound.samples)
                if reached > max(position, first):
                    self._refuse_if_too_long(min(reached, last) / SAMPLE_RATE)
                    wanted = slice(max(first - position, 0), last - position)
                    if len(block := mixer.mix(sound)[wanted]):
                        if unmixed:
                            unmixed(Sound(sane(sound.samples[wanted]), sound.centre))
                        yield mute(block, max(position - first, 0), self.muted)
                if reached > last:
                    break
            else:
                self.duration = reached / SAMPLE_RATE
                if self._start > max(self.duration, self._track.duration or 0.0) + 0.1:
                    raise OptionError.about(
                        phrase(
                            "{file} ends at {end}; give an earlier start.",
                            file=self._name,
                            end=short_timecode(self.duration),
                        )
                    )
        found = damage.notices() + ([_OPPOSED] if mixer.opposed_seconds >= _OPPOSED_SECONDS else [])
        self.notices += [notice for notice in found if notice not in self.notices]

    def _of(self, track: Track | ArrayTrack, channel: int | None) -> "Audio":
        return Audio(track, self._name, self._start, self._end, channel)

    def _refuse_if_too_long(self, end: float) -> None:
        if end - self._start > MAX_HOURS * 3600:
            raise FileError.about(
                phrase(
                    "{file} is longer than {hours} hours; give a shorter time range.",
                    file=self._name,
                    hours=MAX_HOURS,
                )
            )


def mute(samples: Floats, position: int, muted: NDArray[np.bool_] | None) -> Floats:
    """Fades out the muted frames of samples that start at `position`."""
    if muted is None:
        return samples
    places = (position + np.arange(len(samples))) / MUTING_FRAME - 0.5
    frames = np.arange(position // MUTING_FRAME - 1, (position + len(samples)) // MUTING_FRAME + 2)
    gains: Floats = 1 - np.interp(places, frames, muted.take(frames, mode="clip")).astype(np.float32)
    return samples * gains


def open_audio(
    source: Rereadable,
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
        raise OptionError(phrase("The time range is empty; give a start of 0 or more and an end after it."))
    tracks: list[Track] = []
    chosen: Track | ArrayTrack
    if isinstance(source, np.ndarray | ArrayTrack):
        name, chosen = "The array", source if isinstance(source, ArrayTrack) else ArrayTrack(source)
        _require_track(name, track, 1)
    elif isinstance(source, str | os.PathLike | MediaFile):
        media = source if isinstance(source, MediaFile) else MediaFile(Path(source))
        name, tracks = name_in_messages(media.path), tracks_of(media)
        chosen = _find_track(name, tracks, track, speech_seconds)
    else:
        raise OptionError(
            phrase(
                "A recording can't be given as {type}; "
                "pass a path, a file's bytes, an open file or a NumPy array.",
                type=type(source).__name__,
            )
        )
    if channel is not None:
        _require_channel(name, channel, chosen.channels())
    audio = Audio(chosen, name, start, end, channel)
    audio.tracks = tracks
    if len(tracks) > 1 and isinstance(chosen, Track):
        audio.track_number = chosen.number
        audio.notices += [track_notice(chosen, len(tracks))] if track is None else []
    return audio


def _find_track(
    name: str, tracks: list[Track], number: int | None, speech_seconds: Callable[[Floats], float] | None
) -> Track:
    _require_track(name, number, len(tracks))
    readable = [track for track in tracks if number in (None, track.number) and track.channels()]
    if readable:
        return choose_track(readable, speech_seconds)
    if number is None:
        raise FileError.about(
            phrase(
                "{file} holds no sound that can be read; if it plays elsewhere, save it again from there.",
                file=name,
            )
        )
    raise FileError.about(
        phrase(
            "Audio track {number} of {file} holds no sound that can be read; "
            "if it plays elsewhere, save it again from there.",
            number=number,
            file=name,
        )
    )


def _require_track(name: str, number: int | None, count: int) -> None:
    if number is not None and not 1 <= number <= count:
        raise OptionError.about(
            counted(
                "{file} has no audio track {number}; its only one is number 1.",
                "{file} has no audio track {number}; choose one from 1 to {count}.",
                count,
                file=name,
                number=number,
            )
        )


def _require_channel(name: str, number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise OptionError.about(
            counted(
                "{file} has no channel {number}; its only one is number 1.",
                "{file} has no channel {number}; choose one from 1 to {count}.",
                count,
                file=name,
                number=number,
            )
        )
