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
    frames = np.lib.stride_tricks.sliding_window_view(samples, _FFT)[::HOP] * (_HANN * _FFT)
    energies = slaney_bank(bins, _FFT).energies(frames)
    logs: Floats = np.log10(np.maximum(energies, 1e-10)).T
    return logs


def log_mel(samples: Floats, bins: int, frames: int = 3000) -> Floats:
    """The encoder's input, [bins, frames]: padded with silence, limited to 80 dB and scaled."""
    samples = samples[: frames * HOP]
    # Frames past the end of the sound are known to be silent, and are not analysed.
    padded = np.pad(samples, (0, min(_FFT, frames * HOP - len(samples))))
    energies = _log_energies(np.pad(padded, _FFT // 2, "reflect"), bins)
    mel = np.full((bins, frames), _SILENCE, np.float32)
    mel[:, : len(energies)] = energies[:frames].T
    scaled: Floats = (np.maximum(mel, mel.max() - 8) + 4) / 4
    return scaled
