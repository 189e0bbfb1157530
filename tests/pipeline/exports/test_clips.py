from datetime import date

import av
import numpy as np
import pytest
import soundfile

from stillvoice import FileError, Highlight, OptionError
from stillvoice.audio.dates import day_of
from stillvoice.exports import save_clip


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Eight seconds, with a tone too high for the models from the fifth to the sixth."""
    times = np.arange(8 * 44_100) / 44_100
    tone = 0.5 * np.sin(2 * np.pi * 12_000 * times) * (times // 1 == 5)
    soundfile.write(path := tmp_path_factory.mktemp("clips") / "talk.flac", np.c_[tone, tone], 44_100)
    return path


@pytest.mark.parametrize("suffix", ["wav", "MP3", "flac"])
def test_a_clip_holds_its_passage_in_full_quality(recording, tmp_path, suffix):
    samples, rate = soundfile.read(save_clip(recording, Highlight(5, 6), tmp_path / f"Šimon.{suffix}"))
    loud = np.flatnonzero(np.abs(samples) > 0.25) / rate
    assert (loud[0], loud[-1], len(samples) / rate) == pytest.approx((0.15, 1.15, 1.4), abs=0.01)


@pytest.mark.parametrize(
    ("highlight", "name", "error", "words"),
    [
        (Highlight(50, 51), "a.wav", FileError, "ends before"),
        (Highlight(0, 5000), "a.wav", OptionError, "an hour"),
        (Highlight(1, 2), "a.txt", OptionError, "mp3, wav, flac"),
        (Highlight(1, 2), "talk.flac", OptionError, "recording itself"),
    ],
)
def test_a_clip_that_cannot_be_made_is_refused(recording, highlight, name, error, words):
    with pytest.raises(error, match=words):
        save_clip(recording, highlight, recording.with_name(name), overwrite=True)
    assert list(recording.parent.iterdir()) == [recording]


@pytest.mark.parametrize(
    ("name", "tags", "is_known"),
    [
        ("memo.m4a", {"creation_time": "2021-06-05T12:00:00Z"}, True),
        (
            "trimmed.m4a",
            {
                "creation_time": "2024-01-09T12:00:00Z",
                "com.apple.quicktime.creationdate": "2021-06-05T23:50:00-1100",
            },
            True,
        ),
        ("ZOOM0001.wav", {"origination_date": "2021:06:05", "origination_time": "10:15:00"}, True),
        ("tagged.mp3", {"date": "2021-06-05"}, True),
        ("GMT20210605-101500_Recording.m4a", {}, True),
        ("WhatsApp Audio 2021-06-05 at 10.15.00.mp3", {}, True),
        ("year.mp3", {"date": "2021"}, False),
        ("unset.wav", {"origination_date": "1970-01-01"}, False),
        ("case 20210605.wav", {}, False),
        ("20211305_1015.wav", {}, False),
    ],
)
def test_a_recordings_day_is_the_one_that_it_states(tmp_path, name, tags, is_known):
    codec, options = {
        "m4a": ("aac", {"movflags": "use_metadata_tags"}),
        "wav": ("pcm_s16le", {"write_bext": "1"}),
        "mp3": ("libmp3lame", {}),
    }[name[-3:]]
    with av.open(tmp_path / name, "w", options=options) as container:
        container.metadata.update(tags)
        stream = container.add_stream(codec, rate=16_000)
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 4000), np.float32), "flt", "mono")
        frame.sample_rate = 16_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    assert day_of(tmp_path / name) == (date(2021, 6, 5) if is_known else None)
    assert day_of(tmp_path / "gone.m4a") is None
