"""Reads one audio track of a file as gap-free sound."""

import contextlib
import itertools
import os
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Discard, Disposition
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE, structure
from stillvoice.audio.bare_streams import Run, runs_between_losses
from stillvoice.audio.container import MediaFile, NotMediaError, not_media, open_container
from stillvoice.audio.damage import Damage
from stillvoice.audio.packets import Blank, Decoded, decode
from stillvoice.audio.resampling import Resampler, Sound
from stillvoice.audio.scale import float_scale
from stillvoice.audio.timeline import JITTER, MAX_GAP, Piece, Timeline
from stillvoice.errors import FileError
from stillvoice_models.base.phrases import phrase

#: Decoders need some sound before they are exact after a seek.
_PREROLL = 2.0
#: Broadcast streams that were joined or spliced jump as a matter of course.
_BROADCAST_FORMATS = ("mpeg", "mpegts")
_MAX_BROADCAST_GAP = 600.0
#: A length that leaves fewer bytes a second than this comes from a broken timestamp.
_FEWEST_BYTES_A_SECOND = 20
_MAX_LEADING_FAULTS = 5000
_SCALE_PLACES = 100
_CLOCKLESS_FORMATS = ("mp3", "aac", "ac3", "eac3", "wav")
_ALTERNATIVE = Disposition.dub | Disposition.comment | Disposition.visual_impaired | Disposition.descriptions


@dataclass(frozen=True)
class Track:
    file: MediaFile
    number: int
    #: Title and language, where the file gives them.
    label: str
    default: bool
    #: The container's estimate for the whole file.
    duration: float | None
    #: False where a time is found exactly only by reading up to it.
    seekable: bool
    #: The byte ranges of recordings that were chained into this file. FFmpeg stops at some joins.
    parts: tuple[range, ...]
    #: The length that the header states, where it does more than guess from the bit rate.
    promised_seconds: float
    max_gap: float
    #: The sample value that stands for full scale.
    scale: float
    #: The samples a second that `read` gives.
    rate: int = SAMPLE_RATE
    #: Empty where the file doesn't say.
    language: str = ""
    #: Whether the file marks it as a dub, a commentary or a description of the picture.
    is_alternative: bool = False
    #: The codec, where the file is a row of frames without times.
    bare_codec: str = ""

    @property
    def path(self) -> Path:
        return self.file.path

    def channels(self) -> int:
        """How many channels the track starts with; 0 if none of it can be decoded."""
        with contextlib.closing(self._pieces()) as pieces:
            sound_or_fault = (piece.content for piece in pieces if piece.content is not Blank.SILENCE)
            for content in itertools.islice(sound_or_fault, _MAX_LEADING_FAULTS):
                if isinstance(content, av.AudioFrame):
                    return content.layout.nb_channels
        return 0

    def read(self, start: float, damage: Damage) -> Generator[tuple[int, Sound]]:
        """Consecutive sounds from `start` or earlier, each with the number of its first sample."""
        with self.file.open():
            for position, sound in self._read(start, damage):
                yield (
                    position,
                    sound if self.scale == 1 else replace(sound, samples=sound.samples / self.scale),
                )

    def _read(self, start: float, damage: Damage) -> Generator[tuple[int, Sound]]:
        if self.seekable and start > _PREROLL and not self._runs:
            with contextlib.closing(self._decode(None, start - _PREROLL)) as pieces:
                first = next((piece for piece in pieces if piece.content is not Blank.DAMAGE), None)
                if first and first.time is not None and 0 <= first.time <= start:
                    yield from self._place(itertools.chain([first], pieces), first.time, start, damage)
                    return
        with contextlib.closing(self._pieces_with_losses() if self._runs else self._pieces()) as pieces:
            yield from self._place(pieces, 0.0, start, damage)

    @cached_property
    def _runs(self) -> list[Run]:
        with self.file.open() as file:
            return runs_between_losses(file, self.bare_codec)

    def _pieces_with_losses(self) -> Generator[Decoded]:
        """FFmpeg would close each gap, and make all that follows early."""
        for run in self._runs:
            try:
                with contextlib.closing(self._decode(range(run.start, run.stop), 0.0)) as pieces:
                    yield from (replace(piece, time=None) for piece in pieces)
            except NotMediaError:
                yield Piece(None, run.seconds, Blank.DAMAGE)
            if run is not self._runs[-1]:
                yield Piece(None, run.lost_seconds, Blank.DAMAGE)

    def _pieces(self) -> Generator[Decoded]:
        for part in self.parts or [None]:
            try:
                yield from self._decode(part, 0.0)
            except NotMediaError:
                yield Piece(None, 0.0, Blank.DAMAGE)

    def _decode(self, part: range | None, time: float) -> Generator[Decoded]:
        with open_container(self.file, part) as container:
            if self.number > len(container.streams.audio):
                raise not_media(self.path)
            stream = container.streams.audio[self.number - 1]
            if time:
                try:
                    container.seek(round(time * av.time_base) + (container.start_time or 0))
                except (av.FFmpegError, OverflowError):
                    return
            for other in container.streams:
                if other.index != stream.index:
                    other.discard = Discard.all
            if stream.codec_context is not None:
                yield from decode(container, stream)

    def _place(
        self, pieces: Iterator[Decoded], time: float, start: float, damage: Damage
    ) -> Iterator[tuple[int, Sound]]:
        timeline = Timeline(pieces, time, self.max_gap)
        resampler = Resampler(self.rate)
        position = round(time * self.rate)

        def numbered(sounds: list[Sound]) -> Iterator[tuple[int, Sound]]:
            nonlocal position
            for sound in sounds:
                position += len(sound.samples)
                yield position - len(sound.samples), sound

        def silence_until(end: float) -> Iterator[tuple[int, Sound]]:
            yield from numbered(resampler.flush())
            while (missing := round(end * self.rate) - position) > 0:
                yield from numbered([Sound(np.zeros((min(missing, self.rate), 1), np.float32))])

        for index, (gap, piece) in enumerate(timeline):
            if timeline.position < start - _PREROLL:
                position = round(timeline.position * self.rate)
                continue
            begins = timeline.position - piece.seconds
            damage.closed_jump = timeline.closed_jump
            if gap:
                if index and gap > JITTER and begins > start:  # a late start is no fault
                    damage.add(max(begins - gap, start), begins)
                yield from silence_until(begins)
            if isinstance(piece.content, Blank):
                if piece.content is Blank.DAMAGE and begins >= start:
                    damage.add(begins, timeline.position)
                yield from silence_until(timeline.position)
                continue
            try:
                yield from numbered(resampler.add(piece.content))
            except av.FFmpegError:  # a damaged frame can claim a layout that makes no sense
                damage.add(begins, timeline.position)
                resampler = Resampler(self.rate)
                yield from silence_until(timeline.position)
        yield from numbered(resampler.flush())
        with self.file.open() as file:
            if structure.is_cut_off(file) or timeline.position < self.promised_seconds - 0.5:
                damage.cut_off_at = timeline.position
        yield position, Sound(np.zeros((0, 1), np.float32))  # marks the end even if all was skipped


