"""Groups timed words into segments: sentences, cut where they are long or the speaker stops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from stillvoice.transcript import Segment, Word

_LONG_PAUSE = 1.2
_LONGEST = 15.0
SENTENCE_ENDS = tuple(".?!…。？！؟।")
_CLAUSE_ENDS = tuple(",;:，、；،")
_TITLES = {"mr.", "mrs.", "ms.", "dr.", "st.", "prof.", "sr.", "sra.", "jr.", "vs.", "mme."}


def segment_of(words: Sequence[Word], **fields: Any) -> Segment:
    return Segment(words[0].start, words[-1].end, text_of(words), tuple(words), **fields)


def with_words(segment: Segment, words: Sequence[Word]) -> Segment:
    return replace(segment, start=words[0].start, end=words[-1].end, text=text_of(words), words=tuple(words))


def text_of(words: Sequence[Word]) -> str:
    return "".join(word.word for word in words)


def letters(text: str) -> str:
    """What is left to compare, without case and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for place, (word, following) in enumerate(pairwise(words), 1):
        if following.start - word.end >= _LONG_PAUSE or _ends_sentence(word, following):
            yield from _shortened(words[start:place])
            start = place
    if words:
        yield from _shortened(words[start:])


def _ends_sentence(word: Word, following: Word) -> bool:
    text = word.word.strip().rstrip("\"'”’»」』)")
    # An initial, a title or an ordinal such as the German "3." goes on.
    abbreviated = text.endswith(".") and (len(text) <= 2 or text.lower() in _TITLES or text[:-1].isdigit())
    if abbreviated and following.start - word.end < 0.4:
        return False
    return text.endswith(SENTENCE_ENDS) and not following.word.strip()[:1].islower()


def _shortened(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    if len(words) < 2 or words[-1].end - words[0].start <= _LONGEST:
        yield words
        return

    def merit(place: int) -> float:
        word = words[place - 1]
        off_centre = abs(place / len(words) - 0.5)
        return words[place].start - word.end + 0.5 * word.word.endswith(_CLAUSE_ENDS) - 2 * off_centre

    cut = max(range(1, len(words)), key=merit)
    yield from _shortened(words[:cut])
    yield from _shortened(words[cut:])
