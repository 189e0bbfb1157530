"""A transcript in each of OpenAI's formats."""

import json
import math
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from string import ascii_uppercase
from typing import Any

from stillvoice import Segment, Transcript, Word
from stillvoice.exports import render
from stillvoice.text.languages import LANGUAGES
from stillvoice_app.server.parameters import Parameters

Json = dict[str, Any]

#: Each with our name for it and its media type.
_EXPORTS = {"text": ("txt", "text/plain"), "srt": ("srt", "text/plain"), "vtt": ("vtt", "text/vtt")}
#: Stands for the logarithm of 0, which JSON can't hold.
_LEAST_LOGPROB = -9999.0


def answer(transcript: Transcript, asked: Parameters) -> tuple[bytes, str]:
    """The body and its media type."""
    if asked.format in _EXPORTS:
        export, media_type = _EXPORTS[asked.format]
        return render(transcript, export), media_type
    text = json.dumps(_as_json(transcript, asked), ensure_ascii=False)
    return text.encode(errors="backslashreplace"), "application/json"


def delta_event(segment: Segment, asked: Parameters, is_first: bool) -> Json:
    event: Json = {
        "type": "transcript.text.delta",
        "delta": segment.text.lstrip() if is_first else segment.text,
    }
    return event | {"logprobs": list(map(_logprob, segment.words))} if asked.logprobs else event


def last_events(transcript: Transcript, asked: Parameters) -> Iterator[Json]:
    """What follows the text in a stream. Speakers are known only then."""
    whole = _as_json(transcript, asked)
    if asked.format == "diarized_json":
        yield from whole["segments"]
    # This event's usage can only be in tokens. Subtitle Edit takes its times from `segments`.
    del whole["usage"]
    yield {"type": "transcript.text.done", "segments": _segments(transcript), **whole}


def _as_json(transcript: Transcript, asked: Parameters) -> Json:
    usage = {"type": "duration", "seconds": math.ceil(transcript.duration)}
    found: Json = {"text": transcript.text, "usage": usage}
    words = [word for segment in transcript.segments for word in segment.words]
    if asked.format in ("verbose_json", "diarized_json"):
        found["task"] = "translate" if asked.options.translate else "transcribe"
        found["duration"] = transcript.duration
    else:
        codes = dict.fromkeys(segment.language for segment in transcript.segments if segment.language)
        found["languages"] = [{"code": code} for code in codes]
    if asked.format == "diarized_json":
        found["segments"] = _spoken_segments(transcript)
    if asked.format == "verbose_json":
        code = "en" if asked.options.translate else transcript.language
        found["language"] = LANGUAGES.get(code or "", "").lower()
        # Buzz reads `words` only where there are no `segments`.
        if "segment" in asked.granularities:
            found["segments"] = _segments(transcript)
        if "word" in asked.granularities:
            found["words"] = [{"word": w.word.strip(), "start": w.start, "end": w.end} for w in words]
    if asked.logprobs:
        found["logprobs"] = list(map(_logprob, words))
    if transcript.notices:
        found["notices"] = list(map(asdict, transcript.notices))
    return found


def _segments(transcript: Transcript) -> list[Json]:
    return [
        {
            "id": number,
            "seek": 0,
            "start": segment.start,
            "end": segment.end,
            "text": segment.text,
            "tokens": [],
            "temperature": segment.temperature,
            "avg_logprob": segment.avg_logprob,
            "compression_ratio": _compression_ratio(segment),
            "no_speech_prob": segment.no_speech_prob,
        }
        for number, segment in enumerate(transcript.segments)
    ]


def _spoken_segments(transcript: Transcript) -> list[Json]:
    speakers = dict.fromkeys(segment.speaker for segment in transcript.segments)
    letters = {speaker: _letters(number) for number, speaker in enumerate(speakers)}
    return [
        {
            "type": "transcript.text.segment",
            "id": f"seg_{number}",
            "start": segment.start,
            "end": segment.end,
            "text": segment.text,
            "speaker": letters[segment.speaker],
        }
        for number, segment in enumerate(transcript.segments)
    ]


def _letters(number: int) -> str:
    """A to Z, then AA."""
    before, last = divmod(number, len(ascii_uppercase))
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]


def _logprob(word: Word) -> Json:
    logprob = math.log(word.probability) if word.probability > 0 else _LEAST_LOGPROB
    return {"token": word.word, "bytes": list(word.word.encode(errors="replace")), "logprob": logprob}


def _compression_ratio(segment: Segment) -> float:
    text = segment.text.encode(errors="replace")
    return round(len(text) / len(zlib.compress(text)), 3)
