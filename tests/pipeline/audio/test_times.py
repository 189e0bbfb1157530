import numpy as np
import pytest
from pytest import approx

from stillvoice.audio import SAMPLE_RATE, packets
from stillvoice.audio.reading import open_audio
from stillvoice.errors import OptionError
from tests.support.clips import clip_samples
from tests.support.media import AudioTrack, between, read_all, time_of, write_media

#: Lossy encoders put up to this much before the sound, and some containers don't say so.
CODEC_DELAY = 0.08


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts", ".mpg", ".webm"])
@pytest.mark.parametrize("delay", [5, 40])
def test_audio_that_starts_late_is_on_the_videos_clock(tmp_path, speech, suffix, delay):
    track = AudioTrack(between(speech, 0, 4), retime=lambda time: time + delay)
    samples, audio = read_all(write_media(tmp_path / f"late{suffix}", track, video_seconds=delay + 4))
    assert time_of(between(speech, 1, 3), samples) == approx(delay + 1, abs=CODEC_DELAY)
    assert not between(samples, 0, delay - 0.2).any()
    assert audio.notices == []


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts", ".webm"])
def test_sound_after_missing_packets_keeps_its_time(tmp_path, speech, suffix):
    track = AudioTrack(speech, retime=lambda time: None if 4 < time < 16 else time)
    path = write_media(tmp_path / f"hole{suffix}", track, video_seconds=20)
    samples, audio = read_all(path)
    assert time_of(between(speech, 1, 3), samples) == approx(1, abs=CODEC_DELAY)
    assert time_of(between(speech, 17, 19), samples) == approx(17, abs=CODEC_DELAY)
    (notice,) = audio.notices
    assert notice.kind == "damaged_media"
    assert (notice.start, notice.end) == approx((4, 16), abs=0.4)
    from_the_hole, _ = read_all(path, start=10)
    assert time_of(between(speech, 17, 19), from_the_hole) == approx(7, abs=CODEC_DELAY)


@pytest.mark.parametrize(("suffix", "jump"), [(".mkv", 3 * 86400), (".ts", 1800), (".ts", 10 * 3600)])
def test_an_absurd_jump_makes_no_silence(tmp_path, speech, suffix, jump):
    track = AudioTrack(speech, retime=lambda time: time + jump * (time > 10))
    path = write_media(tmp_path / f"jump{suffix}", track, options={"max_delay": "0", "pes_payload_size": "0"})
    samples, audio = read_all(path)
    assert audio.duration == approx(20, abs=0.2)
    assert time_of(between(speech, 17, 19), samples) == approx(17, abs=CODEC_DELAY)
    assert "clock jumps at 0:10" in audio.notices[0].message
    assert time_of(between(speech, 17, 19), read_all(path, start=15)[0]) == approx(2, abs=CODEC_DELAY)


@pytest.mark.parametrize("offset", [50_000, 2**33 / 90_000 - 10], ids=["offset", "wrap"])
def test_a_broadcast_clock_counts_from_the_start_of_the_file(tmp_path, speech, offset):
    path = write_media(tmp_path / "tv.ts", AudioTrack(speech, retime=lambda time: time + offset))
    samples, audio = read_all(path)
    assert audio.duration == approx(20, abs=0.2)
    assert time_of(between(speech, 17, 19), samples) == approx(17, abs=CODEC_DELAY)
    assert audio.notices == []


@pytest.mark.parametrize("suffix", [".opus", ".ts", ".mp3", ".aac"])
@pytest.mark.parametrize("changed", [False, True], ids=["same format", "new rate and channels"])
def test_joined_files_play_one_after_the_other(tmp_path, speech, suffix, changed):
    first, second = between(speech, 0, 10), between(speech, 10, 20)
    tracks = [first, AudioTrack(np.stack([second, second]), rate=48000) if changed else second]
    path = tmp_path / f"joined{suffix}"
    path.write_bytes(b"".join(write_media(tmp_path / f"part{suffix}", t).read_bytes() for t in tracks))
    samples, audio = read_all(path)
    assert audio.duration == approx(20, abs=0.4)
    assert time_of(between(speech, 1, 3), samples) == approx(1, abs=CODEC_DELAY)
    later = time_of(between(speech, 17, 19), samples)
    assert later == approx(17, abs=0.4)
    assert time_of(between(speech, 17, 19), read_all(path, start=15)[0]) == approx(later - 15, abs=0.03)


def test_amr_silence_frames_keep_the_full_length(tmp_path):
    frames = [b"\x3c" + bytes(range(31))] * 300  # 12.2 kbit/s frames of arbitrary sound
    pause = [b"\x44" + bytes(5), *[b"\x7c"] * 7] * 10  # a comfort-noise frame, then frames with no data
    path = tmp_path / "memo.amr"
    path.write_bytes(b"".join([b"#!AMR\n", *pause, *frames, *pause, *frames, *pause]))
    samples, audio = read_all(path)
    assert audio.duration == approx(3 * 1.6 + 2 * 6, abs=0.001)
    sounding = np.abs(samples).reshape(-1, SAMPLE_RATE // 50).max(axis=1) > 0
    assert list(np.flatnonzero(np.diff(sounding)) + 1) == [80, 380, 460, 760]
    assert audio.notices == []


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        *[(suffix, None) for suffix in (".wav", ".flac", ".mp3", ".m4a", ".aac", ".opus", ".mkv", ".ts")],
        (".wav", "adpcm_ima_wav"),
        (".wma", "wmav2"),
    ],
)
def test_a_time_range_is_that_part_of_the_whole(tmp_path, speech, suffix, codec):
    path = write_media(tmp_path / f"talk{suffix}", AudioTrack(speech, codec))
    whole, _ = read_all(path)
    part, _ = read_all(path, start=12.25, end=15.5)
    assert len(part) == 3.25 * SAMPLE_RATE
    assert time_of(part, whole) == approx(12.25, abs=0.002)
    tail, audio = read_all(path, start=18, end=500)
    assert len(tail) == approx(len(whole) - 18 * SAMPLE_RATE, abs=32)
    assert audio.duration == approx(len(whole) / SAMPLE_RATE, abs=0.002)


@pytest.mark.parametrize("suffix", [".flac", ".opus", ".mp4"])
def test_a_time_range_is_reached_by_seeking(tmp_path, monkeypatch, suffix):
    audio = open_audio(write_media(tmp_path / f"long{suffix}", clip_samples("talk")), start=50, end=52)
    decoded, piece = [], packets.Piece
    monkeypatch.setattr(packets, "Piece", lambda *fields: decoded.append(fields[1]) or piece(*fields))
    assert sum(map(len, audio.blocks())) == 2 * SAMPLE_RATE
    assert 2 < sum(decoded) < 10


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mp3", ".m4a", ".opus", ".mkv", ".ts"])
def test_a_start_after_the_end_is_refused(tmp_path, speech, suffix):
    path = write_media(tmp_path / f"short{suffix}", between(speech, 0, 5))
    with pytest.raises(OptionError, match="ends at 0:05; give an earlier start"):
        read_all(path, start=60)
    assert len(read_all(path, start=5)[0]) < 0.2 * SAMPLE_RATE
