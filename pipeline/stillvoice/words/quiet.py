"""Where a window is quiet, which tells the gaps between its words."""

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.speech.window import Window
from stillvoice_models.base.arrays import Floats

#: Word times are multiples of this many seconds.
TICK = 0.02


def quietness(window: Window, ticks: int) -> Floats:
    """From 0 to 2 for each tick: up to 1 for a low level, and 1 where no speech was detected."""
    samples = np.resize(window.samples, ticks * round(TICK * SAMPLE_RATE))
    # Lifting the treble keeps a faint "s" or "f" above the hum of the room.
    samples = samples - 0.95 * np.roll(samples, 1)
    decibels = 10 * np.log10(np.square(samples).reshape(ticks, -1).mean(1) + 1e-12)
    speech = np.zeros(ticks, bool)
    for start, end in window.speech:
        speech[max(0, round(start / TICK) - 1) : round(end / TICK)] = True
    if not speech.any():
        speech[:] = True
    loud, floor = np.percentile(decibels[speech], 75), np.percentile(decibels, 5)
    threshold = max(loud - 30, floor + 0.15 * (loud - floor))
    quiet: Floats = (0.5 + 0.5 * np.tanh((threshold - decibels) / 4) + ~speech).astype(np.float32)
    return quiet
