import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.audio import SAMPLE
from stillvoice.audio.mel_filters import mel_filters
from stillvoice.recognizers.whisper.mel import MelStream, log_mel


@pytest.mark.parametrize("bins", [80, 128])
def test_log_mel_matches_the_reference_extractor(references, bins):
    mel = log_mel(soundfile.read(SAMPLE, dtype="float32")[0], bins)
    assert mel.shape == (bins, 3000)
    np.testing.assert_allclose(mel[:, ::37], references[f"mel_{bins}"], atol=1e-4, rtol=0)


@pytest.mark.parametrize("bins", [80, 128])
def test_filters_match_librosa(bins):
    import librosa.filters

    np.testing.assert_allclose(
        mel_filters(bins, 400), librosa.filters.mel(sr=16000, n_fft=400, n_mels=bins), atol=1e-7
    )


@settings(max_examples=40)
@given(st.lists(st.integers(0, 4000), max_size=12))
def test_blocks_give_the_same_frames_as_one_piece(cuts):
    samples = np.random.default_rng(0).normal(0, 0.1, 4000).astype(np.float32)
    stream = MelStream(80)
    in_blocks = np.concatenate([stream.push(block) for block in np.split(samples, sorted(cuts))])
    np.testing.assert_allclose(in_blocks, MelStream(80).push(samples), atol=1e-6)


@pytest.mark.parametrize("length", [0, 1, 479_999, 480_000, 500_000])
def test_any_length_gives_one_finite_window(length):
    mel = log_mel(np.full(length, 0.1, np.float32), 80)
    assert mel.shape == (80, 3000)
    assert np.isfinite(mel).all()
