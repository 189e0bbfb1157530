"""Which of a pass's words are safe to confirm."""

from collections.abc import Sequence

from stillvoice.transcript import Word
from stillvoice.words.segments import letters

#: A word that two passes in a row agree on is confirmed once this much audio follows it.
AGREED_SECONDS = 1.3
#: With this much audio after it, more would not help, and a word is confirmed as it stands.
OVERDUE_SECONDS = 2.4


def confirmable(words: Sequence[Word], before: Sequence[Word], now: float) -> int:
    """How many of `words`, read from audio up to `now`. `before` is what the last pass left open.

    The last word always stays open: it may be half spoken, and its punctuation depends on the next.
    """
    earlier = [letters(word.word) for word in before]
    count = 0
    for word in words[:-1]:
        if (spelt := letters(word.word)) in earlier[:2]:
            del earlier[: earlier.index(spelt) + 1]
            wait = AGREED_SECONDS
        else:
            del earlier[:1]
            wait = OVERDUE_SECONDS
        if now - word.end < wait:
            break
        count += 1
    return count
