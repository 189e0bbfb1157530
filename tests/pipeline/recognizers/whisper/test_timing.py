from itertools import combinations_with_replacement, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Segment, Word
from stillvoice.words.dtw import best_edges
from stillvoice.words.holes import filled
from stillvoice.words.segments import sentences
from stillvoice.words.spelling import spell
from tests.support.clips import clip_path, clip_sentences


@given(st.integers(0, 10_000), st.lists(st.integers(0, 1), min_size=1, max_size=4))
def test_warping_finds_the_best_of_all_partitions(seed, shortest):
    scores = np.random.default_rng(seed).normal(size=(len(shortest), 6))

    def total(edges):
        if any(b - a < least for (a, b), least in zip(pairwise(edges), shortest, strict=True)):
            return -np.inf
        return sum(row[a:b].sum() for row, (a, b) in zip(scores, pairwise(edges), strict=True))

    every = [(0, *inner, 6) for inner in combinations_with_replacement(range(7), len(shortest) - 1)]
    assert total(best_edges(scores, shortest)) == pytest.approx(max(map(total, every)))


@given(st.text('aøß 田中は。,"😀', max_size=20), st.lists(st.integers(0, 70), max_size=30))
def test_words_join_to_the_text_wherever_tokens_cut_it(text, cuts):
    encoded = (text + "a").encode()
    pieces = [encoded[a:b] for a, b in pairwise([0, *sorted(cuts), 99]) if encoded[a:b]]
    assert "".join(word.text for word in spell(pieces)) == text + "a"


def test_punctuation_clings_to_its_word():
    pieces = [b" He", b" said", b",", b' "', b"don", b"'t", b'."']
    assert [(w.text, w.spoken) for w in spell(pieces)] == [
        (" He", [0]),
        (" said,", [1]),
        (' "don\'t."', [4, 5]),
    ]


def test_segments_are_sentences():
    texts = [" Ask", " Dr.", " Ray.", " She", " knows."]
    words = [Word(text, place, place + 0.9) for place, text in enumerate(texts)]
    assert [len(sentence) for sentence in sentences(words)] == [3, 2]


def test_words_keep_out_of_pauses(run):
    words = [word for segment in run(clip_path("timed")).segments for word in segment.words]
    assert all(a.start < a.end <= b.start for a, b in pairwise(words))
    for phrase in clip_sentences("timed"):
        inside = [word for word in words if word.end > phrase["start"] and word.start < phrase["end"]]
        assert len(inside) == len(phrase["text"].split())
        assert inside[0].start == pytest.approx(phrase["start"], abs=0.15)
        assert inside[-1].end == pytest.approx(phrase["end"], abs=0.2)


def test_an_amount_is_a_word_of_its_own():
    assert [word.text for word in spell([b" costs", b" $", b"5"])] == [" costs", " $5"]


def test_words_wrongly_taken_for_strays_are_not_doubled():
    def segment(*words):
        return Segment(words[0].start, words[-1].end, "".join(word.word for word in words), words)

    moved = segment(Word(" I", 2.6, 2.8), Word(" went", 2.8, 3.0), Word(" home.", 3.0, 3.5))
    found = segment(Word(" I", 0.0, 0.3), Word(" went", 0.3, 1.0))
    assert [part.text for part in filled([moved], [found])] == [" I went", " home."]
