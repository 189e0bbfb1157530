"""Holes: detected speech that has no words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stillvoice.speech.window import Span, Window, overlap
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice, Segment, Word
from stillvoice.words.segments import confidence, letters, opens_sentence, text_of, with_words
from stillvoice_models.base.phrases import phrase

#: Less speech than this is more often a laugh or an "um" than something missed.
HOLE_SECONDS = 1.5
#: This much clear speech may be a few dropped words. Hearing shorter gaps again found none.
_SHORT_HOLE_SECONDS = 0.7
#: The mean probability that words found in a short hole must have.
_SURE_PROBABILITY = 0.6
_TOUCHING_SECONDS = 0.01
_MOST_STRAYS = 3
_STRAY_SECONDS = 0.2


def find_holes(window: Window, words: Sequence[Word], shortest: float = HOLE_SECONDS) -> list[Span]:
    return [gap for gap in _gaps(window, words) if overlap(window.speech, *gap) >= shortest]


def find_short_holes(window: Window, words: Sequence[Word]) -> list[Span]:
    """Clear speech without words, too short for a notice."""
    return [
        gap
        for gap in _gaps(window, words)
        if _SHORT_HOLE_SECONDS + overlap(window.unclear, *gap) <= overlap(window.speech, *gap) < HOLE_SECONDS
    ]


def _gaps(window: Window, words: Sequence[Word]) -> Iterator[Span]:
    return zip([0.0, *(w.end for w in words)], [*(w.start for w in words), window.seconds], strict=True)


def neighbours(words: Sequence[Word], hole: Span) -> tuple[list[Word], list[Word]]:
    """The words that touch a hole on either side. They may have been stretched over part of it."""
    before = [word for word in words if hole[0] - _TOUCHING_SECONDS < word.end <= hole[0]]
    return before[-1:], [word for word in words if hole[1] <= word.start < hole[1] + _TOUCHING_SECONDS][:1]


def surely_between(found: Sequence[Word], before: Sequence[Word], after: Sequence[Word]) -> Sequence[Word]:
    """The new words among those found in a short hole, if its neighbours were heard again around them."""
    new = found[len(before) : len(found) - len(after)]
    if not new or letters(text_of([*before, *new, *after])) != letters(text_of(found)):
        return []
    return new if confidence(new) >= _SURE_PROBABILITY else []


def without_strays(window: Window, words: Sequence[Word]) -> list[Word]:
    """Move a sentence's first words across a hole that parts them from the rest.

    When the decoder skips speech it still listens to it while it begins the next sentence.
    """
    moved = list(words)
    opening = 0
    for place in range(1, len(moved)):
        if opens_sentence(words, place):
            opening = place
        parted = overlap(window.speech, moved[place - 1].end, moved[place].start) >= HOLE_SECONDS
        if parted and place - opening <= _MOST_STRAYS:
            for stray in reversed(range(opening, place)):
                end = moved[stray + 1].start
                moved[stray] = replace(moved[stray], start=end - _STRAY_SECONDS, end=end)
    return moved


def filled(segments: Sequence[Segment], found: Sequence[Segment]) -> list[Segment]:
    """`found` put in its place. A segment that reached across the hole is cut in two."""
    start = found[0].start
    following = [word for segment in segments for word in segment.words if word.start + word.end > 2 * start]
    # Words that were moved across the hole as strays may have been right where they were.
    doubled = []
    for word, again in zip(following[:_MOST_STRAYS], found[0].words, strict=False):
        if abs(word.end - word.start - _STRAY_SECONDS) > 0.002 or letters(word.word) != letters(again.word):
            break
        doubled.append(word)
    halves = [
        with_words(segment, words)
        for segment in segments
        for words in (
            [word for word in segment.words if word.start + word.end <= 2 * start],
            [word for word in segment.words if word.start + word.end > 2 * start and word not in doubled],
        )
        if words
    ]
    return sorted([*halves, *found], key=lambda segment: (segment.start, segment.end))


def missed_speech(hole: Window) -> Notice:
    start, end = (
        round(hole.in_recording(*hole.speech[0])[0], 3),
        round(hole.in_recording(*hole.speech[-1])[1], 3),
    )
    message = phrase(
        "What sounds like speech from {start} to {end} has no text; listen to it.",
        start=short_timecode(start),
        end=short_timecode(end),
    )
    return Notice("missed_speech", message, start, end)
