"""Joins a pass to those before it, which may have spelt or timed the same words otherwise."""

from collections.abc import Sequence
from dataclasses import replace

from stillvoice.text.sentences import has_final_mark
from stillvoice.transcript import Word
from stillvoice.words.segments import letters, text_of

#: The last confirmed words that are looked for. Each that is found makes up for this many seconds.
_COMPARED_WORDS, _MATCH_SECONDS = 3, 0.35
#: The probability from which a guess outlasts a pass that leaves it out.
_SURE = 0.7
#: By this many seconds two passes may differ on a word's time.
_SHIFT = 0.5


def words_after(known: Sequence[Word], words: Sequence[Word]) -> list[Word]:
    """Those of `words` that follow `known`. None of them begins before `known` ends."""
    if not known:
        return list(words)
    end = known[-1].end
    tails = [letters(text_of(known[-count:])) for count in range(1, min(len(known), _COMPARED_WORDS) + 1)]

    def merit(place: int) -> float:
        too_late = words[place - 1].end - end if place else 0.0
        too_early = end - words[place].start if place < len(words) else 0.0
        before = letters(text_of(words[max(0, place - 2 * _COMPARED_WORDS) : place]))
        matches = sum(bool(tail) and before.endswith(tail) for tail in tails)
        return _MATCH_SECONDS * matches - max(0.0, too_late, too_early)

    # Of equal places, the one after a copy of the confirmed words is right.
    seam = max(range(len(words) + 1), key=lambda place: (merit(place), place == len(known)))
    rest = [replace(word, start=max(word.start, end), end=max(word.end, end)) for word in words[seam:]]
    if rest and seam and has_final_mark(known[-1].word) and not has_final_mark(words[seam - 1].word):
        text = rest[0].word.lstrip()
        rest[0] = replace(rest[0], word=rest[0].word.removesuffix(text) + text[:1].upper() + text[1:])
    return rest


def with_dropped(words: Sequence[Word], guesses: Sequence[Word]) -> list[Word]:
    """With the sure guesses in whose place the pass has nothing. Now and then a model skips some speech."""

    def is_replaced(guess: Word, word: Word) -> bool:
        shared = min(guess.end, word.end) - max(guess.start, word.start)
        same = letters(guess.word) == letters(word.word)
        return shared > (-_SHIFT if same else 0.0)

    kept = [
        guess
        for guess in guesses
        if guess.probability >= _SURE and not any(is_replaced(guess, word) for word in words)
    ]
    return sorted([*words, *kept], key=lambda word: word.start)
