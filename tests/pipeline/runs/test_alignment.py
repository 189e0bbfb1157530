from itertools import pairwise

import numpy as np
import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import OptionError, Segment, Transcript, Word
from stillvoice.exports import render
from stillvoice.runs.alignment import estimate_times, split_lines
from tests.support.clips import clip_path, clip_samples, clip_sentences, clip_text
from tests.support.media import between


@pytest.mark.thorough
def test_each_line_is_timed_and_keeps_its_own_words(engine):
    sentences = clip_sentences("numbered")
    lines = [sentence["text"].replace("elephant", "ELEFANT & <co>") for sentence in sentences]
    transcript = engine.align(clip_path("numbered"), "\n\n".join(lines))
    assert [segment.text.strip() for segment in transcript.segments] == lines
    for segment, sentence in zip(transcript.segments, sentences, strict=True):
        assert (segment.start, segment.end) == pytest.approx((sentence["start"], sentence["end"]), abs=0.35)
    words = [word for segment in transcript.segments for word in segment.words]
    assert all(a.end <= b.start for a, b in pairwise(words))
    assert transcript.notices == ()


def test_a_text_without_spaces(engine):
    [segment] = engine.align(clip_path("japanese"), clip_text("japanese")).segments
    assert segment.text == clip_text("japanese")
    assert len({word.start for word in segment.words}) > 30


def test_another_recordings_text_is_noticed(engine):
    transcript = engine.align(clip_path("sample"), clip_text("talk") * 2)
    assert "Little of the text was heard" in transcript.notices[0].message


def test_an_empty_text_is_refused(engine):
    with pytest.raises(OptionError, match="empty"):
        engine.align(clip_path("sample"), " \n")


@given(st.text("ab 田は、.\n", min_size=1).filter(str.strip))
def test_splitting_loses_no_character(text):
    lines = ["".join(words).strip() for words in split_lines(text)]
    assert lines == [" ".join(line.split()) for line in text.splitlines() if line.strip()]


WORDS = st.lists(st.sampled_from([" alpha", " beta", " gamma", " a"]), min_size=1)


@given(WORDS, WORDS)
def test_estimates_are_in_order_and_within_the_speech(script, heard):
    words, *_ = estimate_times(
        script, [Word(text, place + 1.0, place + 1.8) for place, text in enumerate(heard)]
    )
    edges = [1.0, *(edge for word in words for edge in (word.start, word.end)), len(heard) + 0.8]
    assert edges == sorted(edges)


def estimated(script, heard, pause=0.0):
    """Each heard word takes a second."""
    words = [Word(f" {text}", n * (1 + pause), n * (1 + pause) + 1) for n, text in enumerate(heard.split())]
    return estimate_times(split_lines(script)[0], words)


def test_misheard_words_take_the_times_of_those_in_their_place():
    found = estimated("we saw Niamh by the ice cream van today", "We saw Neve by the icecream van today.")
    assert all(found.exact) and found.matched.count(False) == 3
    assert [(word.start, word.end) for word in found.words[2::3]] == [(2, 3), (5, 5.4), (7, 8)]


def test_a_swallowed_word_shares_its_neighbours_time_but_not_a_pause():
    script, heard = "we saw a cat there", "we saw cat there"
    found = estimated(script, heard)
    assert all(found.exact) and (found.words[2].start, found.words[2].end) == (1.8, 2.2)
    assert estimated(script, heard, pause=2).exact == [True, True, False, True, True]


def test_misheard_words_around_a_pause_are_left_for_the_decoder():
    found = estimated("we saw Niamh over there", "we saw knee of over there", pause=2)
    assert found.exact == [True, True, False, True, True]


def test_an_unheard_phrase_is_left_for_the_decoder():
    found = estimated("we saw two very old cats over there", "we saw dogs over there")
    assert found.exact == [True] * 2 + [False] * 4 + [True] * 2


@pytest.mark.thorough
def test_an_unspoken_label_stays_by_its_line_after_an_unscripted_intro(engine):
    audio = np.concatenate([between(clip_samples("numbered"), 0, 35), clip_samples("sample")])
    [segment] = engine.align(audio, f"ANNA: {clip_text('sample')}").segments
    assert segment.words[2].start == pytest.approx(35.5, abs=0.4)
    assert segment.start > 25


@pytest.mark.thorough
def test_a_transcripts_speakers_are_kept_and_not_timed(engine):
    sentences = clip_sentences("sample")
    given = [Segment(0, 0, f" {line['text']}", speaker=f"Voice {n}") for n, line in enumerate(sentences)]
    timed = engine.align(clip_path("sample"), Transcript((Segment(0, 0, " "), *given)))
    assert [(s.speaker, s.text) for s in timed.segments] == [(s.speaker, s.text) for s in given]
    assert timed.segments[-1].start == pytest.approx(sentences[-1]["start"], abs=0.35)


def test_far_more_words_than_the_recording_can_hold_are_refused(engine):
    with pytest.raises(OptionError, match="40,000 words can't be spoken in 0:07"):
        engine.align(between(clip_samples("numbered"), 0, 7), "word " * 40_000)


@pytest.mark.thorough
def test_text_that_is_only_too_dense_gets_cues_within_the_recording(engine):
    timed = engine.align(between(clip_samples("numbered"), 0, 7), "Some word.\n" * 180)
    cues = pysubs2.SSAFile.from_string(render(timed, "srt").decode())
    assert max(cue.end for cue in cues) <= 7000 and sum(cue.text.count("word") for cue in cues) == 180
