"""Awkward recordings, from the file to the words, with the real speech detector and model."""

import numpy as np
import pytest
from pytest import approx

from stillvoice import Options
from tests.support.clips import clip_samples, clip_sentences, clip_text, word_error_rate
from tests.support.media import AudioTrack, music, silence, write_media

FIRST, SECOND = clip_text("check_a"), clip_text("check_b")


def transcribe(engine, path):
    return engine.transcribe(path, Options(language="en")).result()


def test_words_keep_the_videos_times_after_a_late_start_and_lost_packets(engine, tmp_path):
    first = np.hstack([clip_samples("check_a"), silence(8)])[: 8 * 16000]
    track = AudioTrack(
        np.hstack([first, clip_samples("check_b")]), retime=lambda time: None if 3 < time < 7 else time + 5
    )
    transcript = transcribe(engine, write_media(tmp_path / "video.mkv", track, video_seconds=16))
    assert word_error_rate(f"{FIRST} {SECOND}", transcript.text) == 0
    words = [word for segment in transcript.segments for word in segment.words]
    assert words[0].start == approx(5 + clip_sentences("check_a")[0]["start"], abs=0.3)
    assert words[-1].end == approx(13 + clip_sentences("check_b")[0]["end"], abs=0.3)
    assert [notice.kind for notice in transcript.notices] == ["damaged_media"]


def test_speech_is_found_behind_a_silent_track_and_a_music_track(engine, tmp_path):
    path = write_media(tmp_path / "tracks.mkv", silence(3), music(3), clip_samples("check_a"))
    transcript = transcribe(engine, path)
    assert word_error_rate(FIRST, transcript.text) == 0
    assert "track 3 of 3" in transcript.notices[0].message


@pytest.mark.parametrize("gains", [(1, -1), (0, 0, 1, 0, 0, 0)], ids=["opposite", "centre"])
def test_channels_give_the_same_text_as_mono(engine, tmp_path, gains):
    path = write_media(tmp_path / "mix.m4a", AudioTrack(np.outer(gains, clip_samples("check_a")), rate=48000))
    assert word_error_rate(FIRST, transcribe(engine, path).text) == 0


def test_a_recording_cut_off_gives_its_words_and_a_warning(engine, tmp_path):
    path = write_media(tmp_path / "cut.mp3", np.hstack([clip_samples("check_a"), silence(4)]))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    transcript = transcribe(engine, path)
    assert word_error_rate(FIRST, transcript.text) == 0
    assert "cut off at 0:03" in transcript.notices[0].message


def test_a_phone_memo_with_silence_frames_is_transcribed_in_full(engine, shared_speech):
    folder = shared_speech / "formats" / "derived"
    memo, original = (transcribe(engine, folder / name) for name in ("amr-nb.amr", "h264-pcm.mov"))
    assert word_error_rate(original.text, memo.text) < 0.25
    assert memo.duration == approx(original.duration, abs=0.02)
    assert memo.segments[-1].end == approx(original.segments[-1].end, abs=0.5)
