"""Whisper's log-mel spectrogram."""

import numpy as np

from stillvoice.audio.mel_filters import slaney_bank
from stillvoice_models.base.arrays import Floats

HOP = 160
_FFT = 400
_SILENCE = -10.0
_HANN = np.hanning(_FFT + 1)[:-1].astype(np.float32)


def _log_energies(samples: Floats, bins: int) -> Floats:
    """[frames, bins] for every whole frame in `samples`."""
    if len(samples) < _FFT:
        return np.zeros((0, bins), np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(samples, _FFT)[::HOP] * (_HANN * _FFT)
    energies = slaney_bank(bins, _FFT).energies(frames)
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
