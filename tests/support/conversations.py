"""Conversations between the clips' three Piper voices, with who says what."""

from itertools import cycle

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.transcript import Segment, Transcript, Word
from tests.support.clips import clip_samples, clip_sentences

CLIP_OF = {"A": "numbered", "B": "talk", "C": "names"}


def conversation(order, pause=0.3):
    """A sentence for each letter of `order`. Returns a row of samples for each voice, and their transcript.

    Words share their sentence's time evenly. A negative `pause` makes the sentences overlap.
    """
    voices = list(dict.fromkeys(order))
    sentences = {voice: cycle(clip_sentences(CLIP_OF[voice])) for voice in voices}
    rows, segments, time = np.zeros((len(voices), 8 * len(order) * SAMPLE_RATE), np.float32), [], 0.3
    for voice in order:
        sentence = next(sentences[voice])
        first, last = (round(sentence[edge] * SAMPLE_RATE) for edge in ("start", "end"))
        start = round(time * SAMPLE_RATE)
        rows[voices.index(voice), start : start + last - first] = clip_samples(CLIP_OF[voice])[first:last]
        texts = [f" {text}" for text in sentence["text"].split()]
        edges = np.linspace(time, time + (last - first) / SAMPLE_RATE, len(texts) + 1).round(3).tolist()
        words = tuple(Word(*word, 0.9) for word in zip(texts, edges, edges[1:], strict=False))
        segments.append(Segment(edges[0], edges[-1], "".join(texts), words))
        time = edges[-1] + pause
    duration = segments[-1].end + 0.3
    return rows[:, : round(duration * SAMPLE_RATE)], Transcript(tuple(segments), duration=duration)


def order_of(transcript):
    """The turns as letters, A standing for Speaker 1."""
    letters = [chr(ord("A") + int(segment.speaker.split()[1]) - 1) for segment in transcript.segments]
    return "".join(
        letter for letter, before in zip(letters, ["", *letters], strict=False) if letter != before
    )
