"""The transcript as a subtitle track of a video."""

import io
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, cast

import av
from av.container import OutputContainer
from av.stream import Disposition, Stream
from av.subtitles.codeccontext import SubtitleCodecContext

from stillvoice.cues.style import SubtitleStyle
from stillvoice.errors import OptionError
from stillvoice.exports.formats import render
from stillvoice.exports.video.tracks import MP4
from stillvoice.text.iso_639 import three_letter_code
from stillvoice.transcript import Transcript
from stillvoice_models.base.phrases import phrase

MILLISECOND = Fraction(1, 1000)


def add_subtitles(
    copy: OutputContainer, transcript: Transcript, style: SubtitleStyle, origin: int
) -> list["av.Packet[Any]"]:
    """The track's packets. `origin` is the microsecond at which the video's own clock starts."""
    is_mp4 = copy.format.name in MP4
    has_styles = any(segment.cue and segment.cue.format == "ass" for segment in transcript.segments)
    format = "vtt" if copy.format.name == "webm" else "ass" if has_styles and not is_mp4 else "srt"
    written = render(transcript, format, style)
    if b"-->" not in written and b"\nDialogue:" not in written:
        raise OptionError(phrase("The transcript has no subtitles to add."))
    with av.open(io.BytesIO(written), "r", {"vtt": "webvtt"}.get(format, format)) as subtitles:
        read = subtitles.streams.subtitles[0]
        timed = [
            (round(p.pts * p.time_base * 1000), round((p.pts + p.duration) * p.time_base * 1000), p)
            for p in subtitles.demux()
            if p.size and p.pts is not None and p.duration and p.time_base
        ]
        cues = [(start, end, bytes(p)) for start, end, p in timed]
        if is_mp4:
            stream = copy.add_stream("mov_text")
            cues = list(_as_timed_text(cues, read, stream))
        else:
            stream = copy.add_stream_from_template(read)
    stream.time_base, stream.disposition = MILLISECOND, Disposition.default
    stream.metadata["language"] = three_letter_code(
        transcript.language, bibliographic=copy.format.name != "mp4"
    )
    packets = [av.Packet(contents) for _, _, contents in cues]
    for packet, (start, end, _) in zip(packets, cues, strict=True):
        packet.stream, packet.time_base, packet.duration = stream, MILLISECOND, end - start
        packet.pts = packet.dts = max(0, start + origin // 1000)
    if format == "vtt":
        # A cue's place travels beside its text.
        for packet, (_, _, original) in zip(packets, timed, strict=True):
            for data in original.iter_sidedata():
                packet.set_sidedata(data)
    return packets


def _as_timed_text(
    cues: list[tuple[int, int, bytes]], read: Stream, stream: Stream
) -> Iterator[tuple[int, int, bytes]]:
    """MP4 shows one text at a time, so cues that overlap are shown together for that long."""
    decoder, encoder = (cast(SubtitleCodecContext, each.codec_context) for each in (read, stream))
    decoder.open(strict=False)
    encoder.subtitle_header, encoder.time_base = decoder.subtitle_header, MILLISECOND
    waiting, showing = deque(cues), []
    for start, end in pairwise(sorted({time for cue in cues for time in cue[:2]})):
        while waiting and waiting[0][0] <= start:
            showing.append(waiting.popleft())
        if (showing := [cue for cue in showing if cue[1] > start]) and (
            text := decoder.decode2(av.Packet(b"\n".join(cue[2] for cue in showing)))
        ):
            yield start, end, bytes(encoder.encode_subtitle(text))
