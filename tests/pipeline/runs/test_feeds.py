import threading

import numpy as np
import pytest

from stillvoice import Cancelled, OptionError, Options
from stillvoice.audio.reading import open_audio
from stillvoice.exports import load, save
from stillvoice.runs.survey import left_out_notices
from stillvoice_models.base.progress import Monitor
from tests.support.clips import clip_samples, word_error_rate
from tests.support.conversations import conversation, order_of
from tests.support.media import write_media

thorough = pytest.mark.thorough


def errors(found, truth, order):
    """The larger word error rate of the two speakers."""
    rates = []
    for voice, name in ("A", "Speaker 1"), ("B", "Speaker 2"):
        said = "".join(s.text for s, who in zip(truth.segments, order, strict=True) if who == voice)
        rates.append(word_error_rate(said, "".join(s.text for s in found.segments if s.speaker == name)))
    return max(rates)


@thorough
def test_two_who_talk_at_once_on_a_stereo_call_are_both_kept(engine, tmp_path):
    voices, truth = conversation("ABA", pause=-2.0)
    job = engine.transcribe(voices[::-1], Options(speakers="channels"))
    streamed = tuple(job)
    assert streamed == job.result().segments
    assert order_of(job.result()) == "ABA" and errors(job.result(), truth, "ABA") < 0.15
    assert [notice.message for notice in job.notices] == ["Speaker 1 is channel 2. Speaker 2 is channel 1."]
    stored = load(save(job.result(), tmp_path / "call.json"))
    assert {(s.speaker, s.feed) for s in stored.segments} == {("Speaker 1", 2), ("Speaker 2", 1)}


@thorough
def test_bleed_is_written_once(run):
    voices, truth = conversation("ABAB")
    found = run(voices + 0.2 * np.roll(voices[::-1], 60, axis=1), speakers="channels")
    assert order_of(found) == "ABAB" and errors(found, truth, "ABAB") < 0.15


@thorough
def test_a_passage_is_heard_on_its_own_channel_though_its_bleed_is_louder(run):
    voices, truth = conversation("ABAB")
    sound = (voices + 0.2 * np.roll(voices[::-1], 60, axis=1)) * np.float32([[1], [0.1]])
    said = truth.segments[1]
    found = run(sound, speakers="channels", start=said.start - 0.1, end=said.end + 0.1)
    assert {segment.feed for segment in found.segments} == {2}
    assert word_error_rate(said.text, found.text) < 0.25


@thorough
def test_each_track_is_a_speaker_unless_it_is_silent_or_a_copy(run, tmp_path):
    (first, second), truth = conversation("AB", pause=-1.0)
    found = run(write_media(tmp_path / "call.mkv", 0 * first, first, second, second / 2), speakers="tracks")
    assert order_of(found) == "AB" and errors(found, truth, "AB") < 0.15
    assert "a copy of another: tracks 1 and 4" in found.notices[-1].message
    assert (found.track, found.duration) == (None, pytest.approx(truth.duration, abs=0.1))


@thorough
def test_an_interrupted_job_continues_to_the_same_turns(engine, tmp_path):
    voices, _ = conversation("BA" * 8)
    media, options = write_media(tmp_path / "call.flac", voices), Options(speakers="channels", language="en")
    next(engine.transcribe(media, options, resume=True))
    continued = engine.transcribe(media, options, resume=True).result()
    assert "resumed" in [notice.kind for notice in continued.notices]
    assert order_of(continued) == "AB" * 8
    assert continued.segments == engine.transcribe(media, options).result().segments


@thorough
def test_one_channel_is_one_speaker_and_silence_is_none(run):
    found = run(clip_samples("check_b"), speakers="channels")
    assert order_of(found) == "A" and "set speakers to auto" in found.notices[-1].message
    assert [n.kind for n in run(np.zeros((2, 8000), np.float32), speakers="channels").notices] == [
        "no_speech"
    ]


def test_the_survey_can_be_cancelled_and_has_a_limit(engine):
    cancel, options = threading.Event(), Options(speakers="channels")
    watched = {"cancel": cancel, "on_progress": lambda now: now.device or cancel.set()}
    with pytest.raises(Cancelled):
        engine.transcribe(np.zeros((2, 80_000), np.float32), options, **watched).result()
    with pytest.raises(OptionError, match="17 channels, and up to 16"):
        engine.transcribe(np.zeros((17, 800), np.float32), options)


def hints(source, **choices):
    audio = open_audio(source, **choices)
    return [notice.message for notice in left_out_notices(audio, Monitor())]


def test_speech_that_is_left_out_gets_a_notice(tmp_path):
    voices, _ = conversation("AB", pause=-3.0)
    assert hints(voices, channel=1)[0].startswith("Speech on channel 2 was left out")
    assert hints(voices * [[0], [1]], channel=1)[0].startswith("Speech on channel 2 was left out")
    assert hints(write_media(tmp_path / "call.mkv", *voices)) == [
        "Speech on track 2 was left out; if each track is a person, set speakers to tracks."
    ]


def test_copies_silence_and_noise_get_no_notice():
    speech = clip_samples("sample")
    noise = np.random.default_rng(0).normal(0, 0.05, len(speech)).astype(np.float32)
    for other in (speech, -speech / 2, 0 * speech, noise):
        assert hints(np.stack([other, speech])) == hints(np.stack([other, speech]), channel=2) == []


@thorough
def test_the_notice_comes_with_a_transcript(run):
    assert [n.kind for n in run(conversation("AB")[0], channel=1).notices if n.start is None] == [
        "separate_channels"
    ]
