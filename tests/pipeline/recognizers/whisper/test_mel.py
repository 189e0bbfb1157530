import numpy as np
import pytest
import soundfile

from stillvoice.audio import SAMPLE
from stillvoice.audio.mel_filters import mel_filters
from stillvoice.recognizers.whisper.mel import log_mel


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


@pytest.mark.parametrize("length", [0, 1, 479_999, 480_000, 500_000])
def test_any_length_gives_one_finite_window(length):
    mel = log_mel(np.full(length, 0.1, np.float32), 80)
    assert mel.shape == (80, 3000)
    assert np.isfinite(mel).all()
