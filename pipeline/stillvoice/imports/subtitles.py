"""A subtitle file as a transcript: a segment for each voice in each cue, with any word times."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import itemgetter

from stillvoice.cues.markup import Marked, read_markup
from stillvoice.cues.style import SubtitleStyle
from stillvoice.imports.subtitle_file import SubtitleFile, WrittenCue
from stillvoice.imports.turns import Turn, find_turns, has_name_lines
from stillvoice.text.spacing import leading_space, unwrapped
from stillvoice.transcript import FixedCue, Notice, Segment, Transcript, Word
from stillvoice_models.base.phrases import counted, phrase

_KARAOKE = re.compile(r"\\[kK][fo]?(\d{1,6})")
#: The share of cues that must repeat the one before, for that to be a way of showing one text.
_MOSTLY = 0.4


@dataclass(frozen=True, slots=True)
class _Shown:
    """A cue before its speakers are known."""

    start: float
    end: float
    cue: FixedCue
    name: str
    marked: Marked
    #: Places in the text, each with the time at which the speech reaches it.
    times: Sequence[tuple[int, float]]


def transcript_of(file: SubtitleFile) -> Transcript:
    """Its notices say what was doubtful."""
    cues = [_shown(written) for written in file.cues if written.cue.text.strip() and not written.is_comment]
    cues = _without_highlights(sorted(cues, key=lambda cue: cue.start))
    rolled = _without_rolling(cues)
    by_cue, notices = _segments(file, rolled or cues)
    segments = tuple(replace(part, cue=None) if rolled else part for own in by_cue for part in own)
    duration = max((segment.end for segment in segments), default=0.0)
    notices += _backward_notices(file)
    return Transcript(segments, duration=duration, subtitle_header=file.header, notices=tuple(notices))


def segments_of(file: SubtitleFile) -> list[Segment]:
    """One for each of the file's cues, in the file's order. A comment has no text."""
    by_cue, _ = _segments(file, list(map(_shown, file.cues)))
    return [
        Segment(own[0].start, own[-1].end, "".join(part.text for part in own), cue=written.cue)
        if len(own) > 1
        else own[0]
        for own, written in zip(by_cue, file.cues, strict=True)
    ]


def _shown(written: WrittenCue) -> _Shown:
    start = max(0.0, written.start.seconds)
    cue = replace(written.cue, text="") if written.is_comment else written.cue
    return _read(start, max(start, written.end.seconds), cue, written.name)


def _read(start: float, end: float, cue: FixedCue, name: str) -> _Shown:
    marked = read_markup(cue.text, cue.format)
    return _Shown(start, end, cue, name, marked, list(_word_times(marked, start)))


def _segments(file: SubtitleFile, cues: list[_Shown]) -> tuple[list[list[Segment]], list[Notice]]:
    is_like_teams = bool(file.cues) and re.match(r"0:\d:", file.cues[0].start.text) is not None
    if has_name_lines([shown.marked for shown in cues], is_like_teams=is_like_teams):
        cues = [_named_by_first_line(shown) for shown in cues]
    least_gap = min((round(b.start - a.end, 3) for a, b in pairwise(cues)), default=0)
    like_ours = least_gap == SubtitleStyle().gap and cues[0].cue.format == "srt"
    names = [shown.name for shown in cues]
    turns, notices = find_turns([shown.cue for shown in cues], names, like_ours=like_ours)
    return [list(_parts(shown, own)) for shown, own in zip(cues, turns, strict=True)], notices


def _named_by_first_line(shown: _Shown) -> _Shown:
    if not (said := shown.cue.text.partition("\n")[2]):
        return shown
    return _read(shown.start, shown.end, replace(shown.cue, text=said), shown.marked.text.partition("\n")[0])


def _parts(shown: _Shown, turns: Sequence[Turn]) -> Iterator[Segment]:
    """The voices share the cue's time: by its word times, or else by the length of what they say."""
    said = [turn.label and unwrapped(turn.text[len(turn.label.written) :]) for turn in turns]
    texts = [own or unwrapped(turn.text) for own, turn in zip(said, turns, strict=True)]
    start, left = shown.start, sum(map(len, texts))
    ordered = sorted(shown.times, key=itemgetter(0))

    def between(first: int, last: int) -> list[tuple[int, float]]:
        places = (
            bisect_left(ordered, first, key=itemgetter(0)),
            bisect_right(ordered, last, key=itemgetter(0)),
        )
        return ordered[slice(*places)]

    for index, (turn, text) in enumerate(zip(turns, texts, strict=True)):
        stop = turn.place + len(turn.text)
        end = shown.end
        if index + 1 < len(turns):
            after = turns[index + 1]
            opening = after.place + (len(after.label.written) if after.label else 0)
            shared = start + (shown.end - start) * len(text) / max(1, left)
            marked = max((time for _, time in between(stop, opening)), default=shared)
            reached = max((time for _, time in between(turn.place, stop - 1)), default=start)
            end = round(min(max(marked, reached, start), shown.end), 3)
        cue = replace(shown.cue, text=turn.written, names_speaker=bool(said[index]), joins_previous=index > 0)
        speaker = turn.speaker if turn.speaker and (said[index] or not turn.label) else None
        segment = Segment(start, end, leading_space(text) + text, cue=cue, speaker=speaker)
        times = [(place - turn.place, time) for place, time in between(turn.place, stop)]
        yield _with_words(segment, turn.text, times)
        start, left = end, left - len(text)


