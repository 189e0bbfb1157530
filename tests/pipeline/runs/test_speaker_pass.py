import pickle
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stillvoice
from stillvoice import Cancelled, Engine, ModelError, OptionError, Options, Segment, Transcript
from stillvoice.recognizers.whisper.window_reader import WindowReader
from stillvoice.runs import journal
from stillvoice.speakers.analysis import NetworkAnalyser
from stillvoice.speakers.blocks import ACTIVITY_SHAPE
from tests.support.clips import clip_path, clip_samples
from tests.support.conversations import conversation, order_of
from tests.support.media import AudioTrack, between, read_all, write_media
from tests.support.paths import FORMATS
from tests.support.transcripts_to_edit import spoken, timings

thorough = pytest.mark.thorough
SAMPLE = FORMATS / "journal-v1-speakers.jsonl"


@pytest.fixture
def finder(engine, speaker_models):
    return engine


def messages(transcript):
    return [notice.message for notice in transcript.notices if notice.kind in ("speakers", "no_speakers")]


@pytest.mark.slow
@pytest.mark.parametrize("start", [0, 270])
def test_a_reader_who_gives_a_character_a_voice_is_one_speaker(finder, shared_speech, start):
    chapter, _ = read_all(shared_speech / "long/librispeech-672-122797.flac")
    job = finder.transcribe(between(chapter, start, start + 60), Options(language="en", speakers="auto"))
    assert {segment.speaker for segment in job.result().segments} == {"Speaker 1"}


@thorough
def test_text_streams_first_and_the_result_has_its_speakers(finder):
    voices, _ = conversation("ABCAB")
    phases = []
    job = finder.transcribe(voices.sum(0), Options(speakers="auto"), on_progress=phases.append)
    streamed = list(job)
    assert order_of(job.result()) == "ABCAB"
    assert timings(*streamed) == timings(*job.result().segments)
    assert not any(segment.speaker for segment in streamed)
    assert (phases[-1].phase, phases[-1].fraction) == ("speakers", 1)


@thorough
def test_a_call_that_was_transcribed_gets_speakers_for_any_count(finder, tmp_path):
    voices, transcript = conversation("ABAB", pause=0.1)
    call = write_media(tmp_path / "call.wav", AudioTrack(voices.sum(0), "pcm_mulaw", 8000))
    assert order_of(stillvoice.find_speakers(transcript, call)) == "ABAB"
    too_many = finder.find_speakers(transcript, call, 5)
    assert (order_of(too_many), messages(too_many)) == ("ABAB", ["Only 2 voices were found, not 5."])
    one = finder.find_speakers(too_many, call, 1)
    assert (order_of(one), messages(one), one.text) == ("A", [], transcript.text)


@thorough
def test_a_time_range_of_a_faint_recording_keeps_its_times(finder):
    voices, truth = conversation("CABA")
    options = Options(speakers=2, start=truth.segments[1].start - 0.1)
    found = finder.transcribe(voices.sum(0) / 300, options).result()
    assert order_of(found) == "ABA"
    second = next(segment for segment in found.segments if segment.speaker == "Speaker 2")
    assert second.start == pytest.approx(truth.segments[2].start, abs=0.3)


@thorough
def test_silence_music_and_one_word(finder):
    silence, times = np.zeros(48_000, np.float32), np.arange(48_000) / 16000
    chords = sum(np.sin(2 * np.pi * hertz * times) for hertz in (262, 330, 392)).astype(np.float32) / 4
    for sound in (silence, chords):
        nothing = finder.transcribe(sound, Options(speakers=3)).result()
        assert [notice.kind for notice in nothing.notices] == ["no_speech"]
    for sound in (silence, chords, clip_samples("check_b")[4800:11_000], silence[:10]):
        assert order_of(finder.find_speakers(Transcript((spoken("Please"),)), sound)) == "A"


@pytest.fixture
def two_blocks(tmp_path):
    voices, _ = conversation("AB")
    samples = np.concatenate([voices.sum(0), np.zeros(115 * 16000, np.float32), voices.sum(0)])
    return write_media(tmp_path / "long.flac", samples)


