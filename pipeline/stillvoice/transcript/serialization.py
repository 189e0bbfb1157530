"""Transcripts as plain JSON values, in a superset of openai-whisper's layout.

Readers check every field they use, ignore those they don't know, and raise FileError.
"""

import math
from dataclasses import asdict
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from stillvoice.errors import FileError
from stillvoice.transcript.types import FixedCue, Highlight, Notice, Segment, Transcript, Word
from stillvoice_models.base.errors import refuse_newer_version
from stillvoice_models.base.phrases import phrase, phrase_from_dict, phrase_to_dict

FORMAT_VERSION = 1
#: Over eleven days; it keeps the arithmetic on times exact.
MAX_SECONDS = 1_000_000
_LOWEST_LOGPROB = -1e4
_NEWER = phrase("The transcript was saved by a newer Stillvoice; update Stillvoice to open it.")

T = TypeVar("T")
# The bounds also refuse NaN.
_Seconds = Annotated[float, msgspec.Meta(ge=-MAX_SECONDS, le=MAX_SECONDS)]
_Number = Annotated[float, msgspec.Meta(gt=-1e300, lt=1e300)]


class _Versioned(msgspec.Struct):
    format_version: _Number | None = None


class _Word(msgspec.Struct):
    word: str
    start: _Seconds
    end: _Seconds
    probability: _Number | None = None


class _Cue(msgspec.Struct):
    text: str
    format: Literal["srt", "vtt", "ass"] | None = None
    settings: str | None = None
    names_speaker: bool | None = None
    joins_previous: bool | None = None


class _Segment(msgspec.Struct):
    start: _Seconds
    end: _Seconds
    text: str
    words: list[_Word] | None = None
    language: str | None = None
    speaker: str | None = None
    flags: tuple[str, ...] | None = None
    #: openai-whisper sometimes writes NaN or -Infinity here.
    avg_logprob: float | None = None
    no_speech_prob: _Number | None = None
    temperature: _Number | None = None
    speaker_probability: _Number | None = None
    cue: _Cue | None = None
    starts_paragraph: bool | None = None
    feed: Annotated[int, msgspec.Meta(ge=1)] | None = None


class _Notice(msgspec.Struct):
    kind: str
    message: str
    start: _Seconds | None = None
    end: _Seconds | None = None
    language: str | None = None
    phrase: Any = None


class _Highlight(msgspec.Struct):
    start: _Seconds
    end: _Seconds
    text: str | None = None
    note: str | None = None


class _Transcript(msgspec.Struct):
    segments: list[_Segment]
    language: str | None = None
    language_probability: _Number | None = None
    duration: _Seconds | None = None
    model: str | None = None
    device: str | None = None
    notices: list[_Notice] | None = None
    track: Annotated[int, msgspec.Meta(ge=1)] | None = None
    subtitle_header: str | None = None
    translated_from: str | None = None
    highlights: list[_Highlight] | None = None
    channel: Annotated[int, msgspec.Meta(ge=1)] | None = None
    speakers_by: Literal["channels", "tracks"] | None = None
    heard_apart: Literal["channels", "tracks"] | None = None
    pseudonymised: bool | None = None


def transcript_to_dict(transcript: Transcript, **derived: object) -> dict[str, Any]:
    """`derived` are further fields, which reading ignores."""
    return {
        "format_version": FORMAT_VERSION,
        "text": transcript.text,
        "language": transcript.language,
        "language_probability": _finite_or_none(transcript.language_probability),
        "duration": _finite(transcript.duration),
        "model": transcript.model,
        "device": transcript.device,
        "notices": [notice_to_dict(notice) for notice in transcript.notices],
        "segments": [
            {"id": index, **segment_to_dict(segment)} for index, segment in enumerate(transcript.segments)
        ],
        **derived,
        **({"track": transcript.track} if transcript.track else {}),
        **({"subtitle_header": transcript.subtitle_header} if transcript.subtitle_header else {}),
        **({"translated_from": transcript.translated_from} if transcript.translated_from else {}),
        **({"highlights": list(map(asdict, transcript.highlights))} if transcript.highlights else {}),
        **({"channel": transcript.channel} if transcript.channel else {}),
        **({"speakers_by": transcript.speakers_by} if transcript.speakers_by else {}),
        **({"heard_apart": transcript.heard_apart} if transcript.heard_apart else {}),
        **({"pseudonymised": True} if transcript.pseudonymised else {}),
    }


