import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Word
from stillvoice.recognizers.whisper.repeats import without_echoes

KNIFE = "He had the knife this evening."


def told(*sentences):
    """Each is its text, and the seconds for each of its words."""
    words, now = [], 0.0
    for text, pace in sentences:
        for word in text.split():
            words.append(Word(f" {word}", now, now := now + pace))
    return words


@pytest.mark.parametrize(("paces", "kept"), [((0.3, 0.02), 0), ((0.02, 0.3), 1), ((0.02, 0.3, 0.02), 1)])
def test_only_the_telling_that_took_time_stays(paces, kept):
    words = told(*((KNIFE, pace) for pace in paces), ("Then he left.", 0.3))
    assert without_echoes(words) == [*words[6 * kept : 6 * kept + 6], *words[-3:]]


def test_an_echo_may_be_a_clause_that_begins_otherwise():
    words = told(
        ("We knew that he had the knife this evening,", 0.3), ("and he had the knife this evening.", 0.02)
    )
    assert without_echoes(words) == words[:9]


@pytest.mark.parametrize(
    "sentences",
    [
        [(KNIFE, 0.3), (KNIFE, 0.1)],
        [(KNIFE, 0.3), ("She came home at ten.", 0.02)],
        [("Go on.", 0.3), ("Go on.", 0.02)],
    ],
    ids=["said twice", "other words", "two words"],
)
def test_what_may_have_been_said_stays(sentences):
    assert without_echoes(told(*sentences)) == told(*sentences)


@given(st.lists(st.tuples(st.sampled_from([KNIFE, "Go on.", "No."]), st.sampled_from([0.02, 0.3]))))
def test_words_that_took_time_stay_in_their_order(sentences):
    kept = without_echoes(words := told(*sentences))
    assert kept == [word for word in words if word in kept]
    assert all(word in kept for word in words if word.end - word.start > 0.1)
