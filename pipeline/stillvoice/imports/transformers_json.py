"""The JSON of transformers' speech pipeline, whose chunks are phrases or single words."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import msgspec

from stillvoice.text.scripts import is_unspaced
from stillvoice.text.spacing import leading_space
from stillvoice.transcript import Word
from stillvoice.transcript.serialization import checked
from stillvoice.words.segments import sentences, text_of

#: In seconds, for a last chunk whose end the model did not give.
_CHARACTER_TIME = 0.07
#: A chunk in a script without spaces is a phrase if it has more characters.
_LONGEST_UNSPACED_WORD = 4


class _Chunk(msgspec.Struct):
    text: str
    timestamp: tuple[float | None, float | None]
    language: str | None = None
    speaker: str | None = None


class _Pipeline(msgspec.Struct):
    chunks: list[_Chunk]
    #: insanely-fast-whisper repeats the chunks here, with their speakers.
    speakers: list[_Chunk] = []


def as_whisper(data: dict[str, Any]) -> dict[str, Any]:
    read = checked(data, _Pipeline)
    chunks = [chunk for chunk in read.chunks if chunk.text.strip()]
    voiced = [chunk for chunk in read.speakers if chunk.text.strip()]
    # Its list of speakers may stop short of the end.
    chunks[: len(voiced)] = voiced
    are_words = len(chunks) > 1 and all(map(_is_word, chunks))
    segments: list[dict[str, Any]] = []
    for speaker, group in groupby(zip(chunks, _timed(chunks), strict=True), lambda pair: pair[0].speaker):
        timed = [word for _, word in group]
        for words in sentences(timed, None) if are_words else ([word] for word in timed):
            segment = {
                "start": words[0].start,
                "end": words[-1].end,
                "text": text_of(words),
                "speaker": speaker,
            }
            listed = [{"word": word.word, "start": word.start, "end": word.end} for word in words]
            segments.append(segment | {"words": listed if are_words else None})
    languages = {chunk.language for chunk in read.chunks} - {None}
    return {"segments": segments, "language": languages.pop() if len(languages) == 1 else None}


def _is_word(chunk: _Chunk) -> bool:
    text = chunk.text.strip()
    return len(text.split()) == 1 and sum(map(is_unspaced, text)) <= _LONGEST_UNSPACED_WORD


def _timed(chunks: list[_Chunk]) -> list[Word]:
    words: list[Word] = []
    for chunk, following in zip(chunks, [*chunks[1:], None], strict=False):
        start, end = chunk.timestamp
        if start is None:
            start = words[-1].end if words else 0.0
        if end is None:
            end = (following and following.timestamp[0]) or round(
                start + len(chunk.text) * _CHARACTER_TIME, 2
            )
        words.append(Word(chunk.text, start, max(start, end)))
    # Models other than Whisper give their words without spaces.
    if not any(word.word[0].isspace() for word in words):
        return [replace(word, word=leading_space(word.word) + word.word) for word in words]
    return words