def list_tracks(media: MediaFile) -> list[Track]:
    path = media.path
    with open_container(media) as container, media.open() as file:
        if not container.streams.audio:
            if container.streams.video and container.format.name != "tty":  # FFmpeg shows text as video
                raise FileError.about(
                    phrase("{file} has no audio track; choose a file with sound.", file=path)
                )
            raise not_media(path)
        seconds = (container.duration or 0) / av.time_base
        believable = 0 < seconds < file.seek(0, os.SEEK_END) / _FEWEST_BYTES_A_SECOND
        parts = tuple(structure.ogg_parts(file))
        return [
            Track(
                file=media,
                number=number,
                label=_label(stream),
                default=Disposition.default in stream.disposition,
                duration=seconds if believable and not parts else None,
                seekable=not parts and _seeks_exactly(stream),
                parts=parts,
                promised_seconds=_promised_seconds(stream),
                max_gap=_MAX_BROADCAST_GAP if container.format.name in _BROADCAST_FORMATS else MAX_GAP,
                scale=_scale(stream, seconds),
                language=_language(stream),
                is_alternative=bool(stream.disposition & _ALTERNATIVE) or "comment" in _label(stream).lower(),
                bare_codec=_bare_codec(stream),
            )
            for number, stream in enumerate(container.streams.audio, 1)
        ]


def _scale(stream: av.AudioStream, seconds: float) -> float:
    """Programs write floats as they have them, which may be up to 32,768."""
    container = stream.container
    if (
        not isinstance(container, InputContainer)
        or not stream.codec_context
        or "pcm_f" not in stream.codec_context.name
    ):
        return 1.0
    found: list[NDArray[Any]] = [np.zeros(0)]
    with contextlib.suppress(av.FFmpegError, OverflowError):
        for time in np.linspace(0, seconds, _SCALE_PLACES, endpoint=False):
            container.seek(int(time * av.time_base))
            found += [frame.to_ndarray().ravel() for frame in itertools.islice(container.decode(stream), 1)]
    return float_scale(np.concatenate(found))


def _seeks_exactly(stream: av.AudioStream) -> bool:
    name = stream.container.format.name
    if name == "wav":  # compressed sound is sought by a bit rate that is often wrong
        return stream.codec_context is not None and stream.codec_context.name.startswith("pcm")
    return name not in (*_BROADCAST_FORMATS, "aac")


def _bare_codec(stream: av.AudioStream) -> str:
    is_bare = stream.container.format.name in _CLOCKLESS_FORMATS and stream.codec_context is not None
    return stream.codec_context.codec.canonical_name if is_bare else ""


def _language(stream: av.AudioStream) -> str:
    return "" if stream.language in (None, "und") else str(stream.language)


def _label(stream: av.AudioStream) -> str:
    tags = {key.lower(): value for key, value in stream.metadata.items()}
    parts = (tags.get("title") or tags.get("name"), tags.get("language"))
    label = ", ".join(part for part in parts if part and part != "und")
    return "".join(filter(str.isprintable, label))[:80]


def _promised_seconds(stream: av.AudioStream) -> float:
    stated = stream.container.format.name.startswith(("flac", "mov", "ape", "wv"))
    return float((stream.duration or 0) * (stream.time_base or 0)) if stated else 0.0
