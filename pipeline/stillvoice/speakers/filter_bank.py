"""Kaldi's log filter-bank energies, which the embedding model was trained on."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.mel_filters import FilterBank
from stillvoice_models.base.arrays import Floats
from stillvoice_models.speakers.model import FILTERS

HOP, WIDTH = 160, 400
_FFT = 512
_PRE_EMPHASIS = np.float32(0.97)
#: Kaldi reads 16-bit integers. The transform's own factor is undone here too.
_WINDOW = (np.hamming(WIDTH) * 32768 * _FFT).astype(np.float32)


@cache
def _filters() -> FilterBank:
    """Triangles of equal height on the mel scale from 20 Hz up."""
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / SAMPLE_RATE) / 700)
    edges = np.linspace(np.log1p(20 / 700), mels[-1], FILTERS + 2)
    return FilterBank(np.array([np.interp(mels, edges[at : at + 3], [0, 1, 0]) for at in range(FILTERS)]))


def log_energies(samples: Floats, frames: NDArray[np.intp]) -> Floats:
    """[frames, 80] for the chosen 10 ms frames, each of which must lie within `samples`."""
    cut = np.lib.stride_tricks.sliding_window_view(samples, WIDTH)[frames * HOP]
    cut -= cut.mean(axis=1, keepdims=True)
    cut -= _PRE_EMPHASIS * np.concatenate([cut[:, :1], cut[:, :-1]], axis=1)
    energies = _filters().energies(cut * _WINDOW)
    logs: Floats = np.log(np.maximum(energies, np.finfo(np.float32).eps)).T
    return logs
