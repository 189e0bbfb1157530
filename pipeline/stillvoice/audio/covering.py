"""Putting silence or a tone in place of some moments of a sound."""

from collections.abc import Sequence

import numpy as np

from stillvoice_models.base.arrays import Floats

_TONE_HERTZ = 1000
_TONE_LEVEL = 0.1
#: A sudden edge would click. The sound fades outside the covered time, so none of it is left inside.
_FADE_SECONDS = 0.005

Spans = Sequence[tuple[float, float]]


def covered(block: Floats, start: float, rate: int, silence: Spans, bleep: Spans) -> Floats:
    """`block` begins at `start` seconds of the clock that the spans are on."""
    if not (silence or bleep) or not len(block):
        return block
    times = start + np.arange(len(block)) / rate
    tone = _TONE_LEVEL * np.sin(2 * np.pi * _TONE_HERTZ * times)
    hushed, bleeped = (_share(times, spans) for spans in (silence, bleep))
    return np.asarray(block * (1 - np.maximum(hushed, bleeped)) + tone * bleeped * (1 - hushed), np.float32)


def _share(times: "np.typing.NDArray[np.float64]", spans: Spans) -> "np.typing.NDArray[np.float64]":
    share = np.zeros(len(times))
    for first, last in spans:
        if first - _FADE_SECONDS < times[-1] and times[0] < last + _FADE_SECONDS:
            outside = np.maximum(first - times, times - last)
            share = np.maximum(share, np.clip(1 - outside / _FADE_SECONDS, 0, 1))
    return share
