"""Phrases that come several times in a row. Whisper can't count them, whether they were said or not."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.fuzz import ratio

from stillvoice.transcript import Word
from stillvoice.words.segments import letters, opens_sentence, text_of

_LONGEST_PHRASE = 30
_ALIKE = 80
#: Nobody says this many words in a row, each in so little time.
_SHORTEST_ECHO = 3
_UNSPOKEN_SECONDS = 0.07


def first_repeat(words: Sequence[Word]) -> int | None:
    """Where the first such phrase starts. A stutter, or "Yeah. Yeah.", is none."""
    spelt = [letters(word.word) for word in words]
    opens = [opens_sentence(words, place) for place in range(len(words) + 1)]
    for start in range(len(words)):
        for length in range(1, min(_LONGEST_PHRASE, (len(words) - start) // 2) + 1):
            is_sentence = opens[start] and opens[start + length]
            tellings = 2 if is_sentence and length > 1 else max(3, 6 - length)
            if spelt[start : start + length * tellings] == spelt[start : start + length] * tellings:
                return start
    return None


def without_echoes(words: Sequence[Word]) -> list[Word]:
    """An echo is a run of words that repeats its neighbours and is too short to have been spoken."""
    kept: list[Word] = []
    stop = 0
    for is_unspoken, group in groupby(words, lambda word: word.end - word.start < _UNSPOKEN_SECONDS):
        run = list(group)
        stop += len(run)
        beside = kept[-len(run) :], words[stop : stop + len(run)]
        is_suspect = is_unspoken and len(run) >= _SHORTEST_ECHO
        if not (is_suspect and any(alike(text_of(run), text_of(other)) for other in beside if other)):
            kept += run
    return kept


def alike(first: str, second: str) -> bool:
    return ratio(letters(first), letters(second)) >= _ALIKE
