"""Slaney's mel filters, which Whisper and Parakeet both listen through."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from stillvoice_models.base.arrays import Floats


@cache
def mel_filters(bins: int, fft: int) -> Floats:
    """[bins, fft / 2 + 1] triangles of equal area on Slaney's scale: linear to 1 kHz, logarithmic above."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / log_step, bins + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * log_step))
    frequencies = np.linspace(0, 8000, fft // 2 + 1)
    triangles = [
        np.interp(frequencies, edges[index : index + 3], [0, 2 / (edges[index + 2] - edges[index]), 0])
        for index in range(bins)
    ]
    return np.array(triangles, np.float32)


@cache
def _filter_bands(bins: int, fft: int) -> list[tuple[NDArray[np.intp], Floats]]:
    return [(np.flatnonzero(row), row[row > 0, None]) for row in mel_filters(bins, fft)]


def mel_energies(frames: Floats, bins: int, fft: int) -> Floats:
    """[bins, frames] for frames that were multiplied by their window and by `fft`."""
    # Without a norm NumPy converts to float64 and back, which takes four times as long.
    spectrum = np.fft.rfft(frames, fft, norm="forward")
    power = np.ascontiguousarray((spectrum.real**2 + spectrum.imag**2).T)
    # The filters are sparse, and a matrix product would wake BLAS threads that compete with inference.
    return np.array([(power[band] * weights).sum(0) for band, weights in _filter_bands(bins, fft)])
