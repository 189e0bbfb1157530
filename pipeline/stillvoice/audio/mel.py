"""Whisper's log-mel spectrogram."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from stillvoice_models.base.arrays import Floats

HOP = 160
_FFT = 400
_SILENCE = -10.0
_HANN = np.hanning(_FFT + 1)[:-1].astype(np.float32)


@cache
def mel_filters(bins: int) -> Floats:
    """[bins, 201] triangles of equal area on Slaney's scale: linear to 1 kHz, logarithmic above."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / log_step, bins + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * log_step))
    frequencies = np.linspace(0, 8000, _FFT // 2 + 1)
    triangles = [
        np.interp(frequencies, edges[index : index + 3], [0, 2 / (edges[index + 2] - edges[index]), 0])
        for index in range(bins)
    ]
    return np.array(triangles, np.float32)


@cache
def _filter_bands(bins: int) -> list[tuple[NDArray[np.intp], Floats]]:
    return [(np.flatnonzero(row), row[row > 0, None]) for row in mel_filters(bins)]


def _log_energies(samples: Floats, bins: int) -> Floats:
    """[frames, bins] for every whole frame in `samples`."""
    if len(samples) < _FFT:
        return np.zeros((0, bins), np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(samples, _FFT)[::HOP] * (_HANN * _FFT)
    # Without a norm NumPy converts to float64 and back, which takes four times as long.
    spectrum = np.fft.rfft(frames, norm="forward")
    power = np.ascontiguousarray((spectrum.real**2 + spectrum.imag**2).T)
    # The filters are sparse, and a matrix product would wake BLAS threads that compete with inference.
    energies = np.array([(power[band] * weights).sum(0) for band, weights in _filter_bands(bins)])
    logs: Floats = np.log10(np.maximum(energies, 1e-10)).T
    return logs


class MelStream:
    """Frames of 10 ms for samples that come in blocks. No sample is analysed twice."""

    def __init__(self, bins: int) -> None:
        self._bins = bins
        self._pending = np.zeros(0, np.float32)
        self._started = False

    def push(self, samples: Floats) -> Floats:
        """The new frames as [frames, bins], to be given to `scale`."""
        pending = np.concatenate([self._pending, samples])
        if not self._started and len(pending) > _FFT // 2:
            pending, self._started = np.pad(pending, (_FFT // 2, 0), "reflect"), True
        frames = _log_energies(pending, self._bins)
        self._pending = pending[len(frames) * HOP :]
        return frames


def scale(energies: Floats, frames: int) -> Floats:
    """The encoder's input, [bins, frames]: padded with silence, limited to 80 dB and scaled."""
    mel = np.full((energies.shape[1], frames), _SILENCE, np.float32)
    mel[:, : len(energies)] = energies[:frames].T
    scaled: Floats = (np.maximum(mel, mel.max() - 8) + 4) / 4
    return scaled


def log_mel(samples: Floats, bins: int, frames: int = 3000) -> Floats:
    samples = samples[: frames * HOP]
    # Frames past the end of the sound are known to be silent, and are left to `scale`.
    padded = np.pad(samples, (0, min(_FFT, frames * HOP - len(samples))))
    return scale(MelStream(bins).push(np.pad(padded, (0, _FFT // 2), "reflect")), frames)