def _word_times(marked: Marked, start: float) -> Iterator[tuple[int, float]]:
    clock = None
    for mark in marked.marks:
        if mark.seconds is not None:
            yield mark.place, mark.seconds
        for hundredths in _KARAOKE.findall(mark.written):
            yield mark.place, (clock := start if clock is None else clock)
            clock += int(hundredths) / 100
    if clock is not None:
        yield len(marked.text), clock


def _with_words(segment: Segment, shown: str, times: list[tuple[int, float]]) -> Segment:
    """Of several times between two words, the first ends the one and the last starts the other."""
    text = segment.text
    if not times or not text:
        return segment
    # Counting from the end passes over a label.
    letters = [index for index, character in enumerate(text) if not character.isspace()]
    edges: dict[int, list[float]] = {0: [segment.start]}
    clock = segment.start
    for place, seconds in times:
        before = len(letters) - len("".join(shown[place:].split()))
        clock = round(min(max(clock, seconds), segment.end), 3)
        edges.setdefault(letters[before - 1] + 1 if before > 0 else 0, []).append(clock)
    edges.setdefault(len(text), [segment.end])
    words = (Word(text[a:b], edges[a][-1], edges[b][0]) for a, b in pairwise(sorted(edges)))
    return replace(segment, words=tuple(words))


def _without_highlights(cues: list[_Shown]) -> list[_Shown]:
    """Whisper's --highlight_words shows a cue once for each word, which is underlined in turn."""
    repeats = sum(a.marked.text == b.marked.text and "<u>" in b.cue.text for a, b in pairwise(cues))
    if repeats <= _MOSTLY * len(cues):
        return cues
    merged = []
    for _, group in groupby(cues, lambda shown: (shown.marked.text, shown.name, shown.marked.voice)):
        steps = list(group)
        times = [
            (mark.place, step.start if mark.written == "<u>" else step.end)
            for step in steps
            for mark in step.marked.marks
            if mark.written in ("<u>", "</u>")
        ]
        cue = replace(steps[0].cue, text=re.sub("</?u>", "", steps[0].cue.text))
        merged.append(replace(steps[0], end=max(step.end for step in steps), cue=cue, times=times))
    return merged


def _without_rolling(cues: list[_Shown]) -> list[_Shown]:
    """YouTube's automatic captions show each line again above the next. Nothing, for any other file."""
    lines = [shown.marked.text.strip().split("\n") for shown in cues]
    repeats = [False, *(a[-1] == b[0] for a, b in pairwise(lines))]
    rolling = sum(repeat and len(own) > 1 for repeat, own in zip(repeats, lines, strict=False))
    if rolling * 2 <= _MOSTLY * len(lines) or sum(repeats) * 3 < 2 * (len(lines) - 1):
        return []
    fresh = []
    for shown, repeat in zip(cues, repeats, strict=True):
        new = "".join(re.split(r"\n|\\N", shown.cue.text, maxsplit=1)[1:]) if repeat else shown.cue.text
        fresh.append(_read(shown.start, shown.end, replace(shown.cue, text=new), shown.name))
    return [shown for shown in fresh if shown.marked.text.strip()]


def _backward_notices(file: SubtitleFile) -> list[Notice]:
    """A wrong digit still makes a time."""
    backward = [
        cue.end.line for cue in file.cues if cue.end.seconds < cue.start.seconds and not cue.is_comment
    ]
    if not backward:
        return []
    line, others = str(backward[0]), len(backward) - 1
    message = phrase("The cue in line {line} ends before it starts; check its times.", line=line)
    if others:
        message = counted(
            "The cue in line {line} ends before it starts, as does {count} more; check its times.",
            "The cue in line {line} ends before it starts, as do {count} more; check its times.",
            others,
            line=line,
        )
    return [Notice("times", message)]
