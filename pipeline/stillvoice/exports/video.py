"""A copy of a video with the subtitles as a track. Its picture and sound are copied, not encoded again."""

import contextlib
import io
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import av
from av.container import InputContainer, OutputContainer
from av.container.core import Flags
from av.stream import Disposition, Stream
from av.subtitles.codeccontext import SubtitleCodecContext

from stillvoice.audio.container import MediaFile, open_container
from stillvoice.audio.picture import video_stream
from stillvoice.cues.style import SubtitleStyle
from stillvoice.errors import FileError, OptionError, attempting
from stillvoice.exports.formats import render
from stillvoice.text.iso_639 import three_letter_code
from stillvoice.transcript import Transcript
from stillvoice_models.base.errors import Cancelled
from stillvoice_models.base.storage import atomic_write

#: FFmpeg's name for the container of each suffix.
CONTAINERS = {".mkv": "matroska", ".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".webm": "webm"}
_MP4 = ("mp4", "mov")
_MILLISECOND = Fraction(1, 1000)


def suffix_for(video: Path) -> str:
    """The video's own, if that kind of file can hold subtitles. Matroska holds nearly anything."""
    return video.suffix.lower() if video.suffix.lower() in CONTAINERS else ".mkv"


def save_video(
    transcript: Transcript,
    video: Path,
    target: Path,
    style: SubtitleStyle,
    on_progress: Callable[[float], object],
    cancel: threading.Event,
) -> list[str]:
    """Replaces `target` once the copy is whole. Returns the kinds of the tracks that it has no place for."""
    if (format := CONTAINERS.get(target.suffix.lower())) is None:
        raise OptionError(f"End the name of the copy in one of {', '.join(CONTAINERS)}.")
    with contextlib.suppress(OSError):
        if os.path.samefile(video, target):  # noqa: PTH121
            raise OptionError("The original video is never replaced; choose another name for the copy.")
    with open_container(MediaFile(video)) as source:
        if video_stream(source) is None:
            raise FileError.about(video, "$file has no picture; export its subtitles as a file instead.")
        size = source.size or 1
        try:
            with (
                attempting(f"write to {target}"),
                atomic_write(target) as file,
                av.open(file, "w", format) as copy,
            ):
                streams, left_out = _copy_streams(source, copy)
                cues = deque(_add_subtitles(copy, transcript, style, source.start_time or 0))
                for packet in _packets(source, streams):
                    if cancel.is_set():
                        raise Cancelled
                    now = (packet.dts or 0) * (packet.time_base or 0)
                    while cues and (cues[0].pts or 0) * _MILLISECOND <= now:
                        copy.mux(cues.popleft())
                    if packet.pos:
                        on_progress(packet.pos / size)
                    copy.mux(packet)
                copy.mux(list(cues))
        except av.FFmpegError as error:
            remedy = (
                "export the subtitles as a file" if format == "matroska" else "try a name that ends in .mkv"
            )
            raise FileError.about(video, f"$file can't be copied ({error.strerror}); {remedy}.") from error
    return left_out


def _copy_streams(source: InputContainer, copy: OutputContainer) -> tuple[dict[int, Stream], list[str]]:
    streams, left_out = dict[int, Stream](), list[str]()
    copy.metadata.update(source.metadata)
    copy.set_chapters(source.chapters())
    has_sound = any(stream.codec_context for stream in source.streams.audio)
    for stream in source.streams:
        kind = "cover" if stream.disposition & Disposition.attached_pic else stream.type
        if kind in ("cover", "data") or (kind == "attachment" and copy.format.name != "matroska"):
            left_out.append(kind)
            continue
        # PyAV copies only what it has a decoder for, which an iPhone's spatial sound lacks.
        if kind == "audio" and has_sound and not stream.codec_context:
            left_out.append("unreadable audio")
            continue
        try:
            new = streams[stream.index] = copy.add_stream_from_template(stream, opaque=True)
        except ValueError as error:
            if kind in ("video", "audio"):
                raise OptionError(
                    f"This kind of file can't hold the {stream.type} track as it is; "
                    "try a name that ends in .mkv, or export the subtitles as a file."
                ) from error
            left_out.append(kind)
            continue
        new.metadata.update(stream.metadata)
        # Apple's players refuse HEVC under FFmpeg's usual tag.
        if stream.type == "video" and copy.format.name in _MP4 and stream.codec_context.codec_tag == "hvc1":
            new.codec_context.codec_tag = "hvc1"
        # Players start with the new subtitles.
        new.disposition = (
            stream.disposition & ~Disposition.default if stream.type == "subtitle" else stream.disposition
        )
    return streams, left_out


def _packets(source: InputContainer, streams: dict[int, Stream]) -> Iterator["av.Packet[Any]"]:
    # AVI and MPEG leave out times that other containers need.
    source.flags |= cast(int, Flags.gen_pts.value)
    for packet in source.demux():
        if packet.size and packet.stream.index in streams:
            packet.pts = packet.dts if packet.pts is None else packet.pts
            packet.stream = streams[packet.stream.index]
            yield packet


def _add_subtitles(
    copy: OutputContainer, transcript: Transcript, style: SubtitleStyle, origin: int
) -> list["av.Packet[Any]"]:
    """The track's packets. `origin` is the microsecond at which the video's own clock starts."""
    is_mp4 = copy.format.name in _MP4
    has_styles = any(segment.cue and segment.cue.format == "ass" for segment in transcript.segments)
    format = "vtt" if copy.format.name == "webm" else "ass" if has_styles and not is_mp4 else "srt"
    written = render(transcript, format, style)
    if b"-->" not in written and b"\nDialogue:" not in written:
        raise OptionError("The transcript has no subtitles to add.")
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
    stream.time_base, stream.disposition = _MILLISECOND, Disposition.default
    stream.metadata["language"] = three_letter_code(
        transcript.language, bibliographic=copy.format.name != "mp4"
    )
    packets = [av.Packet(contents) for _, _, contents in cues]
    for packet, (start, end, _) in zip(packets, cues, strict=True):
        packet.stream, packet.time_base, packet.duration = stream, _MILLISECOND, end - start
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
    encoder.subtitle_header, encoder.time_base = decoder.subtitle_header, _MILLISECOND
    waiting, showing = deque(cues), []
    for start, end in pairwise(sorted({time for cue in cues for time in cue[:2]})):
        while waiting and waiting[0][0] <= start:
            showing.append(waiting.popleft())
        if (showing := [cue for cue in showing if cue[1] > start]) and (
            text := decoder.decode2(av.Packet(b"\n".join(cue[2] for cue in showing)))
        ):
            yield start, end, bytes(encoder.encode_subtitle(text))
