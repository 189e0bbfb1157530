from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Word
from stillvoice.live.seam import with_dropped, words_after
from stillvoice.words.segments import text_of


def timed(text, start=0.0, probability=1.0):
    return [
        Word(f" {word}", start + place * 0.3, start + (place + 1) * 0.3, probability)
        for place, word in enumerate(text.split())
    ]


@given(
    st.lists(st.sampled_from(["no", "now", "on", "…"]), max_size=9), st.integers(0, 9), st.floats(-0.1, 0.1)
)
def test_a_pass_that_repeats_the_confirmed_words_loses_and_doubles_none(spoken, count, shift):
    words = timed(" ".join(spoken))
    rest = words_after(words[:count], timed(" ".join(spoken), shift))
    assert text_of(words[:count] + rest) == text_of(words) or "…" in spoken
    assert words_after(words[:count], words) == words[count:]


def test_another_spelling_or_a_missing_start_is_cut_by_time():
    known = timed("we go round")
    assert text_of(words_after(known, timed("We go a-round and talk"))) == " and talk"
    assert text_of(words_after(known, timed("and talk", 0.85))) == " and talk"
    assert words_after(known, timed("we go")) == []


def test_a_late_word_is_known_by_its_spelling():
    assert text_of(words_after(timed("we go round"), timed("we go round and talk", 0.25))) == " and talk"


def test_a_confirmed_full_stop_is_followed_by_a_capital():
    assert text_of(words_after(timed("We go."), timed("We go, and talk"))) == " And talk"


def test_a_sure_guess_outlasts_a_pass_that_skips_it():
    guesses = timed("to zero")
    assert text_of(with_dropped(timed("I think", 1.5), guesses)) == " to zero I think"
    assert text_of(with_dropped(timed("two heroes"), guesses)) == " two heroes"
    assert text_of(with_dropped(timed("zero", 0.7), guesses)) == " to zero"
    assert with_dropped([], timed("to zero", probability=0.3)) == []
