"""Phrases that come several times in a row. Whisper can't count them, whether they were said or not."""

from collections.abc import Sequence

from rapidfuzz.fuzz import ratio

from stillvoice.transcript import Word
from stillvoice.words.segments import SENTENCE_ENDS, letters

_LONGEST_PHRASE = 30
_ALIKE = 80


def first_repeat(words: Sequence[Word]) -> int | None:
    """Where the first such phrase starts. A stutter, or "Yeah. Yeah.", is none."""
    spelt = [letters(word.word) for word in words]
    opens = [True, *(word.word.endswith(SENTENCE_ENDS) for word in words)]
    for start in range(len(words)):
        for length in range(1, min(_LONGEST_PHRASE, (len(words) - start) // 2) + 1):
            is_sentence = opens[start] and opens[start + length]
            tellings = 2 if is_sentence and length > 1 else max(3, 6 - length)
            if spelt[start : start + length * tellings] == spelt[start : start + length] * tellings:
                return start
    return None


def alike(first: str, second: str) -> bool:
    return ratio(letters(first), letters(second)) >= _ALIKE
