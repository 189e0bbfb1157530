"""Transcripts as plain JSON values, in a superset of openai-whisper's layout.

Readers check every field they use, ignore those they don't know, and raise FileError.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar

from stillvoice.errors import FileError
from stillvoice.transcript.types import Notice, Segment, Transcript, Word

FORMAT_VERSION = 1
#: Over eleven days; it keeps the arithmetic on times exact.
MAX_SECONDS = 1_000_000
_LOWEST_LOGPROB = -1e4

T = TypeVar("T")


def transcript_to_dict(transcript: Transcript) -> dict[str, Any]:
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
    }


def segment_to_dict(segment: Segment) -> dict[str, Any]:
    return {
        "start": _finite(segment.start),
        "end": _finite(segment.end),
        "text": segment.text,
        "language": segment.language,
        "speaker": segment.speaker,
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
    }


def notice_to_dict(notice: Notice) -> dict[str, Any]:
    return {
        "kind": notice.kind,
        "message": notice.message,
        "start": _finite_or_none(notice.start),
        "end": _finite_or_none(notice.end),
    }


def transcript_from_dict(data: object) -> Transcript:
    fields = _Fields(data, "")
    if fields.optional(fields.number, "format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise FileError("The transcript was saved by a newer Stillvoice; update Stillvoice to open it.")
    segments = tuple(map(_segment, fields.objects("segments")))
    last_end = max((segment.end for segment in segments), default=0.0)
    return Transcript(
        segments,
        language=fields.optional(fields.text, "language", None),
        language_probability=fields.optional(fields.number, "language_probability", None),
        duration=fields.optional(fields.time, "duration", last_end),
        model=fields.optional(fields.text, "model", ""),
        device=fields.optional(fields.text, "device", ""),
        notices=tuple(map(_notice, fields.optional(fields.objects, "notices", ()))),
    )


def segment_from_dict(data: object) -> Segment:
    return _segment(_Fields(data, "segment"))


def notice_from_dict(data: object) -> Notice:
    return _notice(_Fields(data, "notice"))


class _Fields:
    """One JSON object, which knows its place in the document so that errors can name it."""

    def __init__(self, data: object, place: str) -> None:
        if not isinstance(data, dict):
            raise _invalid(place or "the top level", "an object")
        self._data: dict[str, object] = data
        self._prefix = f"{place}." if place else ""

    def optional(self, read: Callable[[str], Any], key: str, default: T) -> Any | T:
        return default if self._data.get(key) is None else read(key)

    def text(self, key: str) -> str:
        if not isinstance(value := self._data.get(key), str):
            raise _invalid(self._prefix + key, "text")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        values = self._data.get(key)
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise _invalid(self._prefix + key, "a list of texts")
        return tuple(values)

    def number(self, key: str) -> float:
        value = self._data.get(key)
        # The comparison also rejects NaN, and integers too large for a float.
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
            raise _invalid(self._prefix + key, "a number")
        return float(value)

    def logprob(self, key: str) -> float:
        """openai-whisper sometimes writes NaN or -Infinity as a score."""
        value = self._data.get(key)
        return _finite(value, _LOWEST_LOGPROB) if isinstance(value, float) else self.number(key)

    def time(self, key: str) -> float:
        if not abs(seconds := self.number(key)) <= MAX_SECONDS:
            raise _invalid(self._prefix + key, f"a time in seconds, {MAX_SECONDS:,} at most")
        return seconds

    def objects(self, key: str) -> list["_Fields"]:
        if not isinstance(values := self._data.get(key), list):
            raise _invalid(self._prefix + key, "a list")
        return [_Fields(value, f"{self._prefix}{key}[{index}]") for index, value in enumerate(values)]


def _segment(fields: _Fields) -> Segment:
    return Segment(
        fields.time("start"),
        fields.time("end"),
        fields.text("text"),
        tuple(map(_word, fields.optional(fields.objects, "words", ()))),
        language=fields.optional(fields.text, "language", None),
        speaker=fields.optional(fields.text, "speaker", None),
        flags=fields.optional(fields.texts, "flags", ()),
        avg_logprob=fields.optional(fields.logprob, "avg_logprob", 0.0),
        no_speech_prob=fields.optional(fields.number, "no_speech_prob", 0.0),
        temperature=fields.optional(fields.number, "temperature", 0.0),
    )


def _word(fields: _Fields) -> Word:
    probability = fields.optional(fields.number, "probability", 1.0)
    return Word(fields.text("word"), fields.time("start"), fields.time("end"), probability)


def _notice(fields: _Fields) -> Notice:
    return Notice(
        fields.text("kind"),
        fields.text("message"),
        fields.optional(fields.time, "start", None),
        fields.optional(fields.time, "end", None),
    )


def _invalid(place: str, expected: str) -> FileError:
    return FileError(
        f"The transcript is damaged ({place} should be {expected}); use JSON saved by Stillvoice or Whisper."
    )


def _finite(value: float, fallback: float = 0.0) -> float:
    """Strict JSON has no NaN or infinity, and `json` can't write NumPy's floats."""
    return float(value) if math.isfinite(value) else fallback


def _finite_or_none(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
