import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.speech.levelling import levelled
from tests.support.clips import clip_samples
from tests.support.media import between, hiss


@pytest.mark.parametrize("factor", [0.01, 1, 32768])
def test_speech_of_any_loudness_comes_out_alike(factor):
    speech = clip_samples("check_a")
    assert levelled(speech * factor).std() == pytest.approx(levelled(speech).std(), rel=0.1)


def test_noise_in_a_pause_stays_well_under_the_speech():
    samples, speech = hiss(8, level=0.002), clip_samples("check_a")
    samples[: len(speech)] += speech
    result = levelled(samples)
    assert between(result, 4, 8).std() < 0.15 * between(result, 0.3, 2.2).std()


@settings(max_examples=30)
@given(st.lists(st.floats(-32768, 32768, width=32), min_size=1, max_size=400))
def test_any_samples_keep_their_number_and_stay_finite(values):
    result = levelled(np.array(values, np.float32))
    assert result.dtype == np.float32 and len(result) == len(values) and np.isfinite(result).all()
