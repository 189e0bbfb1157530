"""Marks pauses in the text as interview researchers do: with their seconds in brackets."""

from collections.abc import Sequence

from stillvoice.transcript import Segment, Word
from stillvoice.words.segments import with_words


def with_pause_marks(segments: Sequence[Segment], shortest: float) -> list[Segment]:
    """A mark is a word that takes no time, just before the word that ends the pause."""
    marked, reached = [], None
    for segment in segments:
        words = []
        for word in segment.words:
            if reached is not None and (pause := round(word.start - reached, 3)) >= shortest:
                words.append(Word(f" ({pause:.1f})", word.start, word.start))
            words.append(word)
            reached = max(reached or 0.0, word.end)
        marked.append(with_words(segment, words))
    return marked
