"""Phrases that come several times in a row. Whisper can't count them, whether they were said or not."""

from collections.abc import Sequence

from rapidfuzz.fuzz import ratio

from stillvoice.transcript import Word
from stillvoice.words.segments import SENTENCE_ENDS, letters, sentences

_LONGEST_PHRASE = 30
_ALIKE = 80
#: Nobody says a word in so few seconds, on average over a sentence.
_UNSPOKEN = 0.05


def first_repeat(words: Sequence[Word]) -> int | None:
    """Where the first such phrase starts. A stutter, or "Yeah. Yeah.", is none."""
    spelt = _spelling(words)
    opens = [True, *(word.word.endswith(SENTENCE_ENDS) for word in words)]
    for start in range(len(words)):
        for length in range(1, min(_LONGEST_PHRASE, (len(words) - start) // 2) + 1):
            is_sentence = opens[start] and opens[start + length]
            tellings = 2 if is_sentence and length > 1 else max(3, 6 - length)
            if spelt[start : start + length * tellings] == spelt[start : start + length] * tellings:
                return start
    return None


def without_echoes(words: Sequence[Word]) -> list[Word]:
    """An echo is a sentence that says the same as its neighbour, and for which the sound has no time."""
    kept: list[Sequence[Word]] = []
    for sentence in sentences(words):
        if kept and len(sentence) > 1 and _spelling(sentence) == _spelling(kept[-1]):
            briefer, longer = sorted((sentence, kept[-1]), key=_seconds)
            if _seconds(briefer) < _UNSPOKEN * len(briefer):
                kept[-1] = longer
                continue
        kept.append(sentence)
    return [word for sentence in kept for word in sentence]


def _spelling(words: Sequence[Word]) -> list[str]:
    return [letters(word.word) for word in words]


def _seconds(words: Sequence[Word]) -> float:
    return sum(word.end - word.start for word in words)


def alike(first: str, second: str) -> bool:
    return ratio(letters(first), letters(second)) >= _ALIKE
