"""Which model writes the captions."""

from itertools import count

import numpy as np
import pytest

from stillvoice.live.pace import Pace
from stillvoice.recognizers.loading import Recognizers
from stillvoice.text.scripts import is_cjk
from tests.support.captioning import Run
from tests.support.clips import (
    clip_keywords,
    clip_samples,
    clip_sentences,
    clip_text,
    plain_words,
    word_error_rate,
)
from tests.support.media import silence


def recognizers(model="auto"):
    return Recognizers(model, "cpu", "static", download=False)


def slow_clock():
    return count(step=4.0).__next__


@pytest.mark.thorough
def test_parakeet_loses_and_doubles_nothing_at_the_cuts(parakeet):
    sentences = clip_sentences("nonstop")[:4]
    run = Run(recognizers(), clip_samples("nonstop")[: round(sentences[-1]["end"] * 16000)])
    keywords = clip_keywords("nonstop")[:4]
    assert [word for word in plain_words(run.text) if word in keywords] == keywords
    assert word_error_rate(" ".join(sentence["text"] for sentence in sentences), run.text) < 0.05
    assert (run.reader.model, run.reader.language, run.reader.notices) == ("parakeet", "en", [])
    assert max(run.delays) < 2.6


@pytest.mark.slow
def test_a_language_that_parakeet_lacks_goes_to_whisper(parakeet, install_model):
    install_model("base")
    samples = np.concatenate([clip_samples("sample"), silence(2), clip_samples("japanese")])
    run = Run(recognizers(), samples, behind=True)
    assert (run.reader.model, run.reader.language) == ("parakeet+base", "ja")
    assert run.text.startswith(" This is a short recording")
    assert sum("ぁ" <= letter <= "ん" for letter in run.text) > 5


@pytest.mark.slow
def test_words_in_the_language_before_do_not_make_whisper_translate(parakeet, install_model):
    install_model("base")
    english = clip_samples("check_a")
    samples = np.concatenate([english, silence(2), clip_samples("mandarin")[: 12 * 16000]])
    run = Run(recognizers(), samples, behind=True)
    later = "".join(word.word for word in run.words if word.start > len(english) / 16000 + 1)
    assert sum(map(is_cjk, later)) > 0.8 * sum(map(str.isalpha, later)) > 15


@pytest.mark.thorough
def test_a_slow_computer_turns_to_a_lighter_model_and_loses_nothing(install_model, shared_graphs):
    install_model("base")
    run = Run(recognizers(), clip_samples("sample")[: 7 * 16000], clock=slow_clock(), language="en")
    assert run.reader.model == "base+tiny"
    (notice,) = run.reader.notices
    assert notice.kind == "lighter_model" and "can't keep up with base" in notice.message
    assert word_error_rate(clip_text("sample").partition(" Nothing")[0], run.text) < 0.15


@pytest.mark.thorough
def test_a_model_that_was_chosen_by_name_stays(install_model, shared_graphs):
    samples = clip_samples("sample")[: 4 * 16000]
    run = Run(recognizers(install_model("base")), samples, clock=slow_clock(), language="en")
    assert len(run.guesses) > 3
    assert (run.reader.model, run.reader.notices) == ("base", [])


def test_a_stall_or_a_backlog_is_not_taken_for_a_slow_computer():
    pace = Pace()
    assert not any(pace.is_too_slow(seconds, 0.6) for seconds in [60, 5, 0.3, 0.3] * 10)
    assert not any(pace.is_too_slow(2, 8) for _ in range(20))
    assert any(pace.is_too_slow(2, 2) for _ in range(10))
