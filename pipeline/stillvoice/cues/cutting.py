"""From timed words to subtitle cues that hold every word, and never overlap unless they were fixed so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, starmap
from operator import attrgetter
from typing import NamedTuple

import regex

from stillvoice.cues.cue import Cue
from stillvoice.cues.fixed import is_wordless, shown
from stillvoice.cues.layout import Layout
from stillvoice.cues.memo import Memo
from stillvoice.cues.pieces import Piece, count_letters, pieces_of
from stillvoice.cues.style import SubtitleStyle
from stillvoice.cues.timing import settle_times
from stillvoice.text.scripts import CJK
from stillvoice.text.spacing import needs_space, one_line
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import Segment, Transcript
from stillvoice.transcript.cutting import cut, has_word_times

_WIDE = regex.compile(rf"[{CJK}\p{{Hangul}}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
#: All of a piece that its layout depends on.
_SHAPE = attrgetter("text", "start", "end", "space_before")

#: Two people who talk at once for more seconds than this take turns on the screen.
_BRIEF_OVERLAP = 1.0
#: The seconds of speech in each such turn.
_TURN_SECONDS = 2.5


class _Part(NamedTuple):
    """A segment, or a phrase of it."""

    content: Segment
    #: The segment's index, and how many of its letters come before this part.
    segment: int
    letter: int = 0


@dataclass
class _Stretch:
    """Speech that cues may span: one speaker, one language, no long pause."""

    speaker: str
    language: str | None
    width: int
    #: Without a speaker, it tells people apart.
    feed: int | None = None
    pieces: list[Piece] = field(default_factory=list)
    #: When the speech goes on, in a fixed cue.
    until: int | None = None


def cut_cues(
    transcript: Transcript, style: SubtitleStyle, *, label_speakers: bool = False, memo: Memo | None = None
) -> list[Cue]:
    """With `label_speakers`, each turn opens with "Name:", which counts towards its line."""
    cues: list[Cue] = []
    speaker, memo = "", memo or Memo()
    for stretch in _stretches(transcript, style, memo):
        voice = stretch.content if isinstance(stretch, _Part) else stretch
        previous, speaker = speaker, one_line(voice.speaker or "")
        labelled = label_speakers and speaker not in ("", previous)
        if isinstance(stretch, _Part):
            cues += _fixed_cue(stretch, speaker, labelled, memo)
            continue
        if labelled:
            _add_label(stretch)
        pieces = stretch.pieces
        key = stretch.width, stretch.language, stretch.until, *map(_SHAPE, pieces)
        cues += (
            Cue(
                pieces[first].start,
                pieces[stop - 1].end,
                lines,
                speaker,
                pieces[first:stop],
                (min(owners := [piece.segment for piece in pieces[first:stop]]), max(owners)),
                opens=first == 0,
            )
            for first, stop, lines in memo.recall(key, partial(_laid_out, stretch, style))
        )
    settle_times(cues, style, milliseconds(transcript.duration))
    return cues


def wrapped(segment: Segment, language: str | None, style: SubtitleStyle, *, labelled: bool) -> str:
    """The text in the fewest lines, as if it were one cue. They leave room for a label, and lack it."""
    language = segment.language or language
    width = line_width(segment.text, language, style)
    stretch = _Stretch(
        one_line(segment.speaker or ""), language, width, pieces=pieces_of(segment, width, 10**9)
    )
    if not stretch.pieces:
        return ""
    if labelled and stretch.speaker:
        _add_label(stretch)
    text = "\n".join(Layout(stretch.pieces, width, language, style).lines(0, len(stretch.pieces)))
    return without_label(text, stretch.pieces)


def without_label(text: str, pieces: Sequence[Piece]) -> str:
    """Of a cue that was cut from these pieces."""
    return text[sum(piece.label + (piece.label == len(piece.text)) for piece in pieces) :]


def _laid_out(stretch: _Stretch, style: SubtitleStyle) -> list[tuple[int, int, tuple[str, ...]]]:
    """Each cue's range of pieces, and its lines."""
    layout = Layout(stretch.pieces, stretch.width, stretch.language, style, stretch.until)
    return [(first, stop, layout.lines(first, stop)) for first, stop in layout.cues()]


def _fixed_cue(part: _Part, speaker: str, labelled: bool, memo: Memo) -> Iterator[Cue]:
    """Nothing, if its text was erased. One that never had any may be a drawing."""
    segment, indices = part.content, (part.segment, part.segment)
    assert segment.cue
    marked = memo.recall(
        ("text", labelled), partial(shown, segment, segment.cue, name_speaker=labelled), segment
    )
    if marked.text or is_wordless(segment):
        start, end = milliseconds(segment.start), milliseconds(segment.end)
        pieces = _pieces(segment, len(marked.text), end, memo)
        lines = tuple(marked.text.split("\n"))
        yield Cue(start, max(start, end), lines, speaker, pieces, indices, True, segment.cue, marked.marks)


