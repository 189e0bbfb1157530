import numpy as np
import pytest

from stillvoice_app.capture.conversion import Converter


@pytest.mark.parametrize(
    ("rate", "channels", "kind", "scale", "zero"),
    [
        (48000, 2, "float32", 1, 0),
        (44100, 1, "int16", 2**15, 0),
        (8000, 1, "uint8", 128, 128),
        (16000, 4, "int32", 2**31, 0),
    ],
)
def test_any_sound_card_format_keeps_pitch_level_and_length(rate, channels, kind, scale, zero):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    data = (np.repeat(tone, channels) * scale + zero).astype(kind).tobytes()
    converter = Converter(rate, channels, kind)
    pcm = b"".join(converter.convert(data[start : start + 1001]) for start in range(0, len(data), 1001))
    samples = np.frombuffer(pcm, "<i2") / 32768
    assert len(samples) == pytest.approx(16000, abs=64)
    assert np.abs(np.fft.rfft(samples, 16000)).argmax() == 440
    assert samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.02)
