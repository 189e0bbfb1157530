import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Word
from stillvoice.words.hesitations import without_hesitations
from stillvoice.words.segments import letters, text_of


def words_of(texts):
    return [Word(f" {text}", place, place + 1) for place, text in enumerate(texts)]


def tidied(said):
    return text_of(without_hesitations(words_of(said.split()))).strip()


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Um, so we we have, uh, the pl- the plan.", "So we we have the the plan."),
        ("Well, um, it is late, um. Uh, yes.", "Well, it is late. Yes."),
        ("It was, er, rather uh good.", "It was rather good."),
        ("Th- that is all.", "That is all."),
        ("Um.", ""),
    ],
)
def test_hesitations_go(said, written):
    assert tidied(said) == written


@pytest.mark.parametrize(
    "said",
    [
        "My grade was a B-, which was fine.",
        "I got a B- because of it.",
        "My blood group is O-.",
        "No-- nobody came.",
        "No- nothing.",
        "It was quite- well, never mind.",
        "The pre- and prewar years at the ER.",
        "Uh-huh. Mm-hmm. Hmm. Uh-oh.",
        "Uh huh.",
        "Uh, huh.",
        "Uh oh, it fell.",
        "Uh uh, never.",
        "Uh?",
        "It is 5 um thick.",
        "We met Mr. Um in Umm Qasr.",
        "Never say um on the radio.",
        "To er is human.",
    ],
)
def test_what_may_mean_something_stays(said):
    assert tidied(said) == said


@given(st.lists(st.sampled_from(["Um,", "uh", "um.", "th-", "that", "B-", "Yes.", "well,", "umbrella", "5"])))
def test_every_other_word_keeps_its_letters_and_times(texts):
    def others(words):
        return [(letters(w.word), w.start, w.end) for w in words if letters(w.word) not in ("um", "uh", "th")]

    assert others(without_hesitations(words_of(texts))) == others(words_of(texts))
