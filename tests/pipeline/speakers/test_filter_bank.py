import numpy as np
import pytest

from stillvoice.speakers.filter_bank import log_energies

#: Every tenth energy of the third frame, from kaldi-native-fbank with a Hamming window and no dither.
KALDI = [10.371, 10.643, 19.686, 19.224, 12.099, 11.169, 10.818, 12.039]


def test_the_energies_are_kaldis():
    times = np.arange(800)
    samples = (0.1 * np.sin(times**2 / 3000) + 0.01 * np.sin(times * 2.5)).astype(np.float32)
    assert log_energies(samples, np.array([2]))[0, ::10] == pytest.approx(KALDI, abs=0.01)
