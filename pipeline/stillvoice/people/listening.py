"""Hearing one person: all of a recording, or some of what a transcript's speaker says in it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby, pairwise

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import Audio
from stillvoice.people.voices import Voice, voices_in
from stillvoice.speakers.analysis import Analyser
from stillvoice.speakers.blocks import BLOCK_SECONDS, cut_blocks
from stillvoice.speakers.labels import require_recording_of, timed_words
from stillvoice.speech.detection import FRAME_SECONDS, detect
from stillvoice.speech.window import runs
from stillvoice.transcript import Segment, Transcript
from stillvoice.transcript.types import OVERLAP
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor

#: An excerpt is made of stretches of up to this many seconds, from all over the recording.
_STRETCH = 4.0
#: A longer pause is left out of it.
_PAUSE = 0.4
#: Stretches that are further apart are found by seeking.
_READ_THROUGH = 30.0

Span = tuple[float, float]


@dataclass(frozen=True)
class Heard:
    #: None if nobody speaks alone.
    voice: Voice | None
    #: The share of the speech in which several people talk at once.
    overlapped: float
    #: The two minutes that hold most speech.
    samples: Floats = field(repr=False)


def hear(stream: Iterable[Floats], analyser: Analyser, monitor: Monitor) -> Heard:
    """Only what the speech detector takes for speech counts, so music has no voice."""
    results, spans, best, most = [], list[Span](), np.zeros(0, np.float32), 0
    for block in cut_blocks(stream):
        speech = np.array([frame.speech for frame in detect([block.samples])], bool)
        if speech.any():
            origin = block.index * BLOCK_SECONDS
            spans += [(origin + a * FRAME_SECONDS, origin + b * FRAME_SECONDS) for a, b in runs(speech)]
            results.append(analyser.analyse(block, monitor.check))
            if speech.sum() > most:
                best, most = block.samples, speech.sum()
    talking = [(result.activity > 127).sum(axis=2) for result in results]
    overlapped = sum((t > 1).sum() for t in talking) / max(1, sum((t > 0).sum() for t in talking))
    return Heard(voices_in(results, {"": np.array(spans)}).get(""), float(overlapped), best)


def excerpt(
    transcript: Transcript, speaker: str, audio: Audio, seconds: float, monitor: Monitor
) -> Iterator[Floats]:
    """Up to so many seconds of what the speaker says while nobody else does."""
    kind = transcript.speakers_by or transcript.heard_apart
    feeds = audio.feeds(kind) if kind else {}
    segments = transcript.segments
    if len(feeds) > 1:
        # One whose feed is not known might be looked for where somebody else is heard.
        groups = [(feed, [s for s in segments if s.feed == number]) for number, feed in feeds.items()]
    else:
        groups = [(audio, list(segments))]
    stretches = [(feed, span) for feed, own in groups for span in _stretches(own, speaker)]
    if stretches and audio.duration:
        require_recording_of(max(start for _, (start, _) in stretches), audio.duration)
    for feed, chosen in groupby(_spread(stretches, seconds), lambda stretch: stretch[0]):
        yield from _read(feed, [span for _, span in chosen], monitor)


def _stretches(segments: Sequence[Segment], speaker: str) -> Iterator[Span]:
    words = sorted(
        (max(word.start, 0.0), word.end, segment.speaker == speaker and OVERLAP not in segment.flags)
        for segment in segments
        for word in timed_words(segment)
    )
    spans: list[Span] = []
    others_until = 0.0
    for start, end, is_own in words:
        if not is_own:
            others_until = max(others_until, end)
            if spans and spans[-1][1] > start:
                spans[-1] = spans[-1][0], start
        elif spans and others_until <= spans[-1][0] and start - spans[-1][1] < _PAUSE:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((max(start, others_until), end))
    for start, end in spans:
        if end - start > _PAUSE:
            edges = np.linspace(start, end, int((end - start) // _STRETCH) + 2).tolist()
            yield from pairwise(edges)


def _spread(stretches: list[tuple[Audio, Span]], seconds: float) -> Iterator[tuple[Audio, Span]]:
    """Taken evenly, so that a second person under the same name is heard too."""
    total = sum(end - start for _, (start, end) in stretches)
    due = 0.0
    for feed, (start, end) in stretches:
        due += (end - start) * seconds / total
        if due >= (end - start) / 2:
            due -= end - start
            yield feed, (start, end)


def _read(audio: Audio, spans: list[Span], monitor: Monitor) -> Iterator[Floats]:
    is_far = [False, *(b[0] - a[1] > _READ_THROUGH for a, b in pairwise(spans))]
    for near in np.split(np.array(spans), np.flatnonzero(is_far)):
        origin = float(near.min())
        if audio.duration and origin >= audio.duration:
            return
        with closing(audio.between(origin, float(near.max())).blocks()) as blocks:
            samples = np.concatenate([np.zeros(0, np.float32), *blocks])
        monitor.check()
        yield from (samples[a:b] for a, b in np.rint((near - origin) * SAMPLE_RATE).astype(int))
