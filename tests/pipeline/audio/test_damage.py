import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import open_audio
from stillvoice.errors import FileError
from tests.support.clips import clip_samples
from tests.support.media import AudioTrack, between, read_all, time_of, write_media

SUFFIXES = [".wav", ".flac", ".mp3", ".aac", ".m4a", ".opus", ".mkv", ".webm", ".ts"]


def write_streamable(path, samples):
    return write_media(path, samples, options={"movflags": "faststart"} if path.suffix == ".m4a" else None)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_cut_off_gives_all_that_is_readable_and_a_notice(tmp_path, speech, suffix):
    path = write_streamable(tmp_path / f"cut{suffix}", speech)
    assert read_all(path)[1].notices == []
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 6 // 10 + 7])
    samples, audio = read_all(path)
    assert audio.duration == approx(12, abs=1.3)
    assert time_of(between(speech, 8, 10), samples) == approx(8, abs=0.08)
    (notice,) = audio.notices
    assert (notice.kind, notice.end) == ("damaged_media", approx(audio.duration, abs=0.1))


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
@pytest.mark.parametrize("filler", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
def test_reading_goes_on_after_a_corrupt_stretch(tmp_path, speech, suffix, filler):
    path = write_streamable(tmp_path / f"corrupt{suffix}", speech)
    data = bytearray(path.read_bytes())
    size = len(data) // 20
    data[6 * size : 7 * size] = filler(size)
    path.write_bytes(data)
    samples, audio = read_all(path)
    assert time_of(between(speech, 1, 3), samples) == approx(1, abs=0.08)
    assert np.abs(samples).max() < 2
    assert time_of(between(speech, 17, 19), samples) == approx(17, abs=0.15 if suffix == ".aac" else 0.08)
    assert audio.notices[0].kind == "damaged_media"
    assert audio.notices[0].start == approx(6, abs=1.2)
    assert not any("cut off" in notice.message for notice in audio.notices)


def overwrite(path, place, filler):
    data = path.read_bytes()
    path.write_bytes(data[:place] + filler + data[place + len(filler) :])


@pytest.mark.parametrize(
    ("suffix", "codec", "rate"),
    [
        (".mp3", "libmp3lame", 8000),
        (".mp3", "libmp3lame", 44100),
        (".wav", "libmp3lame", 22050),
        (".mp2", "mp2", 48000),
        (".ac3", "ac3", 44100),
        (".eac3", "eac3", 48000),
    ],
)
def test_sound_after_lost_frames_keeps_its_time(tmp_path, speech, suffix, codec, rate):
    path = write_media(tmp_path / f"bare{suffix}", AudioTrack(speech, codec, rate))
    late = between(speech, 17, 19)
    true_time = time_of(late, read_all(path)[0])
    overwrite(path, 10_000, bytes(32_768))
    overwrite(path, 50_000, np.random.default_rng(0).bytes(4096))
    samples, audio = read_all(path)
    assert time_of(late, samples) == approx(true_time, abs=0.01)
    assert "damaged in 2 places" in audio.notices[0].message
    assert time_of(late, read_all(path, start=16)[0]) == approx(true_time - 16, abs=0.01)


def test_a_loss_at_a_variable_bit_rate_is_known_from_the_count_of_frames(tmp_path, speech):
    uneven = np.concatenate([speech[:32000], np.zeros(160_000, np.float32), speech])
    soundfile.write(path := tmp_path / "vbr.mp3", uneven, SAMPLE_RATE, bitrate_mode="VARIABLE")
    overwrite(path, path.stat().st_size // 3, bytes(32_768))
    assert time_of(between(speech, 17, 19), read_all(path)[0]) == approx(29, abs=0.01)


def test_bytes_between_frames_that_replaced_none_take_no_time(tmp_path, speech):
    data = write_media(path := tmp_path / "a.mp3", speech).read_bytes()
    path.write_bytes(data[:30_000] + bytes(20_000) + data[30_000:])
    assert read_all(path)[1].duration == approx(20, abs=0.1)
    tagged = write_media(path, AudioTrack(speech), options={"metadata_header_padding": "20000"}).read_bytes()
    path.write_bytes(data[:-50] + tagged)
    assert read_all(path)[1].duration == approx(40, abs=0.3)


def test_reading_twice_repeats_the_sound_but_not_the_notice(tmp_path, speech):
    path = write_media(tmp_path / "hole.mkv", AudioTrack(speech, retime=lambda t: None if 4 < t < 6 else t))
    samples, audio = read_all(path)
    assert np.array_equal(samples, np.concatenate(list(audio.blocks())))
    assert len(audio.notices) == 1
    assert read_all(path, start=7)[1].notices == []


@pytest.mark.parametrize("counted", [0, 32000, 0xFFFFFFFF - 36], ids=["nothing", "a second", "unknown"])
def test_a_wav_whose_header_was_never_finished_is_read_in_full(tmp_path, speech, counted):
    path = tmp_path / "battery.wav"
    soundfile.write(path, speech, SAMPLE_RATE, subtype="PCM_16")
    data = bytearray(path.read_bytes())
    data[4:8], data[40:44] = (counted + 36).to_bytes(4, "little"), counted.to_bytes(4, "little")
    path.write_bytes(data)
    assert np.abs(read_all(path)[0] - speech).max() < 1e-4


@pytest.mark.parametrize(("suffix", "tag"), [(".mp3", b"APETAGEX"), (".mp3", b"TAG"), (".wav", b"ID3")])
def test_a_tag_at_the_end_is_neither_sound_nor_damage(tmp_path, speech, suffix, tag):
    path = write_media(tmp_path / f"tagged{suffix}", speech)
    path.write_bytes(path.read_bytes() + tag.ljust(128 if tag == b"TAG" else 20_000, b"x"))
    _, audio = read_all(path)
    assert (audio.duration, audio.notices) == (approx(20, abs=0.1), [])


def test_an_mp4_without_its_index_says_so(tmp_path, speech):
    path = write_media(tmp_path / "phone.m4a", speech)
    path.write_bytes(path.read_bytes()[:30_000])
    with pytest.raises(FileError, match="lacks its index"):
        open_audio(path)


@pytest.mark.parametrize("rate", [16000, 48000])
def test_nan_and_infinite_samples_spoil_only_themselves(tmp_path, speech, rate):
    spoilt = np.repeat(speech, rate // SAMPLE_RATE)
    spoilt[[rate, 2 * rate, 3 * rate]] = np.nan, np.inf, -1e30
    soundfile.write(tmp_path / "float.wav", np.stack([spoilt, spoilt], axis=1), rate, subtype="FLOAT")
    samples, _ = read_all(tmp_path / "float.wav")
    assert np.abs(samples).max() < 1
    assert np.corrcoef(samples, speech)[0, 1] > 0.9


@pytest.fixture(scope="module")
def small_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return [write_streamable(folder / f"a{suffix}", clip_samples("check_a")) for suffix in SUFFIXES]


@settings(max_examples=150, deadline=None)
@given(data=st.data())
def test_any_corruption_gives_clean_samples_or_a_file_error(small_files, data):
    original = data.draw(st.sampled_from(small_files))
    content = bytearray(original.read_bytes())
    places = st.integers(0, 100) | st.integers(0, 1500) | st.integers(0, len(content) - 1)
    for place, value in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=12)):
        content[place] = value
    path = original.with_stem("damaged")
    path.write_bytes(content[: data.draw(st.none() | places)])
    try:
        for block in open_audio(path).blocks():
            assert block.dtype == np.float32 and 0 < len(block) <= SAMPLE_RATE and np.isfinite(block).all()
    except FileError as error:
        assert path.name in str(error)
