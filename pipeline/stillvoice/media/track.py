"""Reads one audio track of a file as gap-free sound."""

import contextlib
import itertools
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.stream import Discard, Disposition

from stillvoice.errors import FileError
from stillvoice.media import SAMPLE_RATE, structure
from stillvoice.media.clock import JITTER, MAX_GAP, Clock
from stillvoice.media.container import not_media, open_container, open_file
from stillvoice.media.damage import Damage
from stillvoice.media.packets import Blank, Decoded, decode
from stillvoice.media.resampling import Resampler, Sound

#: Decoders need some sound before they are exact after a seek.
_PREROLL = 2.0
#: Broadcast streams that were joined or spliced jump as a matter of course.
_MAX_BROADCAST_GAP = 600.0
#: A length that leaves fewer bytes a second than this comes from a broken timestamp.
_FEWEST_BYTES_A_SECOND = 20
_MAX_LEADING_FAULTS = 5000


@dataclass(frozen=True)
class Track:
    path: Path
    number: int
    #: Title and language, where the file gives them.
    label: str
    default: bool
    #: The container's estimate for the whole file.
    duration: float | None
    #: False where timestamps may restart, so that a time is found only by reading up to it.
    seekable: bool

    def channels(self) -> int:
        """How many channels the track starts with; 0 if none of it can be decoded."""
        with self._open(0.0) as (_, pieces):
            faults = 0
            for piece in pieces:
                if isinstance(piece.content, av.AudioFrame):
                    return piece.content.layout.nb_channels
                faults += piece.content is Blank.DAMAGE
                if faults > _MAX_LEADING_FAULTS:
                    break
        return 0

    def read(self, start: float, damage: Damage) -> Generator[tuple[int, Sound], None, None]:
        """Consecutive sounds from `start` or earlier, each with the number of its first sample."""
        if self.seekable and start > _PREROLL:
            with self._open(start - _PREROLL) as (stream, pieces):
                first = next((piece for piece in pieces if not isinstance(piece.content, Blank)), None)
                if first and first.time is not None and 0 <= first.time <= start:
                    yield from self._place(
                        stream, itertools.chain([first], pieces), first.time, start, damage
                    )
                    return
        with self._open(0.0) as (stream, pieces):
            yield from self._place(stream, pieces, 0.0, start, damage)

    @contextlib.contextmanager
    def _open(self, time: float) -> Iterator[tuple[av.AudioStream, Iterator[Decoded]]]:
        with open_container(self.path) as container:
            if self.number > len(container.streams.audio):
                raise FileError(f"{self.path} changed while it was being read; try again.")
            stream = container.streams.audio[self.number - 1]
            readable = stream.codec_context is not None
            if time:
                try:
                    container.seek(round(time * av.time_base) + (container.start_time or 0))
                except (av.FFmpegError, OverflowError):
                    readable = False
            for other in container.streams:
                if other.index != stream.index:
                    other.discard = Discard.all
            yield stream, decode(container, stream) if readable else iter(())

    def _place(
        self, stream: av.AudioStream, pieces: Iterator[Decoded], time: float, start: float, damage: Damage
    ) -> Iterator[tuple[int, Sound]]:
        broadcast = stream.container.format.name in ("mpeg", "mpegts")
        clock = Clock(pieces, time, _MAX_BROADCAST_GAP if broadcast else MAX_GAP)
        resampler = Resampler()
        position = round(time * SAMPLE_RATE)

        def numbered(sounds: list[Sound]) -> Iterator[tuple[int, Sound]]:
            nonlocal position
            for sound in sounds:
                position += len(sound.samples)
                yield position - len(sound.samples), sound

        def silence_until(end: float) -> Iterator[tuple[int, Sound]]:
            yield from numbered(resampler.flush())
            while (missing := round(end * SAMPLE_RATE) - position) > 0:
                yield from numbered([Sound(np.zeros((min(missing, SAMPLE_RATE), 1), np.float32))])

        for index, (gap, piece) in enumerate(clock):
            if clock.position < start - _PREROLL:
                position = round(clock.position * SAMPLE_RATE)
                continue
            begins = clock.position - piece.seconds
            damage.closed_jump = clock.closed_jump
            if gap:
                if index and gap > JITTER and begins > start:  # a late start is no fault
                    damage.add(max(begins - gap, start), begins)
                yield from silence_until(begins)
            if isinstance(piece.content, Blank):
                if piece.content is Blank.DAMAGE and begins >= start:
                    damage.add(begins, clock.position)
                yield from silence_until(clock.position)
            else:
                yield from numbered(resampler.add(piece.content))
        yield from numbered(resampler.flush())
        with open_file(self.path) as file:
            if structure.is_cut_off(file) or clock.position < _promised_seconds(stream) - 0.5:
                damage.cut_off_at = clock.position
        yield position, Sound(np.zeros((0, 1), np.float32))  # marks the end even if all was skipped


def list_tracks(path: Path) -> list[Track]:
    with open_container(path) as container, open_file(path) as file:
        if not container.streams.audio:
            if container.streams.video and container.format.name != "tty":  # FFmpeg shows text as video
                raise FileError(f"{path} has no audio track; choose a file with sound.")
            raise not_media(path)
        seconds = (container.duration or 0) / av.time_base
        believable = 0 < seconds < path.stat().st_size / _FEWEST_BYTES_A_SECOND
        restarts = container.format.flags & av.format.Flags.ts_discont.value
        seekable = not restarts or structure.is_single_ogg_stream(file)
        return [
            Track(
                path,
                number,
                _label(stream),
                Disposition.default in stream.disposition,
                seconds if believable else None,
                seekable,
            )
            for number, stream in enumerate(container.streams.audio, 1)
        ]


def _label(stream: av.AudioStream) -> str:
    tags = {key.lower(): value for key, value in stream.metadata.items()}
    parts = (tags.get("title") or tags.get("name"), tags.get("language"))
    label = ", ".join(part for part in parts if part and part != "und")
    return "".join(filter(str.isprintable, label))[:80]


def _promised_seconds(stream: av.AudioStream) -> float:
    """The track's length where the header states it; other formats only guess from the bit rate."""
    name = stream.container.format.name
    # An MP3 has a start time only if its encoder left a header, which also counts the frames.
    stated = name.startswith(("flac", "mov", "ape", "wv")) or (name == "mp3" and stream.start_time)
    return float((stream.duration or 0) * (stream.time_base or 0)) if stated else 0.0
