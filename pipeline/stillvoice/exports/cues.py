"""From timed words to subtitle cues that never overlap and hold every word."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import regex

from stillvoice.exports.layout import Layout
from stillvoice.exports.pieces import Piece, pieces_of
from stillvoice.exports.style import SubtitleStyle
from stillvoice.text.scripts import CJK
from stillvoice.text.spacing import needs_space, one_line
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import Segment, Transcript
from stillvoice.transcript.cutting import cut, has_word_times

_WIDE = regex.compile(rf"[{CJK}\p{{Hangul}}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")

# In milliseconds: how far a cue may stray from its words to be readable.
_MAX_EARLY = 250
_MAX_LATE = 500
_MAX_LINGER = 1000
#: Even when words share one instant, each cue lasts a frame or two.
_BRIEFEST = 80
#: Two people who talk at once for over a second take turns on the screen, with this much speech each.
_BRIEF_OVERLAP, _TURN_SECONDS = 1.0, 2.5


@dataclass(slots=True)
class Cue:
    #: In milliseconds.
    start: int
    end: int
    lines: tuple[str, ...]
    speaker: str


@dataclass
class _Stretch:
    """Speech that cues may span: one speaker, one language, no long pause."""

    speaker: str
    language: str | None
    width: int
    pieces: list[Piece] = field(default_factory=list)


def cut_cues(transcript: Transcript, style: SubtitleStyle, *, label_speakers: bool = False) -> list[Cue]:
    """With `label_speakers`, each turn opens with "Name:", which counts towards its line."""
    cues: list[Cue] = []
    speaker = ""
    for stretch in _stretches(transcript, style):
        pieces = stretch.pieces
        if label_speakers and stretch.speaker not in ("", speaker):
            _add_label(stretch)
        speaker = stretch.speaker
        layout = Layout(pieces, stretch.width, stretch.language, style)
        cues += (
            Cue(pieces[first].start, pieces[stop - 1].end, layout.lines(first, stop), speaker)
            for first, stop in layout.cues()
        )
    _settle_times(cues, style, milliseconds(transcript.duration))
    return cues


def _stretches(transcript: Transcript, style: SubtitleStyle) -> Iterator[_Stretch]:
    max_pause = milliseconds(style.max_pause)
    stretch, previous = _Stretch("", None, 0), Piece("", 0, 0, False)
    for segment in _one_at_a_time(transcript.segments):
        language = segment.language or transcript.language
        width = style.line_width or _usual_width(segment.text, language)
        voice = (one_line(segment.speaker or ""), language, width)
        for index, piece in enumerate(pieces_of(segment, width, max_pause)):
            if index == 0:
                piece.space_before = needs_space(previous.text, segment.text)
            piece.start = max(piece.start, previous.start)
            piece.end = max(piece.end, piece.start)
            if (
                voice != (stretch.speaker, stretch.language, stretch.width)
                or piece.start - previous.end > max_pause
            ):
                if stretch.pieces:
                    yield stretch
                stretch = _Stretch(*voice)
            stretch.pieces.append(piece)
            previous = piece
    if stretch.pieces:
        yield stretch


def _one_at_a_time(segments: Iterable[Segment]) -> list[Segment]:
    """In order of time. Else a reply would wait for the end of all that it was said over."""
    ordered = sorted(segments, key=lambda segment: segment.start)
    crossed: set[int] = set()
    longest = 0
    for index, segment in enumerate(ordered):
        other = ordered[longest]
        if segment.speaker != other.speaker and other.end - segment.start > _BRIEF_OVERLAP:
            crossed |= {longest, index}
        longest = index if segment.end > other.end else longest
    parts = (_phrases(segment) if index in crossed else [segment] for index, segment in enumerate(ordered))
    return sorted(chain.from_iterable(parts), key=lambda segment: segment.start)


def _phrases(segment: Segment) -> list[Segment]:
    places, start = [], segment.start
    for place, word in enumerate(segment.words if has_word_times(segment) else ()):
        if place and word.start - start >= _TURN_SECONDS and segment.end - word.start > _BRIEF_OVERLAP:
            places.append(place)
            start = word.start
    return cut(segment, places)


def _usual_width(text: str, language: str | None) -> int:
    """The script decides before the language: a translation from Japanese is set like any English."""
    if len(_WIDE.findall(text)) * 5 < len(text.strip()):
        return 42
    return 13 if language == "ja" or _KANA.search(text) else 16


def _add_label(stretch: _Stretch) -> None:
    opening = stretch.pieces[0]
    label = f"{stretch.speaker}:".split(" ")
    opening.space_before = True
    # Fixed to the first word where both fit, so that a name never stands alone.
    if len(label[-1]) + 1 + len(opening.text) <= stretch.width:
        opening.text = f"{label.pop()} {opening.text}"
    stretch.pieces[:0] = [Piece(word, opening.start, opening.start, True) for word in label]


def _settle_times(cues: list[Cue], style: SubtitleStyle, duration: int) -> None:
    """Give each cue the time it needs from the silence after it, then before it, then from the next cue."""
    gap, longest = milliseconds(style.gap), milliseconds(style.max_duration)
    shortest = min(math.ceil(style.min_duration * 1000), longest)
    earliest = 0
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        if following:
            limit = following.start - gap
            spare = min(_MAX_LATE, max(0, following.end - gap - following.start - shortest))
        else:
            limit, spare = (duration if duration > cue.start else cue.end + longest), 0
        start = max(cue.start, earliest)
        reading = math.ceil(sum(map(len, cue.lines)) * 1000 / style.reading_speed)
        end = min(max(cue.end, start + shortest, min(start + reading, cue.end + _MAX_LINGER)), limit)
        if end - start < shortest:
            start = max(end - shortest, start - _MAX_EARLY, earliest)
            end = min(start + shortest, limit + spare)
        cue.start, cue.end = start, min(max(end, start + _BRIEFEST), start + longest)
        earliest = cue.end + gap
