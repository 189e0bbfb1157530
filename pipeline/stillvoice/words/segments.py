"""Groups timed words into segments: sentences, cut where they are long or the speaker stops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from stillvoice.text.sentences import ends_clause, ends_sentence
from stillvoice.transcript import Segment, Word

_LONG_PAUSE = 1.2
_LONGEST = 15.0


def segment_of(words: Sequence[Word], **fields: Any) -> Segment:
    return Segment(words[0].start, words[-1].end, text_of(words), tuple(words), **fields)


def with_words(segment: Segment, words: Sequence[Word]) -> Segment:
    return replace(segment, start=words[0].start, end=words[-1].end, text=text_of(words), words=tuple(words))


def text_of(words: Sequence[Word]) -> str:
    return "".join(word.word for word in words)


def confidence(words: Sequence[Word]) -> float:
    """Their mean probability, and 0 for no words."""
    return sum(word.probability for word in words) / max(1, len(words))


def letters(text: str) -> str:
    """What is left to compare, without case and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def sentences(words: Sequence[Word], language: str | None = None) -> Iterator[Sequence[Word]]:
    start = 0
    for place, (word, following) in enumerate(pairwise(words), 1):
        if following.start - word.end >= _LONG_PAUSE or opens_sentence(words, place, language):
            yield from _shortened(words[start:place])
            start = place
    if words:
        yield from _shortened(words[start:])


def opens_sentence(words: Sequence[Word], place: int, language: str | None = None) -> bool:
    """Whether one starts at `place`, which may be just past the last word."""
    if not place:
        return True
    last = words[place - 1]
    text = text_of(words[max(0, place - 2) : place])
    if place == len(words):
        return ends_sentence(text, language=language)
    return ends_sentence(text, text_of(words[place : place + 2]), language, words[place].start - last.end)


def _shortened(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    if len(words) < 2 or words[-1].end - words[0].start <= _LONGEST:
        yield words
        return

    def merit(place: int) -> float:
        word = words[place - 1]
        off_centre = abs(place / len(words) - 0.5)
        return words[place].start - word.end + 0.5 * ends_clause(word.word) - 2 * off_centre

    cut = max(range(1, len(words)), key=merit)
    yield from _shortened(words[:cut])
    yield from _shortened(words[cut:])
