"""The packets of a video without what was cut from it.

A cut MP4 or QuickTime file often still holds that footage and sound, with a list of what to show. FFmpeg
marks the rest as discarded. It writes such a list only for a cut at the start, and Matroska has none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeAlias, cast

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.container.core import Flags
from av.stream import Stream
from av.video.frame import PictureType
from av.video.stream import VideoStream

from stillvoice.exports.video.tracks import MP4, UnfitError
from stillvoice_models.base.phrases import phrase

Packet: TypeAlias = "av.Packet[Any]"

#: An encoder puts up to this many samples before the sound, which the decoder needs. They were never cut.
_PRIMING = 2112
#: With an ID of their own, the new frames' parameters leave those of the copied frames alone.
_ENCODING = {"crf": "14", "preset": "veryfast", "x264-params": "sps-id=31"}
_START_CODE = re.compile(rb"\x00{2,}\x01")
#: In H.264, the kind of unit at which decoding starts afresh.
_IDR = 5


def shown_packets(source: InputContainer, streams: dict[int, Stream], format: str) -> Iterator[Packet]:
    """Each is ready for its track in `streams`."""
    # AVI and MPEG leave out times that other containers need.
    source.flags |= cast(int, Flags.gen_pts.value)
    tracks = {
        stream.index: (_Picture if stream.type == "video" else _Track)(stream, format)
        for stream in source.streams
        if stream.index in streams
    }

    def moved(packets: list[Packet], index: int) -> Iterator[Packet]:
        for packet in packets:
            packet.stream = streams[index]
            yield packet

    for packet in source.demux():
        if packet.size and (index := packet.stream.index) in tracks:
            packet.pts = packet.dts if packet.pts is None else packet.pts
            yield from moved(tracks[index].keep(packet), index)
    for index, track in tracks.items():
        yield from moved(track.finish(), index)


class _Track:
    """One whose packets each stand alone."""

    def __init__(self, stream: Stream, format: str) -> None:
        self._stream, self._format = stream, format
        self._first: int | None = None
        self._begun = False
        is_coded = isinstance(stream, AudioStream) and not stream.codec_context.name.startswith("pcm")
        self._priming = _PRIMING / max(1, cast(AudioStream, stream).rate) if is_coded else 0

    def keep(self, packet: Packet) -> list[Packet]:
        return [packet] if self._may_stay(packet) else []

    def finish(self) -> list[Packet]:
        return []

    def _may_stay(self, packet: Packet) -> bool:
        """It is shown, or lies before the start and will be hidden in the copy too."""
        time = packet.pts or 0
        self._first = time if self._first is None else self._first
        self._begun |= not packet.is_discard
        if not packet.is_discard or time >= 0:
            return not packet.is_discard
        primes = -self._first * packet.time_base <= self._priming
        is_later_cut = self._begun and (packet.is_keyframe or self._first >= 0)
        return not is_later_cut and (self._format in MP4 or primes)


class _Picture(_Track):
    """Its frames build on others, back to the last keyframe."""

    def __init__(self, stream: Stream, format: str) -> None:
        super().__init__(stream, format)
        self._keyframe = 0
        #: The time of the first frame that was left out since that keyframe, and if one was just before it.
        self._gap: int | None = None
        self._follows_gap = False
        self._recoder: _Recoder | None = None
        #: When the last frame that was copied is due for decoding.
        self._due: int | None = None

    def keep(self, packet: Packet) -> list[Packet]:
        if self._recoder and not _is_idr(packet):
            return self._recoder.recode(packet)
        kept, time = self.finish(), packet.pts or 0
        if packet.is_keyframe:
            self._keyframe, self._gap, self._follows_gap = time, None, self._gap is not None
        if self._may_stay(packet):
            builds_on_cut = (
                time > self._gap if self._gap is not None else self._follows_gap and time < self._keyframe
            )
            if builds_on_cut:
                raise UnfitError(
                    phrase(
                        "This kind of file can't hold this video without the footage that was cut from it."
                    )
                )
            # The few frames just before a cut may build on one after it, and go with that one.
            if self._gap is None:
                kept.append(packet)
                self._due = packet.dts
        elif packet.is_keyframe and self._format == "matroska" and _can_be_recoded(self._stream):
            self._recoder = _Recoder(cast(VideoStream, self._stream), packet, self._due)
            kept += self._recoder.recode(packet)
        elif self._gap is None and time >= self._keyframe:
            self._gap = time
        return kept

    def finish(self) -> list[Packet]:
        recoder, self._recoder = self._recoder, None
        return recoder.recode(None) if recoder else []


class _Recoder:
    """Encodes H.264 again from a cut to the next keyframe, since those frames build on ones that were cut."""

    def __init__(self, stream: VideoStream, first: Packet, due: int | None) -> None:
        old, self._tick, self._due = stream.codec_context, first.time_base, due
        self._decoder = av.CodecContext.create("h264", "r")
        self._decoder.extradata = old.extradata
        self._encoder = new = av.CodecContext.create("libx264", "w")
        for name in (
            "width",
            "height",
            "pix_fmt",
            "colorspace",
            "color_range",
            "color_primaries",
            "color_trc",
        ):
            setattr(new, name, getattr(old, name))
        new.time_base, new.options = self._tick, dict(_ENCODING)
        new.framerate = stream.guessed_rate or new.framerate
        new.sample_aspect_ratio = stream.sample_aspect_ratio or Fraction(1)
        # The copied frames that follow must not be due for decoding before these.
        self._lead = (first.pts or 0) - (first.dts or 0) + round(1 / self._tick)

    def recode(self, packet: Packet | None) -> list[Packet]:
        """None ends it. The decoder gives no frame for a packet that is discarded."""
        coded = []
        for frame in self._decoder.decode(packet):
            frame.pict_type, frame.time_base = PictureType.NONE, self._tick
            coded += self._encoder.encode(frame)
        if packet is None and self._encoder.is_open:
            coded += self._encoder.encode(None)
        return list(map(self._with_lengths, coded))

    def _with_lengths(self, coded: Packet) -> Packet:
        """In a file, each unit has its length before it instead of a start code."""
        units = _START_CODE.split(bytes(coded))[1:]
        packet: Packet = av.Packet(b"".join(len(unit).to_bytes(4) + unit for unit in units))
        packet.pts, packet.dts, packet.time_base = coded.pts, (coded.dts or 0) - self._lead, self._tick
        if self._due is not None:
            packet.dts = max(packet.dts, self._due)
        packet.is_keyframe = coded.is_keyframe
        return packet


def _can_be_recoded(stream: Stream) -> bool:
    """H.264 whose units have lengths of four bytes, as nearly all has."""
    context = stream.codec_context
    return context.name == "h264" and (context.extradata or b"")[4:5] == b"\xff"


def _is_idr(packet: Packet) -> bool:
    units = memoryview(packet)
    while len(units) > 4 and units[4] & 31 != _IDR:
        units = units[4 + int.from_bytes(units[:4]) :]
    return len(units) > 4
