"""Word times from the decoder's cross-attention."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stillvoice.media import SAMPLE_RATE
from stillvoice.speech.window import Window, runs
from stillvoice.timing.dtw import first_frames
from stillvoice.timing.spelling import Spelling
from stillvoice.transcript import Word

Floats = NDArray[np.float32]

TICK = 0.02
P = dict(lead=0.0, power=1.0, pause=8, quiet=0.06, norm="col", smooth=1, hang=0.0)


def time_words(
    window: Window,
    words: Sequence[Spelling],
    attention: Sequence[Floats],
    logprobs: Sequence[float],
    frame_seconds: float,
) -> list[Word]:
    """Words in the window's time. `attention` has [heads, frames] for each token, and one for the end."""
    if not words:
        return []
    ticks = max(1, int(window.seconds / TICK))
    focus = _focus(attention, ticks, frame_seconds)
    starts = first_frames(-focus)
    edges = np.clip(np.append(starts, ticks) - round(P["lead"] / TICK), 0, ticks)
    sounding = _sounding(window, ticks)
    timed = []
    for word, following in zip(words, [*words[1:], None], strict=True):
        first, last = word.spoken[0], word.spoken[-1]
        start, stop = int(edges[first]), int(edges[last + 1])
        start, stop = _spoken_part(start, stop, sounding, focus[first : last + 1].max(0), len(word.text))
        probability = math.exp(sum(logprobs[place] for place in word.spoken))
        timed.append(Word(word.text, start * TICK, stop * TICK, probability))
    return timed


def _focus(attention, ticks, frame_seconds):
    heads = np.stack([token[:, : math.ceil(ticks * TICK / frame_seconds) + 1] for token in attention], 1)
    if P["norm"] == "z":
        focus = ((heads - heads.mean(1, keepdims=True)) / (heads.std(1, keepdims=True) + 1e-9)).mean(0)
    elif P["norm"] == "col":
        focus = heads.mean(0) ** P["power"]
        focus /= np.linalg.norm(focus, axis=0) + 1e-9
    elif P["norm"] == "colh":
        heads = heads ** P["power"]
        focus = (heads / (np.linalg.norm(heads, axis=1, keepdims=True) + 1e-9)).mean(0)
    else:
        focus = heads.mean(0) ** P["power"]
    place = np.clip((np.arange(ticks) + 0.5) * TICK / frame_seconds - 0.5, 0, focus.shape[1] - 1)
    low = place.astype(int)
    return focus[:, low] * (1 - place + low) + focus[:, np.minimum(low + 1, focus.shape[1] - 1)] * (
        place - low
    )


def _sounding(window, ticks):
    size = round(TICK * SAMPLE_RATE)
    samples = np.resize(window.samples, ticks * size)
    level = np.sqrt(np.square(np.diff(samples, prepend=0)).reshape(ticks, size).mean(1))
    speech = np.zeros(ticks, bool)
    for start, end in window.speech:
        speech[max(0, round(start / TICK) - 2) : round(end / TICK)] = True
    if not speech.any():
        speech[:] = True
    sounding = speech & (level > P["quiet"] * np.percentile(level[speech], 75))
    for start, stop in runs(~sounding):
        if stop - start < P["pause"] and start > 0 and stop < ticks:
            sounding[start:stop] = True
    return sounding


def _spoken_part(start, stop, sounding, focus, letters):
    parts = runs(sounding[start:stop])
    if parts:
        low, high = max(parts, key=lambda part: focus[start + part[0] : start + part[1]].sum())
        start, stop = start + low, start + high
    longest = round((0.8 + 0.12 * letters) / TICK)
    if stop - start > longest:
        start += int(np.convolve(focus[start:stop], np.ones(longest), "valid").argmax())
        stop = start + longest
    return start, stop
