"""From timed words to subtitle cues that hold every word, and never overlap unless they were fixed so."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import regex

from stillvoice.cues.fixed import is_as_written, shown
from stillvoice.cues.layout import Layout
from stillvoice.cues.markup import Mark
from stillvoice.cues.pieces import Piece, pieces_of
from stillvoice.cues.style import SubtitleStyle
from stillvoice.text.scripts import CJK
from stillvoice.text.spacing import needs_space, one_line
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import FixedCue, Segment, Transcript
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
    #: Its words with their times. They spell out the end of `lines`, after any label.
    pieces: Sequence[Piece]
    fixed: FixedCue | None = None
    #: The tags of a fixed cue, placed in `text`.
    marks: tuple[Mark, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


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
        previous, speaker = speaker, one_line(stretch.speaker or "")
        labelled = label_speakers and speaker not in ("", previous)
        if isinstance(stretch, Segment):
            cues += _fixed_cue(stretch, speaker, labelled)
            continue
        if labelled:
            _add_label(stretch)
        pieces = stretch.pieces
        layout = Layout(pieces, stretch.width, stretch.language, style)
        cues += (
            Cue(
                pieces[first].start,
                pieces[stop - 1].end,
                layout.lines(first, stop),
                speaker,
                pieces[first:stop],
            )
            for first, stop in layout.cues()
        )
    duration = milliseconds(transcript.duration)
    is_within = all(cue.end <= duration and not cue.fixed for cue in cues)
    _settle_times(cues, style, duration)
    if is_within:
        _end_by(duration, cues, milliseconds(style.gap))
    return cues


def _fixed_cue(segment: Segment, speaker: str, labelled: bool) -> Iterator[Cue]:
    """Nothing, if its text was erased. One that never had any may be a drawing."""
    assert segment.cue
    marked = shown(segment, segment.cue, name_speaker=labelled)
    if marked.text or is_as_written(segment.cue, ""):
        start, end = milliseconds(segment.start), milliseconds(segment.end)
        pieces = pieces_of(segment, len(marked.text), end)
        lines = tuple(marked.text.split("\n"))
        yield Cue(start, max(start, end), lines, speaker, pieces, segment.cue, marked.marks)


def _stretches(transcript: Transcript, style: SubtitleStyle) -> Iterator[_Stretch | Segment]:
    """Between the stretches come the segments whose cues are fixed."""
    max_pause = milliseconds(style.max_pause)
    stretch, previous = _Stretch("", None, 0), Piece("", 0, 0, False)
    for segment in _one_at_a_time(transcript.segments):
        if segment.cue:
            if stretch.pieces:
                yield stretch
            yield segment
            stretch = _Stretch("", None, 0)
            continue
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
    crossed -= {index for index, segment in enumerate(ordered) if segment.cue}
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
        opening.label = len(label[-1]) + 1
        opening.text = f"{label.pop()} {opening.text}"
    stretch.pieces[:0] = [Piece(word, opening.start, opening.start, True, len(word)) for word in label]


def _settle_times(cues: list[Cue], style: SubtitleStyle, duration: int) -> None:
    """Give each cue the time it needs from the silence after it, then before it, then from the next cue."""
    gap, longest = milliseconds(style.gap), milliseconds(style.max_duration)
    shortest = min(math.ceil(style.min_duration * 1000), longest)
    earliest = 0
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        if cue.fixed:
            # A sign may stay up through much speech, which does not wait for it.
            earliest = min(max(earliest, cue.end + gap), following.start + _MAX_LATE if following else 0)
            continue
        if following:
            limit = following.start - gap
            spare = (
                0
                if following.fixed
                else min(_MAX_LATE, max(0, following.end - gap - following.start - shortest))
            )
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


def _end_by(duration: int, cues: list[Cue], gap: int) -> None:
    """Text too dense to read pushes its cues later and later. Push them back into the recording."""
    if len(cues) * (_BRIEFEST + gap) > duration:
        return
    for cue in reversed(cues):
        if cue.end <= duration:
            break
        cue.start, cue.end = min(cue.start, duration - _BRIEFEST), duration
        duration = cue.start - gap
