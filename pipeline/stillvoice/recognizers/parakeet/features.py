"""The log-mel features that Parakeet was trained on."""

import numpy as np

from stillvoice.audio.mel_filters import slaney_bank
from stillvoice.recognizers.parakeet.pace import Places
from stillvoice_models.base.arrays import Floats

#: A deviation takes two.
LEAST_FRAMES = 2
_WIDTH = 400
_FFT = 512
_PRE_EMPHASIS = np.float32(0.97)
_WINDOW = (np.hanning(_WIDTH) * _FFT).astype(np.float32)
_LEAST_ENERGY = 2.0**-24
_LEAST_DEVIATION = 1e-5


def features(samples: Floats, places: Places, bins: int) -> Floats:
    """[places, bins], each bin normalised over the frames."""
    emphasised = np.concatenate([samples[:1], samples[1:] - _PRE_EMPHASIS * samples[:-1]])
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(emphasised, _WIDTH // 2), _WIDTH)[places]
    logs = np.log(slaney_bank(bins, _FFT).energies(frames * _WINDOW) + _LEAST_ENERGY)
    # In float32 the mean of a constant is not quite that constant, and dividing would magnify the rest.
    logs -= logs.mean(1, np.float64, keepdims=True)
    normal: Floats = logs / (logs.std(1, ddof=1, keepdims=True) + _LEAST_DEVIATION)
    return normal.T