@thorough
def test_an_interrupted_job_repeats_no_work_and_keeps_no_voice_prints(finder, two_blocks, home, monkeypatch):
    analysed, analyse, cancel = [], NetworkAnalyser.analyse, threading.Event()

    def in_another_process(self, block, check):
        result = analyse(self, pickle.loads(pickle.dumps(block)), check)
        analysed.append(block.index)
        return pickle.loads(pickle.dumps(result))

    def stop_after_a_block(progress):
        if progress.phase == "speakers" and progress.done:
            cancel.set()

    monkeypatch.setattr(NetworkAnalyser, "analyse", in_another_process)
    watched = {"on_progress": stop_after_a_block, "cancel": cancel}
    with pytest.raises(Cancelled):
        finder.transcribe(two_blocks, Options(speakers="auto"), resume=True, **watched).result()
    monkeypatch.delattr(WindowReader, "read")
    assert order_of(finder.transcribe(two_blocks, Options(speakers=2), resume=True).result()) == "ABAB"
    assert analysed == [0, 1]
    assert not list(home.glob("journals/*"))


@thorough
def test_a_recording_that_is_renamed_meanwhile_still_gets_its_speakers(finder, tmp_path):
    media = write_media(tmp_path / "talk.wav", clip_samples("check_b"))
    job = finder.transcribe(media, Options(speakers="auto"))
    next(job)
    media.rename(tmp_path / "moved.wav")
    assert "water" in job.result().text
    assert job.result().segments[0].speaker == "Speaker 1"


@thorough
def test_another_recording_is_refused_and_given_speakers_are_kept(finder):
    with pytest.raises(OptionError, match="runs to 1:40 and the recording only to 0:02"):
        finder.find_speakers(Transcript((Segment(100, 101, " Hello"),)), clip_path("check_b"))
    named = Transcript((spoken("Please bring", speaker="Ann"),))
    found = finder.find_speakers(named, clip_path("check_b"))
    assert replace(found, notices=()) == named and "keeps it" in messages(found)[0]


def test_missing_models_are_reported_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(ModelError, match="models download speakers"):
        Engine("tiny", "cpu", download=False).transcribe(clip_path("check_a"), Options(speakers=2))


@pytest.mark.parametrize(
    ("typed", "meant"), [(" Auto", "auto"), ("3", 3), ("３", 3), (50, 50), ("OFF", "off")]
)
def test_speakers_as_people_type_them(typed, meant):
    assert Options(speakers=typed).speakers == meant


@pytest.mark.parametrize(
    "typed", [0, -1, 51, 2.5, True, None, "", "two", "9" * 5000], ids=lambda v: str(v)[:5]
)
def test_other_speakers_are_refused(typed):
    with pytest.raises(OptionError, match="choose off, auto, channels, tracks or a number"):
        Options(speakers=typed)


def test_choices_that_cannot_be_served_are_refused(engine):
    with pytest.raises(OptionError, match="choose no channel"):
        Options(speakers="channels", channel=1)
    with pytest.raises(OptionError, match="transcribe again"):
        engine.find_speakers(Transcript(()), clip_path("check_a"), "channels")
    with pytest.raises(OptionError, match="find_speakers"):
        engine.align(clip_path("check_a"), "Hello", Options(speakers="auto"))


@given(st.integers(0, 10_000), st.binary(min_size=1, max_size=3))
def test_a_damaged_block_in_the_journal_is_dropped_or_whole(place, junk):
    header, window, block = SAMPLE.read_bytes().splitlines(keepends=True)
    (_, whole), _ = journal.read_results(header + window + block, header)
    assert (whole.activity.shape, whole.pieces["seconds"].tolist()) == ((1, *ACTIVITY_SHAPE), [2.0])
    place %= len(block)
    (_, *blocks), _ = journal.read_results(
        header + window + block[:place] + junk + block[place + 1 :], header
    )
    assert all(np.array_equal(read.pieces, whole.pieces) for read in blocks)


@thorough
def test_voices_are_found_on_the_channel_or_track_that_was_transcribed(finder, tmp_path):
    voices, truth = conversation("ABAB")
    call = voices.sum(axis=0)
    other = np.resize(clip_samples("names"), len(call))
    assert order_of(finder.find_speakers(replace(truth, channel=2), np.stack([other, call / 8]))) == "ABAB"
    assert order_of(finder.find_speakers(replace(truth, channel=2), call)) == "ABAB"
    apart = replace(truth, segments=tuple(replace(s, feed=2) for s in truth.segments), speakers_by="tracks")
    assert order_of(finder.find_speakers(apart, write_media(tmp_path / "call.mkv", other, call))) == "ABAB"


def test_voices_on_several_tracks_are_not_judged_by_one(engine):
    apart = Transcript((spoken("one", feed=1), spoken("two", 1, feed=2)), speakers_by="tracks")
    with pytest.raises(OptionError, match="transcribe one track"):
        engine.find_speakers(apart, clip_path("check_a"))