def _pieces(segment: Segment, width: int, max_pause: int, memo: Memo) -> list[Piece]:
    """Copies, since cutting changes them."""
    found = memo.recall((width, max_pause), partial(pieces_of, segment, width, max_pause), segment)
    return list(starmap(Piece, map(_SHAPE, found)))


def _stretches(transcript: Transcript, style: SubtitleStyle, memo: Memo) -> Iterator[_Stretch | _Part]:
    """Between the stretches come the segments whose cues are fixed."""
    max_pause = milliseconds(style.max_pause)
    stretch, previous = _Stretch("", None, 0), Piece("", 0, 0, False)
    for part in _one_at_a_time(transcript.segments):
        segment, letter = part.content, part.letter
        if segment.cue:
            if stretch.pieces:
                # So that fixing a cue leaves those before it as they were cut.
                said = milliseconds((segment.words or (segment,))[0].start)
                if one_line(segment.speaker or "") == stretch.speaker and said - previous.end <= max_pause:
                    stretch.until = said
                yield stretch
            yield part
            stretch = _Stretch("", None, 0)
            continue
        language = segment.language or transcript.language
        width = line_width(segment.text, language, style)
        voice = (one_line(segment.speaker or ""), language, width, None if segment.speaker else segment.feed)
        for index, piece in enumerate(_pieces(segment, width, max_pause, memo)):
            if index == 0:
                piece.space_before = needs_space(previous.text, segment.text)
            piece.segment, piece.letter = part.segment, letter
            letter += count_letters(piece.text)
            piece.start = max(piece.start, previous.start)
            piece.end = max(piece.end, piece.start)
            if (
                voice != (stretch.speaker, stretch.language, stretch.width, stretch.feed)
                or piece.start - previous.end > max_pause
            ):
                if stretch.pieces:
                    yield stretch
                stretch = _Stretch(*voice)
            stretch.pieces.append(piece)
            previous = piece
    if stretch.pieces:
        yield stretch


def _one_at_a_time(segments: Sequence[Segment]) -> list[_Part]:
    """In order of time. Else a reply would wait for the end of all that it was said over."""
    whole = sorted(map(_Part, segments, range(len(segments))), key=lambda part: part.content.start)
    ordered = [part.content for part in whole]
    crossed: set[int] = set()
    longest = 0
    for index, segment in enumerate(ordered):
        other = ordered[longest]
        differs = (segment.speaker, segment.feed) != (other.speaker, other.feed)
        if differs and other.end - segment.start > _BRIEF_OVERLAP:
            crossed |= {longest, index}
        longest = index if segment.end > other.end else longest
    crossed -= {index for index, segment in enumerate(ordered) if segment.cue}
    parts = (_phrases(part) if index in crossed else [part] for index, part in enumerate(whole))
    return sorted(chain.from_iterable(parts), key=lambda part: part.content.start)


def _phrases(whole: _Part) -> Iterator[_Part]:
    segment, letter = whole.content, 0
    places, start = [], segment.start
    for place, word in enumerate(segment.words if has_word_times(segment) else ()):
        if place and word.start - start >= _TURN_SECONDS and segment.end - word.start > _BRIEF_OVERLAP:
            places.append(place)
            start = word.start
    for phrase in cut(segment, places):
        yield _Part(phrase, whole.segment, letter)
        letter += count_letters(one_line(phrase.text))


def line_width(text: str, language: str | None, style: SubtitleStyle) -> int:
    """The script decides before the language: a translation from Japanese is set like any English."""
    if style.line_width:
        return style.line_width
    if len(_WIDE.findall(text)) * 5 < len(text.strip()):
        return 42
    return 13 if language == "ja" or _KANA.search(text) else 16


def _add_label(stretch: _Stretch) -> None:
    opening = stretch.pieces[0]
    label = f"{stretch.speaker}:".split(" ")
    opening.space_before = True
    # Fixed to the first word where both fit, so that a name never stands alone.
    if len(label[-1]) + 1 + len(opening.text) <= stretch.width:
        opening.label = len(label[-1]) + 1
        opening.text = f"{label.pop()} {opening.text}"
    stretch.pieces[:0] = [
        Piece(word, opening.start, opening.start, True, len(word), opening.segment, opening.letter)
        for word in label
    ]
