"""A copy of a video with the subtitles as a track. Its picture and sound are copied as they are."""

import contextlib
import os
import threading
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import IO

import av

from stillvoice.audio.container import MediaFile, open_container
from stillvoice.audio.picture import video_stream
from stillvoice.cues.style import SubtitleStyle
from stillvoice.errors import FileError, OptionError
from stillvoice.exports.saving import writing_to
from stillvoice.exports.video.cuts import shown_packets
from stillvoice.exports.video.matroska import set_pixel_shapes
from stillvoice.exports.video.subtitles import MILLISECOND, add_subtitles
from stillvoice.exports.video.tracks import MP4, UnfitError, copy_tracks, pixel_shapes
from stillvoice.transcript import Transcript
from stillvoice_models.base.errors import Cancelled
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.storage import atomic_write

#: FFmpeg's name for the container of each suffix.
CONTAINERS = {".mkv": "matroska", ".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".webm": "webm"}
#: Those to advise, the most widely played first.
_ADVISED = (".mp4", ".mkv", ".mov")
#: Without this, MP4 gets no description of Dolby Vision or of a 360° picture.
_MP4_OPTIONS = {"strict": "unofficial"}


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
        raise OptionError(phrase("End the name of the copy in one of {formats}.", formats=list(CONTAINERS)))
    with contextlib.suppress(OSError):
        if os.path.samefile(video, target):  # noqa: PTH121
            raise OptionError(
                phrase("The original video is never replaced; choose another name for the copy.")
            )
    write = partial(_write, transcript, video, style, on_progress, cancel)
    try:
        with writing_to(target), atomic_write(target) as file:
            left_out, shapes = write(file, format)
            if format not in MP4:
                set_pixel_shapes(file, shapes)
    except UnfitError as error:
        raise OptionError(sentences(str(error), _remedy(write, format))) from error
    except av.FFmpegError as error:
        cause = phrase(
            "{file} can't be copied to this kind of file ({reason}).", file=video, reason=error.strerror
        )
        raise FileError.about(cause, _remedy(write, format)) from error
    return left_out


def _remedy(write: Callable[[IO[bytes], str], object], failed: str) -> str:
    """Another kind of file is advised only once a copy to it has been seen to work."""
    for suffix in _ADVISED:
        if CONTAINERS[suffix] != failed:
            with contextlib.suppress(UnfitError, av.FFmpegError), Path(os.devnull).open("wb") as nowhere:
                write(nowhere, CONTAINERS[suffix])
                return phrase("Choose a name that ends in {suffix}.", suffix=suffix)
    return phrase(
        "Instead, export the subtitles as an SRT file, which players show "
        "if it has the video's name and folder."
    )


def _write(
    transcript: Transcript,
    video: Path,
    style: SubtitleStyle,
    on_progress: Callable[[float], object],
    cancel: threading.Event,
    file: IO[bytes],
    format: str,
) -> tuple[list[str], list[Fraction | None]]:
    """The kinds of the tracks that were left out, and the shape of each picture's pixels."""
    with open_container(MediaFile(video)) as source:
        if video_stream(source) is None:
            raise FileError.about(
                phrase("{file} has no picture; export its subtitles as a file instead.", file=video)
            )
        size = source.size or 1
        with av.open(file, "w", format, container_options=_MP4_OPTIONS if format in MP4 else {}) as copy:
            streams, left_out = copy_tracks(source, copy, with_words=not transcript.pseudonymised)
            cues = deque(add_subtitles(copy, transcript, style, source.start_time or 0))
            for packet in shown_packets(source, streams, format):
                if cancel.is_set():
                    raise Cancelled
                now = (packet.dts or 0) * (packet.time_base or 0)
                while cues and (cues[0].pts or 0) * MILLISECOND <= now:
                    copy.mux(cues.popleft())
                if packet.pos:
                    on_progress(packet.pos / size)
                copy.mux(packet)
            copy.mux(list(cues))
        return left_out, pixel_shapes(source, streams)
