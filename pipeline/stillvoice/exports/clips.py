"""Saving a highlight's sound."""

import os
from collections.abc import Sequence
from pathlib import Path

from stillvoice.audio.parts import files_of
from stillvoice.errors import OptionError
from stillvoice.exports.saving import write_one
from stillvoice.transcript import Highlight

CLIP_FORMATS = ("mp3", "wav", "flac")
MAX_CLIP_SECONDS = 3600
#: Word times are a little loose.
_LEAD_IN, _LEAD_OUT = 0.15, 0.25


def save_clip(
    recording: str | os.PathLike[str],
    highlight: Highlight,
    path: str | os.PathLike[str],
    *,
    track: int | Sequence[int] | None = None,
    channel: int | None = None,
    overwrite: bool = False,
) -> Path:
    """In the format that the suffix of `path` names. Several tracks are mixed."""
    from stillvoice.audio.clips import encode_clip  # late, since it loads FFmpeg

    source, target = Path(recording), Path(path)
    if (format := target.suffix[1:].lower()) not in CLIP_FORMATS:
        raise OptionError(
            f"The name {target.name!r} shows no sound format; end it in one of {', '.join(CLIP_FORMATS)}."
        )
    if not 0 <= highlight.end - highlight.start <= MAX_CLIP_SECONDS:
        raise OptionError("A clip lasts up to an hour; choose a shorter passage.")
    if os.path.realpath(target) in map(os.path.realpath, files_of(source)):
        raise OptionError(f"{target} is the recording itself, which is never replaced; choose another name.")
    start, end = max(0.0, highlight.start - _LEAD_IN), highlight.end + _LEAD_OUT
    tracks: Sequence[int | None] = (track or [None]) if isinstance(track, Sequence) else [track]
    return write_one(encode_clip(source, tracks, channel, start, end, format), target, overwrite)
