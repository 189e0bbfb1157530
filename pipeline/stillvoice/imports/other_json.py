"""The JSON of openai-whisper, WhisperX and whisper.cpp, and of the many tools that are like one of them."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import msgspec

from stillvoice.errors import OptionError
from stillvoice.imports import transformers_json
from stillvoice.text.languages import language_code
from stillvoice.text.scripts import is_unspaced
from stillvoice.text.spacing import needs_space
from stillvoice.text.written_language import checked_language
from stillvoice.transcript import Segment, Transcript, Word
from stillvoice.transcript.cutting import changes, cut
from stillvoice.transcript.serialization import MAX_SECONDS, checked, transcript_from_dict
from stillvoice.words.segments import opens_sentence

_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|<\|.*\|>")
#: Half a character, as decoding with "surrogateescape" leaves it.
_LOOSE_BYTE = re.compile("[\udc80-\udcff]")
#: How far outside its segment a token may lie. Further off, it is timed on another clock.
_STRAY_MILLISECONDS = 1000
_MISSING = "\0"


class _Word(msgspec.Struct):
    #: whisper-timestamped writes `text` and `confidence`.
    word: str = _MISSING
    text: str | None = None
    confidence: float | None = None
    #: WhisperX can't time a word that it can't spell out, such as 1984.
    start: float | None = None
    end: float | None = None
    probability: float | None = None
    score: float | None = None
    speaker: str | int | None = None

    def __post_init__(self) -> None:
        if self.word == _MISSING and self.text is None:
            raise ValueError("Object missing required field `word`")
        # Its "[*]" marks a hesitation, which the segment's text lacks.
        if self.word == _MISSING:
            self.word = (self.text or "").replace("[*]", "")


class _Segment(msgspec.Struct):
    words: list[_Word] | None = None
    speaker: str | int | None = None


class _Whisper(msgspec.Struct):
    segments: list[_Segment]


class _Offsets(msgspec.Struct):
    start: float = msgspec.field(name="from")
    end: float = msgspec.field(name="to")


class _Token(msgspec.Struct):
    text: str
    offsets: _Offsets | None = None
    p: float = 1.0


class _CppSegment(msgspec.Struct):
    text: str
    offsets: _Offsets
    tokens: list[_Token] = []
    speaker: str = "?"


class _Cpp(msgspec.Struct):
    transcription: list[_CppSegment]
    result: dict[str, Any] = {}
    model: dict[str, Any] = {}
    params: dict[str, Any] = {}


def transcript_from_other(data: Any) -> Transcript:
    if isinstance(data, list) and data:
        data = {"chunks" if isinstance(data[0], dict) and "timestamp" in data[0] else "segments": data}
    # WhisperX writes no `text`, and calls every language English unless it was told which is spoken.
    may_be_whisperx = (
        isinstance(data, dict) and "segments" in data and ("word_segments" in data or "text" not in data)
    )
    if isinstance(data, dict) and "chunks" in data and "segments" not in data:
        data = transformers_json.as_whisper(data)
    elif isinstance(data, dict) and "transcription" in data and "segments" not in data:
        data = _as_whisper(checked(data, _Cpp))
    loose = checked(data, _Whisper).segments
    # The rest is laid out as our own JSON is.
    rest = [
        {**fields, "words": None, "speaker": _name(segment.speaker)}
        for fields, segment in zip(data["segments"], loose, strict=True)
    ]
    transcript = transcript_from_dict({**data, "segments": rest})
    segments: list[Segment] = []
    for segment, read in zip(transcript.segments, loose, strict=True):
        if segments and segment.text[:1].strip() and needs_space(segments[-1].text, segment.text):
            segment = replace(segment, text=f" {segment.text}")
        segments += _with_words(segment, read.words or [])
    transcript = replace(transcript, segments=tuple(segments), language=_code(transcript.language))
    if may_be_whisperx and transcript.language == "en":
        return replace(transcript, language=checked_language(transcript.text, "en"))
    return transcript


def _name(speaker: str | int | None) -> str | None:
    return f"Speaker {speaker}" if isinstance(speaker, int) or (speaker or "").isdigit() else speaker


def _code(language: str | None) -> str | None:
    """OpenAI's service writes the language's name."""
    with suppress(OptionError):
        return language and language_code(language)
    return language


def _with_words(segment: Segment, read: list[_Word]) -> list[Segment]:
    """The segment, cut where its words change speaker."""
    read = [word for word in read if word.word.strip()]
    if not any(_is_time(word.start) for word in read):
        return [segment]
    texts = _spelt_as(segment.text, [word.word for word in read])
    words = tuple(
        Word(text, *times, _probability(word))
        for text, word, times in zip(
            texts or [word.word for word in read], read, _times(segment, read), strict=True
        )
    )
    segment = replace(segment, words=words)
    speakers = _speakers(segment, read)
    places = changes(speakers) if texts else []
    return [
        replace(part, speaker=speakers[first] if places else segment.speaker or speakers[0])
        for part, first in zip(cut(segment, places), [0, *places], strict=True)
    ]


def _spelt_as(text: str, words: list[str]) -> list[str] | None:
    """The words with the spaces that `text` has before them, which WhisperX leaves out."""
    edges = [0]
    for word in map(str.strip, words):
        if (place := text.find(word, edges[-1])) < 0:
            return None
        edges.append(place + len(word))
    return [text[first:last] for first, last in zip(edges, [*edges[1:-1], len(text)], strict=False)]


def _times(segment: Segment, words: Sequence[_Word]) -> list[tuple[float, float]]:
    """Times that are missing are spread evenly between their neighbours'."""
    edges = [segment.start, *(edge for word in words for edge in (word.start, word.end)), segment.end]
    known = [(place, edge) for place, edge in enumerate(edges) if edge is not None and _is_time(edge)]
    filled: list[float] = []
    for (first, low), (last, high) in pairwise(known):
        # A word begins where the one before it ends, so only the odd places are followed by any time.
        steps = max(1, last // 2 - first // 2)
        filled += [low] + [
            round(low + max(0.0, high - low) * (place // 2 - first // 2) / steps, 3)
            for place in range(first + 1, last)
        ]
    return list(zip(filled[1::2], filled[2::2], strict=True))


def _is_time(seconds: float | None) -> bool:
    return seconds is not None and abs(seconds) <= MAX_SECONDS


def _probability(word: _Word) -> float:
    given = (word.probability, word.score, word.confidence)
    return next((p for p in given if p is not None and math.isfinite(p)), 1.0)


def _speakers(segment: Segment, read: Sequence[_Word]) -> list[str | None]:
    """Each word's. One word that differs in the midst of a sentence is taken for a slip."""
    named = [_name(word.speaker) for word in read]
    usual = segment.speaker or next(filter(None, named), None)
    speakers: list[str | None] = []
    for name, run in groupby(named):
        first, length = len(speakers), len(list(run))
        is_sentence = all(opens_sentence(segment.words, place) for place in (first, first + 1))
        believed = name and (length > 1 or is_sentence or name == usual)
        speakers += [name if believed else speakers[-1] if speakers else usual] * length
    return speakers


def _as_whisper(read: _Cpp) -> dict[str, Any]:
    segments = [
        {
            "start": segment.offsets.start / 1000,
            "end": segment.offsets.end / 1000,
            "text": _mended(segment.text),
            "speaker": None if segment.speaker == "?" else segment.speaker,
            "words": list(_words_of_tokens(segment)),
        }
        for segment in read.transcription
        if segment.text.strip() not in ("", "[BLANK_AUDIO]")
    ]
    language = "en" if read.params.get("translate") else read.result.get("language")
    return {"segments": segments, "language": language, "model": read.model.get("type")}


def _words_of_tokens(segment: _CppSegment) -> Iterator[dict[str, Any]]:
    words: list[list[_Token]] = []
    for token in segment.tokens:
        if _SPECIAL_TOKEN.fullmatch(token.text):
            continue
        if not token.offsets or not (
            segment.offsets.start - _STRAY_MILLISECONDS
            <= token.offsets.start
            <= segment.offsets.end + _STRAY_MILLISECONDS
        ):
            return
        last = _mended("".join(part.text for part in words[-1][-4:]))[-1:] if words else ""
        first = token.text[:1]
        opens = first.isspace() or (is_unspaced(last) and (first.isalnum() or bool(_LOOSE_BYTE.match(first))))
        if opens or not words:
            words.append([])
        words[-1].append(token)
    for tokens in words:
        spans = [token.offsets for token in tokens if token.offsets]
        yield {
            "word": _mended("".join(token.text for token in tokens)),
            "start": spans[0].start / 1000,
            "end": spans[-1].end / 1000,
            "probability": math.prod(token.p for token in tokens),
        }


def _mended(text: str) -> str:
    """whisper.cpp writes each token's bytes as they are, though one character may take several tokens."""
    with suppress(UnicodeEncodeError):
        return text.encode(errors="surrogateescape").decode(errors="replace")
    return text
