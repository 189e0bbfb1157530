"""Whisper's rules, on scripted logits."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.recognizers.whisper.decoding.repetition import compression_ratio, loop_start
from stillvoice.recognizers.whisper.decoding.rules import Rules
from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice_models.store.opening import open_model

WORD = 1000


@pytest.fixture(scope="module")
def vocabulary(home_with_tiny):
    model = open_model("tiny")
    return Vocabulary(model.tokenizer_file, model.dimensions.vocabulary)


def allowed(vocabulary, written, *, timestamps=True, favourite=WORD):
    logits = np.zeros(vocabulary.size, np.float32)
    logits[favourite] = 20
    Rules(vocabulary, timestamps=timestamps).apply(logits, written)
    return set(np.flatnonzero(logits > -np.inf).tolist())


def times(vocabulary, first, last=1500):
    return set(range(vocabulary.first_timestamp + first, vocabulary.first_timestamp + last + 1))


def test_a_text_starts_with_a_timestamp_in_the_first_second(vocabulary):
    assert allowed(vocabulary, []) == times(vocabulary, 0, 50)


def test_an_opening_timestamp_is_followed_by_text(vocabulary):
    tokens = allowed(vocabulary, [vocabulary.first_timestamp])
    assert WORD in tokens
    assert max(tokens) == vocabulary.end


def test_a_segment_ends_after_it_started(vocabulary):
    tokens = allowed(vocabulary, [vocabulary.first_timestamp + 10, WORD])
    assert tokens & times(vocabulary, 0) == times(vocabulary, 11)


def test_a_closing_timestamp_is_followed_by_another_or_the_end(vocabulary):
    written = [vocabulary.first_timestamp, WORD, vocabulary.first_timestamp + 70]
    assert allowed(vocabulary, written, favourite=vocabulary.end) == {vocabulary.end} | times(vocabulary, 70)


def test_timestamps_win_when_together_they_outweigh_the_best_word(vocabulary):
    written = [vocabulary.first_timestamp, WORD]
    assert allowed(vocabulary, written, favourite=vocabulary.start) == times(vocabulary, 1)


def test_without_timestamps_only_speech_and_the_end_remain(vocabulary):
    assert not {vocabulary.blank, vocabulary.end} & allowed(vocabulary, [], timestamps=False)
    later = allowed(vocabulary, [WORD], timestamps=False)
    assert max(later) == vocabulary.end
    assert not later & {*vocabulary.encode("["), *vocabulary.encode(" ♪")}


@settings(max_examples=60)
@given(st.text() | st.sampled_from(["<|endoftext|>", " <|en|> <|0.00|>"]))
def test_typed_text_stays_text(vocabulary, text):
    tokens = vocabulary.encode(text)
    assert all(token < vocabulary.end for token in tokens)
    assert vocabulary.decode(tokens) == text.replace("<|", "< |")


@given(st.integers(0, 20), st.integers(1, 20))
def test_a_loop_is_cut_back_to_one_telling(lead, period):
    tokens = [*range(100, 100 + lead), *[*range(period)] * max(4, 24 // period + 1)]
    assert loop_start(tokens) == lead + period


def test_a_phrase_said_three_times_is_no_loop():
    assert loop_start([*range(10)] * 3) is None
    assert loop_start([7, 8] * 6) is None


def test_repetition_is_judged_alike_in_every_script():
    prose = "The committee met on Tuesday to discuss the budget, and agreed to put off the vote until spring."
    in_devanagari = "".join(chr(0x900 + ord(letter) % 64) if letter.isalpha() else letter for letter in prose)
    assert compression_ratio(in_devanagari) == pytest.approx(compression_ratio(prose), abs=0.2)
    assert compression_ratio(in_devanagari * 5) > 2.4
