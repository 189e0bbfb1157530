import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import open_audio
from stillvoice.errors import OptionError
from tests.support.clips import clip_samples
from tests.support.media import AudioTrack, between, hiss, music, read_all, silence, time_of, write_media


def share_of(part, samples):
    """The gain with which the part is in the samples."""
    return abs(part @ samples) / (part @ part)


@pytest.mark.parametrize(
    "gains",
    [(1, 1), (1, -1), (1, 0), (0, 1), (0, 0, 1, 0, 0, 0), (1, 1, 0, 0, 0, 0), (0, 0, 0, 0, 0, 0, 0, 1)],
    ids=["alike", "opposite", "left", "right", "centre", "no centre", "last of eight"],
)
def test_speech_comes_out_as_it_would_from_mono(tmp_path, speech, gains):
    samples, audio = read_all(write_media(tmp_path / "mix.flac", np.outer(gains, speech)))
    assert np.abs(samples - speech).max() < 0.002
    assert [notice.kind for notice in audio.notices] == (["channel"] if -1 in gains else [])


def test_the_centre_stands_out_from_music_around_it(tmp_path, speech):
    band = music(20, level=0.2)
    path = write_media(tmp_path / "film.mkv", np.stack([band, band, speech, silence(20), silence(20), band]))
    samples, _ = read_all(path)
    assert share_of(speech, samples) > 0.5
    assert share_of(speech, samples) > share_of(band, samples)  # an average has the music three times as loud


@pytest.mark.parametrize(
    ("before", "after"),
    [((1, 1), (1, -1)), ((1, -1), (1, 1)), ((1, 0), (0, 1)), ((1, 1, 0, 0, 0, 0), (0, 0, 1, 0, 0, 0))],
)
def test_the_mix_follows_a_change_later_in_the_file(tmp_path, speech, before, after):
    change = round(11.1 * SAMPLE_RATE)
    channels = np.hstack([np.outer(before, speech[:change]), np.outer(after, speech[change:])])
    path = write_media(tmp_path / "change.flac", channels)
    samples, _ = read_all(path)
    for start, end in ((0, 11), (11.3, 20)):
        assert np.abs(between(samples - speech, start, end)).max() < 0.002
    assert np.array_equal(samples, read_all(path)[0])


def test_changing_the_mix_makes_no_click():
    time = np.arange(8 * SAMPLE_RATE) / SAMPLE_RATE
    tone = 0.5 * np.cos(2 * np.pi * 100 * time)
    samples, _ = read_all(np.stack([tone, tone * np.cos(np.pi * time / 2)]))
    assert np.abs(np.diff(samples)).max() < 1.3 * np.abs(np.diff(tone)).max()
    assert np.abs(samples).reshape(-1, 800).max(axis=1).min() > 0.15


def test_a_quiet_speaker_on_the_other_channel_is_kept(speech):
    other = 0.05 * between(clip_samples("talk"), 0, 20)
    samples, audio = read_all(np.stack([speech, other]))
    assert share_of(speech, samples) == approx(0.5, abs=0.2)
    assert share_of(other, samples - speech * share_of(speech, samples)) > 0.35
    assert audio.notices == []


@given(st.lists(st.sampled_from([-1.0, -0.5, 0.0, 0.3, 1.0]), min_size=1, max_size=8).filter(any))
def test_no_wiring_of_one_source_cancels_it(gains):
    source = hiss(0.5)
    samples, _ = read_all(np.outer(gains, source))
    assert share_of(source, samples) == approx(np.abs(gains).sum() / np.count_nonzero(gains), rel=1e-3)


def test_a_channel_can_be_chosen(tmp_path, speech):
    path = write_media(tmp_path / "call.wav", np.stack([music(20), speech]))
    assert np.abs(read_all(path, channel=2)[0] - speech).max() < 1e-4
    assert np.abs(read_all(path, channel=1)[0] - music(20)).max() < 1e-4
    with pytest.raises(OptionError, match="has no channel 3; choose one from 1 to 2"):
        open_audio(path, channel=3)


def test_a_silent_first_track_is_passed_over_and_can_still_be_chosen(tmp_path, speech):
    named = AudioTrack(speech, metadata={"title": "Microphone", "language": "eng"})
    path = write_media(tmp_path / "screen.mkv", silence(20), named, video_seconds=20)
    samples, audio = read_all(path)
    assert time_of(between(speech, 1, 3), samples) == 1
    (notice,) = audio.notices
    assert notice.kind == "track"
    assert "track 2 (Microphone, eng) of 2" in notice.message
    samples, audio = read_all(path, track=1)
    assert (len(samples), samples.any(), audio.notices) == (len(speech), False, [])
    with pytest.raises(OptionError, match="has no audio track 3; choose one from 1 to 2"):
        open_audio(path, track=3)


def test_speech_is_preferred_to_louder_sound_when_it_can_be_told(tmp_path, speech):
    def speech_seconds(samples):  # speech has pauses and the hiss has none
        return len(samples) / SAMPLE_RATE * (np.mean(np.abs(samples) < 0.001) > 0.05)

    path = write_media(tmp_path / "game.mkv", hiss(20, level=0.2), speech)
    assert "track 2" in open_audio(path, speech_seconds=speech_seconds).notices[0].message
    assert "track 1" in open_audio(path).notices[0].message


def test_a_more_talkative_second_track_does_not_displace_the_first(tmp_path, speech):
    path = write_media(tmp_path / "film.mkv", np.hstack([between(speech, 0, 10), silence(10)]), speech)
    assert "track 1" in open_audio(path).notices[0].message


def test_brief_speech_between_the_sampled_stretches_is_found(tmp_path, speech):
    sparse = np.hstack([silence(45), between(speech, 0, 3), silence(132)])
    path = write_media(tmp_path / "sparse.mkv", silence(180), sparse)
    assert "track 2" in open_audio(path).notices[0].message
