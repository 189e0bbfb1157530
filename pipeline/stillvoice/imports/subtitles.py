"""A subtitle file as a transcript: a segment for each cue, with its speaker and any word times."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from stillvoice.cues.markup import Mark, Marked, read_markup
from stillvoice.imports.subtitle_file import SubtitleFile, WrittenCue
from stillvoice.text.labels import Label, find_labels, speakers_of
from stillvoice.text.spacing import leading_space, one_line, unwrapped
from stillvoice.transcript import Segment, Transcript, Word

_KARAOKE = re.compile(r"\\[kK][fo]?(\d{1,6})")
#: The share of cues that must repeat the one before, for that to be a way of showing one text.
_MOSTLY = 0.4


def transcript_of(file: SubtitleFile) -> Transcript:
    pairs = zip(file.cues, segments_of(file), strict=True)
    segments = [segment for written, segment in pairs if written.cue.text.strip() and not written.is_comment]
    segments = _without_rolling(_without_highlights(sorted(segments, key=lambda segment: segment.start)))
    duration = max((segment.end for segment in segments), default=0.0)
    return Transcript(tuple(segments), duration=duration, subtitle_header=file.header)


def segments_of(file: SubtitleFile) -> list[Segment]:
    """One for each of the file's cues, in the file's order. A comment has no text."""
    shown = [Marked("") if c.is_comment else read_markup(c.cue.text, c.cue.format) for c in file.cues]
    named = [one_line(cue.name or marked.voice or "") for cue, marked in zip(file.cues, shown, strict=True)]
    labels = find_labels([marked.text for marked in shown])
    if any(named):
        labels = [
            label if label and name in ("", label.name) else None
            for label, name in zip(labels, named, strict=True)
        ]
    labelled = [label and label.name for label in labels] if any(named) else speakers_of(labels)
    speakers = [name or other for name, other in zip(named, labelled, strict=True)]
    return list(map(_segment, file.cues, shown, labels, speakers))


def _segment(written: WrittenCue, marked: Marked, label: Label | None, speaker: str | None) -> Segment:
    said = label and unwrapped(marked.text[len(label.written) :])
    text = said or unwrapped(marked.text)
    start = max(0.0, written.start.seconds)
    end = max(start, written.end.seconds)
    cue = replace(written.cue, names_speaker=True) if said else written.cue
    segment = Segment(start, end, leading_space(text) + text, cue=cue)
    if speaker and (said or not label):
        segment = replace(segment, speaker=speaker)
    return _with_words(segment, marked, list(_word_times(marked.marks, start)))


def _word_times(marks: Sequence[Mark], start: float) -> Iterator[tuple[int, float]]:
    """Places in the text, each with the time at which the speech reaches it."""
    clock = None
    for mark in marks:
        if mark.seconds is not None:
            yield mark.place, mark.seconds
        for hundredths in _KARAOKE.findall(mark.written):
            yield mark.place, (clock := start if clock is None else clock)
            clock += int(hundredths) / 100
    if clock is not None:
        yield 10**9, clock


def _with_words(segment: Segment, marked: Marked, times: list[tuple[int, float]]) -> Segment:
    """Of several times between two words, the first ends the one and the last starts the other."""
    text = segment.text
    if not times or not text:
        return segment
    # Counting from the end passes over a label.
    letters = [index for index, character in enumerate(text) if not character.isspace()]
    edges: dict[int, list[float]] = {0: [segment.start]}
    clock = segment.start
    for place, seconds in times:
        before = len(letters) - len("".join(marked.text[place:].split()))
        clock = round(min(max(clock, seconds), segment.end), 3)
        edges.setdefault(letters[before - 1] + 1 if before > 0 else 0, []).append(clock)
    edges.setdefault(len(text), [segment.end])
    words = (Word(text[a:b], edges[a][-1], edges[b][0]) for a, b in pairwise(sorted(edges)))
    return replace(segment, words=tuple(words))


def _without_highlights(segments: list[Segment]) -> list[Segment]:
    """Whisper's --highlight_words shows a cue once for each word, which is underlined in turn."""
    repeats = sum(a.text == b.text and "<u>" in _written(b) for a, b in pairwise(segments))
    if repeats <= _MOSTLY * len(segments):
        return segments
    merged = []
    for _, group in groupby(segments, lambda segment: (segment.text, segment.speaker)):
        steps = list(group)
        cue = steps[0].cue
        assert cue
        times = [
            (mark.place, step.start if mark.written == "<u>" else step.end)
            for step in steps
            for mark in read_markup(_written(step), cue.format).marks
            if mark.written in ("<u>", "</u>")
        ]
        cue = replace(cue, text=re.sub("</?u>", "", cue.text))
        whole = replace(steps[0], end=max(step.end for step in steps), cue=cue)
        merged.append(_with_words(whole, read_markup(cue.text, cue.format), times))
    return merged


def _without_rolling(segments: list[Segment]) -> list[Segment]:
    """YouTube's automatic captions show each line again above the next. Only the new lines are speech."""
    shown = [read_markup(segment.cue.text, segment.cue.format) for segment in segments if segment.cue]
    lines = [marked.text.strip().split("\n") for marked in shown]
    repeats = [False, *(a[-1] == b[0] for a, b in pairwise(lines))]
    if sum(repeat and len(own) > 1 for repeat, own in zip(repeats, lines, strict=False)) * 2 <= _MOSTLY * len(
        lines
    ):
        return segments
    if sum(repeats) * 3 < 2 * (len(lines) - 1):
        return segments
    fresh = []
    for segment, marked, own, repeat in zip(segments, shown, lines, repeats, strict=True):
        if text := unwrapped("\n".join(own[1:])) if repeat else segment.text.strip():
            new = replace(segment, text=leading_space(text) + text, words=(), cue=None)
            fresh.append(_with_words(new, marked, list(_word_times(marked.marks, segment.start))))
    return fresh


def _written(segment: Segment) -> str:
    return segment.cue.text if segment.cue else ""
