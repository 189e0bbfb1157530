"""A decoder forced to loop, stop early or drop its punctuation, on the real model."""

from dataclasses import replace

import numpy as np
import pytest

from stillvoice import Options
from stillvoice.doubts import places_to_check
from stillvoice.recognizers.whisper.decoding import attempts, search
from stillvoice.recognizers.whisper.decoding.row import DecoderRow
from stillvoice.recognizers.whisper.decoding.rules import Rules
from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice_models.store.opening import open_model
from tests.support.clips import (
    clip_keywords,
    clip_path,
    clip_samples,
    clip_sentences,
    clip_text,
    plain_words,
    word_error_rate,
)
from tests.support.media import between


@pytest.fixture
def sabotage(monkeypatch):
    """Lets `fault(logits, written, vocabulary, attempt)` change the logits. Attempts count from 0."""

    def install(fault):
        apply, attempts = Rules.apply, []

        def faulty(rules, logits, written):
            apply(rules, logits, written)
            if rules not in attempts:
                attempts.append(rules)
            fault(logits, written, rules.vocabulary, attempts.index(rules))

        monkeypatch.setattr(Rules, "apply", faulty)

    return install


def force(logits, token):
    logits[token] = logits.max() + 30


def looping(times):
    def fault(logits, written, vocabulary, attempt):
        if attempt < times and len(written) >= 8:
            phrase = vocabulary.encode(" over and over again")
            force(logits, phrase[len(written) % len(phrase)])

    return fault


def test_a_loop_is_retried(run, sabotage):
    sabotage(looping(times=1))
    transcript = run(clip_path("sample"), language="en")
    assert word_error_rate(clip_text("sample"), transcript.text) == 0
    assert not any(segment.flags for segment in transcript.segments)


@pytest.mark.thorough
def test_a_loop_that_persists_is_flagged_and_later_speech_is_intact(run, sabotage):
    sabotage(looping(times=7))
    transcript = run(between(clip_samples("numbered"), 0, 45), language="en")
    assert transcript.segments[0].flags == ("repetition",)
    assert transcript.text.count("over") <= 2
    assert set(clip_keywords("numbered")[3:8]) <= set(plain_words(transcript.text))
    assert places_to_check(transcript)[0].score > 0.9


@pytest.mark.thorough
def test_sampling_is_seeded(run, sabotage):
    def sampled():
        sabotage(looping(times=4))
        return run(clip_path("sample"), language="en")

    first = sampled()
    assert first.segments[0].temperature == 0.6
    assert sampled() == first


def test_speech_after_an_early_end_gets_a_second_look(run, sabotage):
    sabotage(lambda logits, written, v, attempt: attempt == 0 and len(written) == 10 and force(logits, v.end))
    transcript = run(clip_path("sample"), language="en")
    assert word_error_rate(clip_text("sample"), transcript.text) < 0.1
    assert transcript.notices == ()


def test_a_skipped_sentence_gets_a_second_look(run, monkeypatch):
    run(clip_path("check_a"), language="en")  # An engine's first window is encoded in the background.
    encode, skipped = DecoderRow.encode, clip_sentences("sample")[1]

    def deaf_to_the_middle(row, window):
        monkeypatch.setattr(DecoderRow, "encode", encode)
        muted = window.samples.copy()
        between(muted, skipped["start"], skipped["end"])[:] = 0
        encode(row, replace(window, samples=muted))

    monkeypatch.setattr(DecoderRow, "encode", deaf_to_the_middle)
    assert word_error_rate(clip_text("sample"), run(clip_path("sample"), language="en").text) == 0


def test_a_filled_hole_does_not_part_a_sentence_from_its_first_word(run, sabotage):
    def skip_the_middle(logits, written, vocabulary, attempt):
        text = " This is a short recording to get you started. Nothing is sent to the internet."
        if attempt == 0:
            force(logits, [*vocabulary.encode(text), vocabulary.end][len(written)])

    sabotage(skip_the_middle)
    assert word_error_rate(clip_text("sample"), run(clip_path("sample"), language="en").text) < 0.1


def test_a_few_dropped_words_get_a_second_look(run, sabotage):
    def drop_words(logits, written, vocabulary, attempt):
        if attempt == 0:
            force(logits, [*vocabulary.encode(" This is a short"), vocabulary.end][len(written)])

    sabotage(drop_words)
    sentence = clip_sentences("sample")[0]
    transcript = run(between(clip_samples("sample"), 0, sentence["end"] + 0.2), language="en")
    assert plain_words(transcript.text) == plain_words(sentence["text"])


@pytest.mark.thorough
def test_the_first_words_of_a_short_last_window_are_kept(shared_speech, base_engine):
    recording = shared_speech.parent / "cases" / "talk.flac"
    assert "when i approached your room" in base_engine.transcribe(recording).result().text.lower()


@pytest.mark.thorough
@pytest.mark.parametrize("limit", [20, 26])
def test_a_window_with_more_text_than_fits_is_read_in_halves(run, monkeypatch, limit):
    monkeypatch.setattr(search, "MOST_TOKENS", limit)
    transcript = run(clip_path("sample"), language="en")
    assert word_error_rate(clip_text("sample"), transcript.text) < 0.05


def test_speech_that_stays_without_text_is_reported(run, sabotage):
    def stop(logits, written, vocabulary, attempt):
        if len(written) == (0 if attempt else 10):
            force(logits, vocabulary.end)

    sabotage(stop)
    transcript = run(clip_path("sample"), language="en")
    [notice] = transcript.notices
    assert notice.kind == "missed_speech"
    assert notice.start >= transcript.segments[-1].end
    assert places_to_check(transcript)[0].reason == "Speech without text"


def test_lost_punctuation_is_restored(engine, monkeypatch):
    model = open_model("tiny")
    real_search, apply, vocabulary = (
        attempts.search,
        Rules.apply,
        Vocabulary(model.tokenizer_file, model.dimensions.vocabulary),
    )
    marks = [token for token in range(vocabulary.end) if set(vocabulary.token_bytes(token)) & set(b".,?!;")]

    def unpunctuated(rules, logits, written):
        apply(rules, logits, written)
        logits[marks] = -np.inf

    def search_that_needs_a_prompt(row, prompt, rules, *arguments):
        monkeypatch.setattr(Rules, "apply", apply if prompt.previous else unpunctuated)
        return real_search(row, prompt, rules, *arguments)

    monkeypatch.setattr(attempts, "search", search_that_needs_a_prompt)
    text = engine.transcribe(between(clip_samples("talk"), 0, 20), Options(language="en")).result().text
    assert text.count(",") > 3
    assert "Let's go on" not in text