def segment_to_dict(segment: Segment) -> dict[str, Any]:
    sureness = _finite(segment.speaker_probability, 1.0)
    return {
        "start": _finite(segment.start),
        "end": _finite(segment.end),
        "text": segment.text,
        "language": segment.language,
        "speaker": segment.speaker,
        **({"speaker_probability": sureness} if sureness < 1 else {}),
        "flags": list(segment.flags),
        "avg_logprob": _finite(segment.avg_logprob, _LOWEST_LOGPROB),
        "no_speech_prob": _finite(segment.no_speech_prob),
        "temperature": _finite(segment.temperature),
        "words": [
            {
                "word": word.word,
                "start": _finite(word.start),
                "end": _finite(word.end),
                "probability": _finite(word.probability),
            }
            for word in segment.words
        ],
        **({"cue": _cue_to_dict(segment.cue)} if segment.cue else {}),
        **({"starts_paragraph": True} if segment.starts_paragraph else {}),
        **({"feed": segment.feed} if segment.feed else {}),
    }


def _cue_to_dict(cue: FixedCue) -> dict[str, Any]:
    return {name: value for name, value in asdict(cue).items() if value is not False}


def notice_to_dict(notice: Notice) -> dict[str, Any]:
    return {
        "kind": notice.kind,
        "message": str.__str__(notice.message),
        "start": _finite_or_none(notice.start),
        "end": _finite_or_none(notice.end),
        **({"language": notice.language} if notice.language else {}),
        **({"phrase": kept} if (kept := phrase_to_dict(notice.message)) else {}),
    }


def transcript_from_dict(data: object) -> Transcript:
    version = checked(data, _Versioned).format_version or FORMAT_VERSION
    refuse_newer_version(_NEWER, version, FORMAT_VERSION, FileError)
    read = checked(data, _Transcript)
    if read.duration is None:
        read.duration = max((segment.end for segment in read.segments), default=0.0)
    notices = tuple(map(_notice, read.notices or ()))
    marked = sorted((_built(Highlight, h) for h in read.highlights or ()), key=lambda h: h.start)
    segments = tuple(map(_segment, read.segments))
    return _built(Transcript, read, segments=segments, notices=notices, highlights=tuple(marked))


def _notice(read: _Notice) -> Notice:
    message = phrase_from_dict(read.message, read.phrase)
    return Notice(read.kind, message, read.start, read.end, read.language)


def _segment(read: _Segment) -> Segment:
    words = tuple(_built(Word, word) for word in read.words or ())
    likelihood = _finite(read.avg_logprob or 0.0, _LOWEST_LOGPROB)
    return _built(
        Segment, read, words=words, avg_logprob=likelihood, cue=read.cue and _built(FixedCue, read.cue)
    )


def checked(data: object, layout: type[T]) -> T:
    try:
        return msgspec.convert(data, layout)
    except ValueError as error:
        raise FileError(
            phrase(
                "The transcript is damaged ({detail}); "
                "use JSON saved by Stillvoice, openai-whisper, WhisperX, whisper.cpp or transformers.",
                detail=error,
            )
        ) from error


def _built(kind: type[T], read: msgspec.Struct, **converted: object) -> T:
    """A field that is missing or null keeps the default of `kind`."""
    given = {name: value for name, value in msgspec.structs.asdict(read).items() if value is not None}
    return kind(**given | converted)


def _finite(value: float, fallback: float = 0.0) -> float:
    """Strict JSON has no NaN or infinity, and `json` can't write NumPy's floats."""
    return float(value) if math.isfinite(value) else fallback


def _finite_or_none(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
