"""Saving a highlight's sound."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from stillvoice.audio.parts import files_of
from stillvoice.errors import OptionError
from stillvoice.exports.saving import write_one
from stillvoice.transcript import Highlight, Segment, Transcript
from stillvoice_models.base.phrases import phrase

CLIP_FORMATS = ("mp3", "wav", "flac")
MAX_CLIP_SECONDS = 3600
#: Word times are a little loose.
_LEAD_IN, _LEAD_OUT = 0.15, 0.25
#: What is covered before and after a word, for the same reason.
_COVER_MARGIN = 0.12


def save_clip(
    recording: str | os.PathLike[str],
    highlight: Highlight,
    path: str | os.PathLike[str],
    *,
    track: int | Sequence[int] | None = None,
    channel: int | None = None,
    overwrite: bool = False,
    bleep: Iterable[tuple[float, float]] = (),
    silence: Iterable[tuple[float, float]] = (),
) -> Path:
    """In the format that the suffix of `path` names. Several tracks are mixed.

    `bleep` and `silence` are the starts and ends of words that must not be heard.
    """
    from stillvoice.audio.clips import encode_clip  # late, since it loads FFmpeg

    source, target = Path(recording), Path(path)
    if (format := target.suffix[1:].lower()) not in CLIP_FORMATS:
        raise OptionError(
            phrase(
                "The name {name} shows no sound format; end it in one of {formats}.",
                name=repr(target.name),
                formats=CLIP_FORMATS,
            )
        )
    if highlight.end < highlight.start:
        raise OptionError(phrase("The clip would end before it starts; give a later end."))
    if not 0 <= highlight.end - highlight.start <= MAX_CLIP_SECONDS:
        raise OptionError(phrase("A clip lasts up to an hour; choose a shorter passage."))
    if os.path.realpath(target) in map(os.path.realpath, files_of(source)):
        raise OptionError(
            phrase(
                "{file} is the recording itself, which is never replaced; choose another name.", file=target
            )
        )
    start, end = max(0.0, highlight.start - _LEAD_IN), highlight.end + _LEAD_OUT
    tracks: Sequence[int | None] = (track or [None]) if isinstance(track, Sequence) else [track]
    contents = encode_clip(source, tracks, channel, start, end, format, _widened(silence), _widened(bleep))
    return write_one(contents, target, overwrite)


def is_in_clip(times: tuple[float, float], highlight: Highlight) -> bool:
    """Whether some of a word can be heard in the highlight's clip."""
    ((start, end),) = _widened([times])
    return start < highlight.end + _LEAD_OUT and highlight.start - _LEAD_IN < end


def heard_on(details: Transcript, quoted: Iterable[Segment]) -> tuple[list[int] | int | None, int | None]:
    """The track and channel of these segments, so that their clip leaves out whoever is not quoted."""
    feeds = {segment.feed for segment in quoted}
    if "tracks" in (details.speakers_by, details.heard_apart):
        return sorted(filter(None, feeds)), details.channel
    if "channels" in (details.speakers_by, details.heard_apart):
        return details.track, feeds.pop() if len(feeds) == 1 else None
    return details.track, details.channel


def _widened(spans: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    widened = []
    for start, end in spans:
        if not start <= end:
            raise OptionError(  # untranslated
                f"A word to cover can't last from {start} to {end} s; give its start and end."
            )
        widened.append((start - _COVER_MARGIN, end + _COVER_MARGIN))
    return widened
