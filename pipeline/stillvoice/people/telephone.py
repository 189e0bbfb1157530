"""Sound as a telephone would pass it on."""

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice_models.base.arrays import Floats

#: In hertz: silent, full, full and silent.
_BAND = 150, 350, 3400, 3900
#: A line's hiss, beside the speech. Without any, the empty band is unlike that of every real call.
_HISS = 0.01


def by_telephone(samples: Floats) -> Floats:
    hiss = np.random.default_rng(0).standard_normal(len(samples)) * _HISS * samples.std()
    # Padded to a length that transforms quickly.
    length = 1 << len(samples).bit_length()
    gains = np.interp(np.fft.rfftfreq(length, 1 / SAMPLE_RATE), _BAND, (0, 1, 1, 0))
    return np.fft.irfft(np.fft.rfft(samples + hiss, length) * gains)[: len(samples)].astype(np.float32)
