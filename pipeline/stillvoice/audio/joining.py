"""Reads the files of one recording as a single track, on one clock."""

import contextlib
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.container import MediaFile
from stillvoice.audio.damage import Damage
from stillvoice.audio.parts import MAX_PARTS, Part, parts_of, save_parts
from stillvoice.audio.resampling import Sound
from stillvoice.audio.track import Track, list_tracks
from stillvoice.errors import FileError, OptionError, attempting
from stillvoice_models.base.phrases import phrase

#: A part whose length has changed by more than this many seconds would move all later words.
_SAME_LENGTH = 0.1


@dataclass(frozen=True)
class JoinedTrack(Track):
    #: Each part, with its track of this number.
    members: tuple[tuple[Part, Track], ...] = ()

    def channels(self) -> int:
        return max(track.channels() for _, track in self.members)

    def read(self, start: float, damage: Damage) -> Generator[tuple[int, Sound]]:
        for part, track in self.members:
            if start < part.end or part is self.members[-1][0]:
                own = Damage()
                try:
                    yield from _placed(part, replace(track, rate=self.rate), start, own)
                finally:
                    damage.include(own, part.path.name, part.start)


def _placed(part: Part, track: Track, start: float, damage: Damage) -> Iterator[tuple[int, Sound]]:
    """Exactly the part's length, since one track of a file may be shorter than another."""
    first, last = round(part.start * track.rate), round(part.end * track.rate)
    reached = first
    with contextlib.closing(track.read(max(start - part.start, 0.0), damage)) as sounds:
        for position, sound in sounds:
            position = min(first + position, last)
            samples = sound.samples[: last - position]
            reached = position + len(samples)
            yield position, replace(sound, samples=samples)
    for position in range(reached, last, track.rate):
        yield position, Sound(np.zeros((min(track.rate, last - position), 1), np.float32))


def join(files: Iterable[Path]) -> Path:
    """The path that stands for these files, heard in this order. No sound is copied."""
    paths = [file.absolute() for file in files]
    if not 1 <= len(paths) <= MAX_PARTS:
        raise OptionError(
            phrase(
                "A recording can have 1 to {most} parts, and {given} were given.",
                most=MAX_PARTS,
                given=len(paths),
            )
        )
    if len(paths) == 1:
        return paths[0]
    parts, samples = [], 0
    for path, tracks in zip(paths, _tracks_of_each(paths), strict=True):
        start, samples = samples, samples + _length(tracks)
        parts.append(Part(str(path), start / SAMPLE_RATE, samples / SAMPLE_RATE, _stamp(path)))
    return save_parts(parts)


def tracks_of(media: MediaFile) -> list[Track]:
    """Of a recording in one file or in several."""
    if not (parts := parts_of(media.path)):
        return list_tracks(media)
    each = _tracks_of_each([part.path for part in parts])
    for part, tracks in zip(parts, each, strict=True):
        changed = _stamp(part.path) != part.stamp
        if changed and abs(_length(tracks) / SAMPLE_RATE - (part.end - part.start)) > _SAME_LENGTH:
            raise FileError(
                phrase(
                    "{file} has changed its length since it was joined; "
                    "put the original back, or join the files again.",
                    file=part.path,
                )
            )
    joined: list[Track] = []
    for alike in zip(*each, strict=True):
        seekable = all(track.seekable for track in alike)
        whole = replace(alike[0], file=media, duration=parts[-1].end, seekable=seekable)
        joined.append(JoinedTrack(**vars(whole), members=tuple(zip(parts, alike, strict=True))))
    return joined


def _tracks_of_each(paths: list[Path]) -> list[list[Track]]:
    each: list[list[Track]] = []
    for number, path in enumerate(paths, 1):
        try:
            each.append(list_tracks(MediaFile(path)))
        except FileError as error:
            raise FileError(
                phrase(
                    "Part {number} of {total} can't be used: {reason}",
                    number=number,
                    total=len(paths),
                    reason=error,
                )
            ) from error
        if len(each[-1]) != len(each[0]):
            raise FileError(
                phrase(
                    "{file} and {other} differ in their number of audio tracks; transcribe them apart.",
                    file=paths[0],
                    other=path,
                )
            )
    return each


def _length(tracks: list[Track]) -> int:
    """In samples. The end is read, because a stated length can be a guess or count an encoder's padding."""
    readable = [track for track in tracks if track.channels()]
    if not readable:
        raise FileError(
            phrase(
                "{file} holds no sound that can be read; copy it again, or leave it out.", file=tracks[0].path
            )
        )
    return max(
        position + len(sound.samples)
        for track in readable
        for position, sound in track.read(track.duration or 0.0, Damage())
    )


def _stamp(path: Path) -> tuple[int, int]:
    with attempting(phrase("Can't read {file}.", file=path)):
        status = path.stat()
    return status.st_size, status.st_mtime_ns
