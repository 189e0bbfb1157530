"""The scores behind every published figure."""

import json
from pathlib import Path

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.corpus import Recording
from stillvoice.transcript import Segment, Transcript, Word

scoring = pytest.importorskip("benchmarks.scoring", reason="needs the benchmark extra")
sentences = st.lists(st.sampled_from(["red", "green", "blue", "sky"]), min_size=1, max_size=130).map(" ".join)


def recording(text, language="en", alignment=None):
    return Recording("clip", Path("clip"), 1.0, language, text, "test", alignment)


def transcript(*words):
    return Transcript((Segment(0, 1, "".join(word.word for word in words), words),))


@settings(max_examples=40)
@given(sentences, sentences)
def test_the_error_rate_is_jiwers(reference, text):
    assert scoring.text_errors(recording(reference), text).rate == pytest.approx(jiwer.wer(reference, text))


@pytest.mark.parametrize(
    ("language", "reference", "text"),
    [
        ("en", "MISTER LEE SAW TWENTY ONE COLOURS", "Mr. Lee saw 21 colors."),
        ("zh", "这个 问题", "這個問題。"),
        ("ar", "كتب الولد", "كَتَبَ الوَلَدُ."),
    ],
)
def test_spelling_conventions_are_not_errors(language, reference, text):
    assert scoring.text_errors(recording(reference, language), text).rate == 0


def test_the_interval_is_paired():
    noisy = [0, 9, 3, 20, 1, 14]
    worse, better = scoring.Tally.of([n + 1 for n in noisy], 50), scoring.Tally.of(noisy, 50)
    assert scoring.paired_interval(worse, better) == pytest.approx((0.02, 0.02))


def test_only_matched_words_are_timed(tmp_path):
    alignment = tmp_path / "words.json"
    alignment.write_text(json.dumps([{"word": w, "start": i, "end": i + 1} for i, w in enumerate("abc")]))
    clip = recording("a b c", alignment=alignment)
    written = transcript(Word(" A,", 0.1, 1.3), Word(" x", 5, 6), Word(" c.", 2, 3))
    assert scoring.edge_errors(clip, written).rate == pytest.approx(0.1)
    assert scoring.close_edges(clip, written).rate == 0.75


def test_wrong_words_are_found_past_a_merged_number():
    words = [Word(f" {word}", i, i + 1) for i, word in enumerate(["twenty", "one", "read", "boats"])]
    assert scoring.wrong_words(recording("21 red boats sail"), transcript(*words)) == [words[2]]


@settings(max_examples=40)
@given(sentences, sentences)
def test_the_kinds_of_error_add_up(reference, text):
    kinds = [scoring.text_errors(recording(reference), text, kind).amount for kind in scoring.ERROR_KINDS]
    assert sum(kinds) == scoring.text_errors(recording(reference), text).amount
    assert kinds[0] - kinds[2] == len(reference.split()) - len(text.split())


def test_fillers_count_only_for_verbatim_text():
    said = recording("Um, the sky, uh, is blue.")
    assert scoring.text_errors(said, "The sky is blue.").amount == 0
    assert scoring.verbatim_errors(said, "The sky is blue.").amount == 2
    assert scoring.verbatim_errors(said, "Uh, the sky, um, is blue.").amount == 0
