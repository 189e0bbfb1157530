"""Brings soft speech up to the level of loud speech. Both models pass over what is much softer."""

import numpy as np
from numpy.typing import NDArray

from stillvoice_models.base.arrays import Floats

#: Samples in 10 ms. Lengths below are in these ticks, and levels in decibels of full scale.
_TICK = 160
_SYLLABLE, _WORD, _SENTENCE = 5, 41, 301
_TARGET = -20.0
#: Noise is lifted no nearer to the target than this.
_HEADROOM = 30.0
#: Nothing is lifted by more.
_MOST_GAIN = 70.0
#: What a faint recording is lifted by as a whole, whatever its noise.
_MOST_OVERALL_GAIN = 40.0
_GOOD_PEAK = 0.2
_DIGITAL_SILENCE = -120.0

Levels = NDArray[np.float64]


def levelled(samples: Floats) -> Floats:
    ticks = np.pad(samples, (0, -len(samples) % _TICK), "reflect").reshape(-1, _TICK)
    power = _around(np.square(ticks, dtype=np.float64).mean(1), _SYLLABLE).mean(1)
    level = np.maximum(10 * np.log10(power + 1e-30), _DIGITAL_SILENCE)
    envelope = _around(_around(level, _WORD).max(1), _WORD).mean(1)
    # A noise gate's silence says nothing about the noise beside it.
    sound = np.where(level > _DIGITAL_SILENCE, level, 0.0)
    noise = _around(_around(sound, _SENTENCE).min(1), _WORD).mean(1)
    overall = min(_TARGET - np.percentile(envelope, 95), _MOST_OVERALL_GAIN)
    gain = np.minimum(_TARGET - envelope, np.clip(_TARGET - _HEADROOM - noise, overall, _MOST_GAIN))
    factors = np.interp(np.arange(len(samples)), (np.arange(len(gain)) + 0.5) * _TICK, 10 ** (gain / 20))
    result: Floats = samples * factors.astype(np.float32)
    return result


def _around(values: Levels, count: int) -> Levels:
    """[values, count]: each with its neighbours."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(values, count // 2, "edge"), count)


def gain_for(peak: float) -> float:
    """One factor for a faint stream, whose future is not known."""
    return min(10 ** (_MOST_OVERALL_GAIN / 20), _GOOD_PEAK / peak) if 0 < peak < _GOOD_PEAK else 1.0


def audible(samples: Floats) -> Floats:
    """Loud enough as a whole, with each voice's own level kept."""
    return samples * gain_for(float(np.abs(samples).max(initial=0)))
