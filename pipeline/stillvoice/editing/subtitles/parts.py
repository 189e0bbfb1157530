"""Taking a cue's letters out of segments, and making one segment of them."""

from collections.abc import Sequence
from dataclasses import replace

from stillvoice.text.spacing import controls_as_spaces, needs_space
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.cutting import has_word_times


def letter_ends(text: str) -> list[int]:
    """For each count of letters, the offset in the text at which that many have passed."""
    return [0, *[end for end, character in enumerate(controls_as_spaces(text), 1) if not character.isspace()]]


def letter_total(text: str) -> int:
    """The highest count that `letter_ends` knows."""
    return len(_letters(text))


def part(segment: Segment, first: int, last: int) -> Segment:
    """Its letters `first:last`, with the times that a cue of them is given."""
    text, ends = segment.text, letter_ends(segment.text)
    total = len(ends) - 1
    ends[total] = len(text)
    spelled = [_letters(word.word) for word in segment.words]
    is_timed = "".join(spelled) == _letters(text)
    untimed = [(Word(text, segment.start, segment.end), total)]
    words, stop = [], 0
    for word, size in zip(segment.words, map(len, spelled), strict=True) if is_timed else untimed:
        done, stop = stop, stop + size
        if first <= done < stop <= last and word.word == text[ends[done] : ends[stop]]:
            words.append(word)
        elif (low := max(first, done)) < (high := min(last, stop)):
            start, end = (_time_in(word, (edge - done) / size) for edge in (low, high))
            words.append(replace(word, word=text[ends[low] : ends[high]], start=start, end=end))
    start = words[0].start if first and words else segment.start
    end = words[-1].end if last < total and words else segment.end
    return replace(
        segment,
        start=start,
        end=max(start, end),
        text="".join([word.word for word in words]),
        words=tuple(words if is_timed else ()),
        starts_paragraph=segment.starts_paragraph and not first,
    )


def concatenated(parts: Sequence[Segment]) -> Segment:
    """It is the first part's in all but its text, its end, its doubts and a feed that they don't share."""
    words: list[Word] = []
    for each in (each for each in parts if each.text.strip()):
        first, *rest = each.words if has_word_times(each) else [Word(each.text, each.start, each.end)]
        if words:
            space = " " * needs_space(words[-1].word.rstrip(), each.text)
            first = replace(first, word=space + first.word.lstrip())
        words += [first, *rest]
    return replace(
        parts[0],
        end=max(each.end for each in parts),
        text="".join(word.word for word in words),
        words=tuple(words) if any(map(has_word_times, parts)) else (),
        flags=tuple(dict.fromkeys(flag for each in parts for flag in each.flags)),
        feed=parts[0].feed if all(each.feed == parts[0].feed for each in parts) else None,
    )


def _letters(text: str) -> str:
    return "".join(controls_as_spaces(text).split())


def _time_in(word: Word, share: float) -> float:
    if share in (0, 1):
        return word.end if share else word.start
    return round(word.start + max(0.0, word.end - word.start) * share, 3)
