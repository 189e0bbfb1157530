"""All the speech is heard without a flag, and none of it twice."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from stillvoice import Options
from stillvoice.exports import load, render, save
from stillvoice.runs.feeds import AllSpeech
from stillvoice_models.base.progress import Monitor
from tests.support.clips import clip_samples, word_error_rate
from tests.support.conversations import conversation, order_of
from tests.support.media import AudioTrack, hiss, music, silence, write_media

pytestmark = pytest.mark.thorough


def said_on(transcript, feed):
    return "".join(segment.text for segment in transcript.segments if segment.feed == feed)


def assert_both_are_heard(found, truth):
    for feed in 1, 2:
        said = "".join(segment.text for segment in truth.segments[feed - 1 :: 2])
        assert word_error_rate(said, said_on(found, feed)) < 0.2
    starts = [segment.start for segment in found.segments]
    assert starts == sorted(starts)


def windows_of(source):
    speech = AllSpeech(source, Options())
    with speech.windows(Monitor()) as windows:
        return list(windows), speech


def test_two_who_talk_at_once_are_both_heard_and_get_no_names(run, tmp_path):
    voices, truth = conversation("ABA", pause=-2.0)
    found = load(save(run(voices), tmp_path / "call.json"))
    assert_both_are_heard(found, truth)
    assert {segment.speaker for segment in found.segments} == {None}
    assert (found.heard_apart, found.speakers_by) == ("channels", None)
    assert len(render(found, "txt").decode().strip().split("\n\n")) == 3
    named = replace(found, segments=tuple(replace(s, speaker=str(s.feed)) for s in found.segments))
    times = [[line for line in render(t, "vtt").split(b"\n") if b"-->" in line] for t in (found, named)]
    assert times[0] == times[1]


@pytest.mark.parametrize(("kind", "speakers"), [("channels", "auto"), ("tracks", 3)])
def test_voices_are_told_apart_within_and_across_feeds(run, speaker_models, tmp_path, kind, speakers):
    (a, b, c), _ = conversation("ABCBAC", pause=-0.1)
    source = np.stack([a + c, b]) if kind == "channels" else write_media(tmp_path / "call.mkv", a + c, b)
    found = run(source, speakers=speakers)
    assert (found.heard_apart, order_of(found)) == (kind, "ABCBAC")


def test_a_time_range_of_a_call(run):
    voices, truth = conversation("ABABAB", pause=-1.0)
    start, end = truth.segments[2].start - 0.1, truth.segments[3].end + 0.1
    found = run(voices, start=start, end=end)
    assert word_error_rate(truth.segments[3].text, said_on(found, 2)[-len(truth.segments[3].text) :]) < 0.3
    assert said_on(found, 1) and all(start - 0.01 <= s.start <= s.end <= end + 0.01 for s in found.segments)


@pytest.mark.slow
def test_a_call_after_a_shared_opening_is_written_once_and_can_be_continued(engine, tmp_path):
    opening = np.concatenate([clip_samples("names"), silence(2), clip_samples("nonstop")[:400_000]])
    voices, truth = conversation("AB" * 7, pause=-0.5)
    media = write_media(tmp_path / "show.flac", np.hstack([[opening, opening], voices]))
    options = Options(language="en")
    whole = engine.transcribe(media, options).result()
    said = engine.transcribe(opening, options).result().text + " " + truth.text
    assert whole.heard_apart == "channels" and word_error_rate(said, whole.text) < 0.2
    for taken in 1, len(whole.segments) - 8:
        assert len(list(islice(engine.transcribe(media, options, resume=True), taken))) == taken
    continued = engine.transcribe(media, options, resume=True).result()
    assert "resumed" in [notice.kind for notice in continued.notices]
    assert continued.segments == whole.segments


def ordinary_stereo():
    voices, _ = conversation("ABAB")
    mono = voices.sum(axis=0)
    band = music(len(mono) / 16000)
    noise = hiss(len(mono) / 16000)
    return {
        "same": [mono, mono],
        "panned": [mono, mono / 10],
        "two panned": np.float32([[0.7, 0.3], [0.3, 0.7]]) @ voices,
        "opposite": [mono, -mono],
        "silent side": [0 * mono, mono],
        "noisy side": [noise, mono],
        "music side": [band, mono],
        "wide music": [mono + band, mono + np.roll(band, 4000)],
        "spaced microphones": voices + 0.5 * np.roll(voices[::-1], 60, axis=1),
        "5.1": [band + mono / 5, np.roll(band, 4000), mono, 0 * mono, noise, band / 2],
    }


@pytest.mark.parametrize("kind", ordinary_stereo())
def test_ordinary_stereo_is_heard_once_as_a_mix(kind):
    windows, speech = windows_of(np.array(ordinary_stereo()[kind]))
    assert len(windows) == 1 and speech.apart is None


def test_bleed_between_close_microphones_is_written_once(run):
    voices, truth = conversation("ABAB")
    assert word_error_rate(truth.text, run(voices + 0.2 * np.roll(voices[::-1], 60, axis=1)).text) < 0.15


@pytest.mark.slow
def test_tracks_that_take_turns_are_transcribed_aligned_and_retimed(engine, tmp_path):
    voices, truth = conversation("ABAB")
    media = write_media(tmp_path / "call.mkv", *voices)
    found = engine.transcribe(media).result()
    assert_both_are_heard(found, truth)
    assert found.track is None and [notice.kind for notice in found.notices] == ["track"]
    assert "tracks 1 and 2" in found.notices[0].message
    late = tuple(replace(s, start=s.start + 2, end=s.end + 2, words=()) for s in truth.segments)
    for timed in engine.align(media, truth), engine.retime(media, replace(truth, segments=late)):
        assert [s.start for s in timed.segments] == pytest.approx([s.start for s in truth.segments], abs=0.5)
    assert not said_on(one := engine.transcribe(media, Options(track=2)).result(), 1) and one.track == 2


def test_one_sentence_on_a_second_track_is_heard(tmp_path):
    (first, second), _ = conversation("A" * 9 + "B" + "A" * 9)
    windows, speech = windows_of(write_media(tmp_path / "lecture.mkv", first, second))
    asked = np.flatnonzero(second)[0] / 16000
    assert speech.apart == "tracks" and any(abs(window.start - asked) < 1 for window in windows)


@pytest.mark.parametrize("kind", ["dub", "copy", "language", "commentary"])
def test_another_version_stays_a_choice_of_track(tmp_path, kind):
    (first, second), _ = conversation("ABA")
    other = {
        "dub": AudioTrack(np.resize(clip_samples("german"), len(first))),
        "copy": AudioTrack(first / 2),
        "language": AudioTrack(second, metadata={"language": "ger"}),
        "commentary": AudioTrack(second, metadata={"title": "Director's commentary"}),
    }[kind]
    media = write_media(tmp_path / "film.mkv", AudioTrack(first, metadata={"language": "eng"}), other)
    _, speech = windows_of(media)
    assert speech.apart is None and "track 1 (eng) of 2" in speech.audio.notices[0].message
