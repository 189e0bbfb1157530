"""Grouping segments into paragraphs, and placing times and highlights in them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stillvoice.editing.highlights import Position, locate
from stillvoice.editing.operations import segment_at
from stillvoice.editing.paragraphs import ends_paragraph
from stillvoice.editing.text import line_of, word_spans
from stillvoice.exports.wording import speaker_in
from stillvoice.locales import Locale
from stillvoice.text.spacing import needs_space, one_line
from stillvoice.transcript import Segment, Transcript


class Words(NamedTuple):
    text: str
    highlighted: bool


class Time(NamedTuple):
    """When the next word is spoken."""

    seconds: float


class Opening(NamedTuple):
    #: The highlight's place in the transcript's.
    number: int


class Closing(NamedTuple):
    number: int


Mark = Time | Opening | Closing


@dataclass
class Paragraph:
    start: float
    end: float
    text: str
    speaker: str
    language: str | None
    #: Whether it opens with its start time.
    timed: bool = False
    #: The text, cut at the marks that stand in it. A highlight may close in a later paragraph.
    pieces: list[Words | Mark] = field(default_factory=list)


def paragraphs(
    transcript: Transcript, times: str | int = "off", highlights: bool = False, locale: Locale | None = None
) -> list[Paragraph]:
    """`times` is as in a `DocumentStyle`. Numbered speakers are named as in `locale`."""
    segments = [segment for segment in transcript.segments if one_line(segment.text)]
    marks: dict[int, list[tuple[int, Mark]]] = defaultdict(list)
    for (index, offset), mark in (
        *(_interval_marks(segments, times) if isinstance(times, int) else ()),
        *(_highlight_marks(segments, transcript) if highlights else ()),
    ):
        marks[index].append((offset, mark))
    found: list[tuple[Paragraph, list[tuple[int, Mark]]]] = []
    for index, segment in enumerate(segments):
        text = one_line(segment.text)
        speaker, language = one_line(segment.speaker or ""), segment.language or transcript.language
        paragraph = Paragraph(segment.start, segment.end, text, speaker, language)
        is_turn = segment.starts_paragraph or (not speaker and segment.feed != segments[index - 1].feed)
        if found and not is_turn and _continues(found[-1][0], paragraph):
            paragraph = found[-1][0]
            paragraph.text += " " * needs_space(paragraph.text, segment.text) + text
            paragraph.end = segment.end
        else:
            found.append((paragraph, []))
        origin = len(paragraph.text) - len(text)
        found[-1][1].extend(
            (origin + _in_tidy_text(segment, text, offset, mark), mark)
            for offset, mark in marks.get(index, ())
        )
    has_speakers, depth = any(paragraph.speaker for paragraph, _ in found), 0
    for place, (paragraph, placed) in enumerate(found):
        begins_turn = not (place and has_speakers and paragraph.speaker == found[place - 1][0].speaker)
        paragraph.timed = times == "paragraphs" or (times == "turns" and begins_turn)
        depth = _cut(paragraph, placed, depth)
    if locale:
        for paragraph, _ in found:
            paragraph.speaker = speaker_in(locale, paragraph.speaker)
    return [paragraph for paragraph, _ in found]


def note_lines(note: str) -> list[str]:
    return [line for line in map(one_line, note.splitlines()) if line]


def _continues(paragraph: Paragraph, following: Paragraph) -> bool:
    if (paragraph.speaker, paragraph.language) != (following.speaker, following.language):
        return False
    return not ends_paragraph(paragraph.text, paragraph.language, following.start - paragraph.end)


def _interval_marks(segments: Sequence[Segment], seconds: int) -> Iterator[tuple[Position, Mark]]:
    """At the first word of each interval in which anything is said."""
    due = 0.0
    for index, segment in enumerate(segments):
        for first, _, word in word_spans(segment) if segment.end >= due else ():
            if word.start >= due:
                yield (index, first), Time(word.start)
                due = (word.start // seconds + 1) * seconds


def _highlight_marks(segments: Sequence[Segment], transcript: Transcript) -> Iterator[tuple[Position, Mark]]:
    for number, highlight in enumerate(transcript.highlights if segments else ()):
        if words := locate(segments, highlight):
            yield (words[0].number, words[0].first), Opening(number)
            yield (words[-1].number, words[-1].last), Closing(number)
        elif highlight.note:
            # Its words were deleted, so it follows the word before them.
            index = segment_at(segments, highlight.start)
            ends = [last for _, last, word in word_spans(segments[index]) if word.start < highlight.start]
            yield (index, max(ends, default=0)), Opening(number)
            yield (index, max(ends, default=0)), Closing(number)


def _in_tidy_text(segment: Segment, text: str, offset: int, mark: Mark) -> int:
    """An offset in the segment's line as one in `text`, which differs from it only in its blanks."""
    line = line_of(segment)
    passed = len("".join(line[:offset].split()))
    letters = [place for place, character in enumerate(text) if not character.isspace()]
    starts_word = not isinstance(mark, Closing) and line[offset : offset + 1].strip()
    return letters[passed] if starts_word else letters[passed - 1] + 1 if passed else 0


def _cut(paragraph: Paragraph, marks: list[tuple[int, Mark]], depth: int) -> int:
    """Fill in its pieces. `depth` is the number of open highlights, before it and, returned, after it."""
    done = 0
    for offset, mark in sorted(marks, key=lambda placed: placed[0]):
        if offset > done:
            paragraph.pieces.append(Words(paragraph.text[done:offset], depth > 0))
        if isinstance(mark, Time) and not offset:
            paragraph.timed = True
        else:
            paragraph.pieces.append(mark)
        done, depth = offset, depth + isinstance(mark, Opening) - isinstance(mark, Closing)
    if done < len(paragraph.text):
        paragraph.pieces.append(Words(paragraph.text[done:], depth > 0))
    return depth
