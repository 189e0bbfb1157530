"""The ways in which transcription fails its users, on Parakeet's real weights."""

import re
import threading
from itertools import pairwise

import numpy as np
import pytest

from stillvoice import Engine, Options, transcribe
from stillvoice.doubts import places_to_check
from stillvoice.errors import Cancelled
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice.recognizers.whisper.detection import LoneDetector
from tests.support.clips import (
    clip_keywords,
    clip_path,
    clip_samples,
    clip_sentences,
    clip_text,
    plain_words,
    word_error_rate,
)
from tests.support.media import between, hiss, music, silence

pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module")
def loaded(install_model, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(tmp_path_factory.mktemp("parakeet")))
        install_model("tiny")
        engine = Engine(install_model("parakeet"), "cpu")
        engine.transcribe(clip_path("check_a")).result()
    with engine:
        yield engine


@pytest.fixture
def run(loaded):
    return lambda source, **options: loaded.transcribe(source, Options(**options)).result()


@pytest.fixture
def detections(monkeypatch):
    heard, logits = [], LoneDetector.logits
    monkeypatch.setattr(
        LoneDetector, "logits", lambda self, *rest: heard.append(rest[0]) or logits(self, *rest)
    )
    return heard


def in_turns(*clips):
    return np.concatenate([part for clip in clips for part in (clip, silence(0.5))])


def written(transcript, language):
    return "".join(segment.text for segment in transcript.segments if segment.language == language)


def messages(transcript, kind):
    return [notice.message for notice in transcript.notices if notice.kind == kind]


@pytest.mark.parametrize("sound", [silence, hiss, music])
def test_nothing_is_invented_without_speech(run, sound):
    for transcript in (run(sound(20)), run(sound(4), vad=False)):
        assert (transcript.text, transcript.language) == ("", None)
        assert messages(transcript, "no_speech")


def test_every_sentence_comes_once_and_a_given_language_runs_no_detector(run, detections):
    transcript = run(clip_path("nonstop"), language="en")
    keywords, words = clip_keywords("nonstop"), [word for s in transcript.segments for word in s.words]
    assert [word for word in plain_words(transcript.text) if word in keywords] == keywords
    assert word_error_rate(clip_text("nonstop"), transcript.text) < 0.06
    assert all(a.end <= b.start for a, b in pairwise(words))
    assert re.search(r"[.?!,] ", transcript.text[-200:])
    assert (transcript.model, detections) == ("parakeet", [])


@pytest.mark.parametrize(("clip", "language"), [("sample", "en"), ("german", "de")])
def test_a_text_that_shows_its_language_runs_no_detector(run, detections, clip, language):
    transcript = run(clip_path(clip))
    assert ({segment.language for segment in transcript.segments}, detections) == ({language}, [])


def test_speech_on_both_sides_of_a_long_gap_at_any_level(run):
    first = clip_samples("check_a")
    transcript = run(np.concatenate([first, silence(90), clip_samples("check_b") * 0.01]))
    assert word_error_rate(f"{clip_text('check_a')} {clip_text('check_b')}", transcript.text) == 0
    gap = len(first) / 16000
    assert all(segment.end < gap + 0.2 or segment.start > gap + 89.8 for segment in transcript.segments)


def test_a_dropped_sentence_is_heard_again(run, monkeypatch):
    words, dropped = Reader.words, clip_sentences("sample")[1]

    def dropping(reader, *rest):
        monkeypatch.setattr(Reader, "words", words)
        return [
            word for word in words(reader, *rest) if not dropped["start"] < word.end < dropped["end"] + 0.3
        ]

    monkeypatch.setattr(Reader, "words", dropping)
    transcript = run(clip_path("sample"), language="en")
    assert (word_error_rate(clip_text("sample"), transcript.text), transcript.notices) == (0, ())


def test_a_window_garbled_in_capitals_is_heard_again(run, shared_speech):
    transcript = run(shared_speech / "english/test-other/2609-156975-0003.flac", language="en")
    assert transcript.text.strip() == "The Egyptian background of the bondage."


def test_an_accent_is_not_taken_for_its_language(run, shared_speech):
    assert run(shared_speech / "long/ami-EN2006a-0s.flac").language == "en"


def test_two_languages_in_turns_are_each_written_as_spoken(run):
    german, middle = clip_samples("german"), clip_sentences("german")[2]["end"] + 0.1
    turns = (
        clip_samples("sample"),
        between(german, 0, middle),
        clip_samples("timed"),
        between(german, middle, 99),
    )
    transcript = run(in_turns(*turns))
    assert word_error_rate(f"{clip_text('sample')} {clip_text('timed')}", written(transcript, "en")) < 0.1
    assert word_error_rate(clip_text("german"), written(transcript, "de")) < 0.15


def test_a_later_change_of_language_is_noticed(run):
    transcript = run(in_turns(between(clip_samples("numbered"), 0, 35), clip_samples("german")))
    assert word_error_rate(clip_text("german"), written(transcript, "de")) < 0.15


def test_a_language_that_no_model_has_gets_a_message_and_no_nonsense(run):
    transcript = run(in_turns(clip_samples("sample"), clip_samples("japanese")))
    assert word_error_rate(clip_text("sample"), transcript.text) == 0
    (message,) = messages(transcript, "unwritten_speech")
    assert "Japanese" in message and "models download small" in message
    assert places_to_check(transcript)[0].reason == "Speech without text"
    assert not messages(run(clip_path("japanese")), "no_speech")


def test_without_a_detector_a_foreign_language_gets_a_message_and_no_nonsense(run, monkeypatch):
    monkeypatch.setattr("stillvoice.recognizers.loading.detector", lambda entries: None)
    transcript = run(clip_path("japanese"))
    assert (transcript.text, transcript.language) == ("", None)
    (message,) = messages(transcript, "unwritten_speech")
    assert "another language" in message and "models download small" in message
    assert not messages(transcript, "no_speech")


def test_auto_gives_each_stretch_to_its_model(parakeet, install_model):
    install_model("base")
    speech = in_turns(clip_samples("sample"), clip_samples("japanese"), clip_samples("timed"))
    transcript = transcribe(speech, device="cpu")
    assert transcript.model == "parakeet+base"
    assert word_error_rate(f"{clip_text('sample')} {clip_text('timed')}", written(transcript, "en")) < 0.1
    assert word_error_rate(clip_text("japanese"), written(transcript, "ja")) < 0.4


def test_a_given_language_keeps_its_alphabet(run):
    assert not re.search("[a-z]", run(clip_path("check_a"), language="ru").text)


def test_an_interrupted_job_continues_with_the_same_text(loaded):
    def start(**more):
        return loaded.transcribe(clip_path("numbered"), Options(end=40), resume=True, **more)

    whole, cancel = start().result(), threading.Event()
    with pytest.raises(Cancelled):
        for _ in start(cancel=cancel):
            cancel.set()
    resumed = start().result()
    assert messages(resumed, "resumed")
    assert (resumed.segments, resumed.model) == (whole.segments, "parakeet")
