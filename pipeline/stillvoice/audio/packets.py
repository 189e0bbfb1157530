"""Decodes one track's packets, carrying on past those that are damaged."""

from collections.abc import Iterator
from enum import Enum, auto

import av
from av import AudioFrame, AudioStream
from av.container import InputContainer

from stillvoice.audio.bare_streams import TAGS
from stillvoice.audio.timeline import Piece

#: Outside this range the header is damaged, and resampling would take gigabytes.
_RATES = range(1000, 3_000_000)
_MAX_CHANNELS = 64
_MAX_READ_ERRORS_IN_A_ROW = 100
_LONGEST_PACKET = 1.0
_AMR_SILENCE_BYTES = 7


class Blank(Enum):
    SILENCE = auto()
    DAMAGE = auto()


Decoded = Piece[AudioFrame | Blank]


def decode(container: InputContainer, stream: AudioStream) -> Iterator[Decoded]:
    origin = (container.start_time or 0) / av.time_base
    tick = float(stream.time_base or 0)
    # Bare AAC stores no times, and those that FFmpeg makes up go wrong when the sample rate changes.
    timed = container.format.name != "aac"

    def time_of(pts: int | None) -> float | None:
        return pts * tick - origin if timed and pts is not None else None

    for packet in _demux(container, stream):
        if packet is None:
            yield Piece(None, 0.0, Blank.DAMAGE)
            continue
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            if packet.size:
                seconds = min(max((packet.duration or 0) * tick, 0.0), _LONGEST_PACKET)
                yield Piece(time_of(packet.pts), seconds, _why_undecodable(bytes(packet), stream))
            continue
        for frame in frames:
            if frame.sample_rate not in _RATES or frame.layout.nb_channels > _MAX_CHANNELS:
                yield Piece(None, 0.0, Blank.DAMAGE)
            elif frame.samples:
                yield Piece(time_of(frame.pts), frame.samples / frame.sample_rate, frame)


def _why_undecodable(packet: bytes, stream: AudioStream) -> Blank:
    # Phones mark pauses with tiny AMR packets that FFmpeg's decoder rejects.
    pause = stream.codec_context.name.startswith("amr") and len(packet) <= _AMR_SILENCE_BYTES
    return Blank.SILENCE if pause or packet.startswith(TAGS) else Blank.DAMAGE


def _demux(container: InputContainer, stream: AudioStream) -> Iterator["av.Packet[AudioStream] | None"]:
    """The packets, with None wherever reading failed."""
    errors = 0
    while errors < _MAX_READ_ERRORS_IN_A_ROW:
        try:
            for packet in container.demux(stream):
                errors = 0
                # An empty packet with a time carries only side data, yet would end the decoder.
                if packet.size or packet.pts is None:
                    yield packet
            return
        except av.FFmpegError:
            errors += 1
            yield None
