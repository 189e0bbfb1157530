"""The passes with no threads: as on a machine that always keeps up, or one that never does."""

import statistics
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Options, Word
from stillvoice.live.caption_reader import CaptionReader
from stillvoice.live.captioner import confirmable
from stillvoice.recognizers.whisper.decoding.plan import PASS_CONTEXTS
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice.recognizers.whisper.restarts import RestartFinder
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.profiles import cpu_profile
from tests.support.captioning import Only, Run
from tests.support.clips import (
    clip_keywords,
    clip_samples,
    clip_sentences,
    clip_text,
    plain_words,
    word_error_rate,
)
from tests.support.compiling import NotingCompiler
from tests.support.media import silence


def opening_of(clip, count):
    sentences = clip_sentences(clip)[:count]
    samples = clip_samples(clip)[: round(sentences[-1]["end"] * 16000)]
    return samples, " ".join(sentence["text"] for sentence in sentences)


@pytest.mark.thorough
@pytest.mark.parametrize(("behind", "count"), [(False, 6), (True, 12)])
def test_nonstop_speech_loses_and_doubles_nothing_at_the_cuts(recognizer, behind, count):
    samples, text = opening_of("nonstop", count)
    run = Run(recognizer, samples, behind=behind, language="en")
    keywords = clip_keywords("nonstop")[:count]
    assert [word for word in plain_words(run.text) if word in keywords] == keywords
    assert word_error_rate(text, run.text) < 0.08
    assert all(word.word.startswith(" ") for word in run.words)
    assert all(a.start <= a.end <= b.start + 0.021 for a, b in pairwise(run.words))
    if not behind:
        assert statistics.median(run.delays) < 2.2
        assert sum(map(bool, run.guesses)) > 0.9 * len(run.guesses)


@pytest.mark.thorough
def test_times_stay_true_after_a_long_silence(recognizer):
    first, second = clip_samples("check_a"), clip_samples("check_b")
    run = Run(recognizer, np.concatenate([first, silence(40), second, silence(3)]), language="en")
    please = next(word for word in run.words if word.word == " Please")
    assert please.start == pytest.approx(
        len(first) / 16000 + 40 + clip_sentences("check_b")[0]["start"], abs=0.2
    )
    assert len(run.delays) == len(run.words), "a pause confirms the last words"
    assert len(run.guesses) < 16


def test_silence_and_noise_cost_no_pass(recognizer):
    noise = np.random.default_rng(0).normal(0, 0.02, 20 * 16000).astype(np.float32)
    run = Run(recognizer, np.concatenate([silence(20), noise]))
    assert (run.guesses, run.words) == ([], [])


def test_faint_speech_is_heard(recognizer):
    run = Run(recognizer, clip_samples("check_b") / 200, language="en")
    assert word_error_rate(clip_text("check_b"), run.text) < 0.15


@pytest.mark.thorough
def test_the_language_settles_and_obeys_candidates(recognizer):
    samples = clip_samples("german")[: 12 * 16000]
    run = Run(recognizer, samples)
    assert (run.reader.language, run.reader.settled) == ("de", True)
    assert "Berlin" in run.text
    assert Run(recognizer, samples, behind=True, candidates="nl,sv").reader.language in ("nl", "sv")


@pytest.mark.thorough
def test_the_glossary_applies(recognizer):
    names = clip_keywords("names")

    def found(**options):
        text = Run(recognizer, clip_samples("names"), language="en", **options).text
        return sum(name.lower() in text.lower() for name in names)

    assert found(glossary=names) > found()


@pytest.mark.thorough
def test_the_longest_glossary_leaves_room_for_confirmed_words(recognizer):
    samples, text = opening_of("nonstop", 5)
    prompt = " ".join(["It was a fine day, and we went out."] * 20)
    assert 214 < len(recognizer.previous_tokens(Options(prompt=prompt))[0]) <= 223
    assert (
        word_error_rate(text, Run(recognizer, samples, behind=True, language="en", prompt=prompt).text) < 0.2
    )


@pytest.mark.thorough
def test_everything_is_compiled_before_the_first_pass(recognizer):
    fresh = WhisperRecognizer(recognizer.model, NotingCompiler(cpu_profile()))
    CaptionReader(Only(fresh), Options(), Monitor()).warm_up()
    compiled = list(fresh.compiler.history)
    Run(fresh, opening_of("nonstop", 5)[0], behind=True)
    assert fresh.compiler.history == compiled
    assert {graph.frames for graph in compiled} == set(PASS_CONTEXTS)
    given = WhisperRecognizer(recognizer.model, NotingCompiler(cpu_profile()))
    CaptionReader(Only(given), Options(language="en"), Monitor()).warm_up()
    assert set(given.compiler.history) == {graph for graph in compiled if "detect" not in graph.name}


def timed(text):
    return [Word(f" {word}", place * 0.1, (place + 1) * 0.1) for place, word in enumerate(text.split())]


def test_agreement_ignores_case_and_marks_and_stops_at_a_change():
    assert confirmable(timed("So, we went to sea now"), timed("so we went two see"), 2.1) == 3
    assert confirmable(timed("so we went"), timed("so we went"), 0.6) == 0
    assert confirmable(timed("so we went"), [], 9.0) == 3


@given(*[st.text("ab ", max_size=20)] * 2, st.floats(0, 6), st.floats(0, 3))
def test_waiting_never_confirms_less_nor_a_word_just_spoken(text, before, now, later):
    words = timed(text)
    counts = [confirmable(words, timed(before), time) for time in (now, now + later)]
    assert counts[0] <= counts[1] <= sum(word.end < now + later - 1 for word in words)


def kept(text, moments, confirmed=""):
    retelling = RestartFinder(confirmed.encode().split(), 2.0)
    verdicts = map(retelling.add, text.encode().split(), moments)
    return next((verdict for verdict in verdicts if verdict is not None), None)


def test_the_same_audio_told_twice_is_cut_but_a_speaker_may_repeat():
    assert kept("We shall win . we shall win", [0, 0.4, 0.8, 1, 0, 0.4, 0.8]) == 4
    assert kept("We shall win . we shall win", [0, 0.4, 0.8, 1, 1.4, 1.8, 2.2]) is None
    assert kept("today . We shall win", [2, 2.4, 0, 0.4, 0.8], confirmed="We shall win") == 2
    assert kept("We shall win", [2, 2.4, 2.8], confirmed="We shall win") is None


def test_speech_after_a_text_that_ended_too_soon_is_read_again(recognizer, monkeypatch):
    read, calls = CaptionReader.read_on, []

    def stop_early_once(*arguments):
        calls.append(words := read(*arguments))
        return words[:5] if len(calls) == 1 else words

    monkeypatch.setattr(CaptionReader, "read_on", stop_early_once)
    samples, text = opening_of("nonstop", 3)
    assert word_error_rate(text, Run(recognizer, samples, behind=True, language="en").text) < 0.1
