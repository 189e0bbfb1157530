import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Word
from stillvoice.decoding.hesitations import SIGNS_OF_CONVERSATION, SPOKEN_LINES, without_hesitations
from stillvoice.decoding.row import Row
from stillvoice.decoding.vocabulary import Vocabulary
from stillvoice.words.segments import letters, text_of
from stillvoice_models.store.opening import open_model


def words_of(texts):
    return [Word(f" {text}", place, place + 1) for place, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Um, so we we have, uh, the s- the plan.", "So we we have the the plan."),
        ("Well, um, it is late, um. Uh, yes.", "Well, it is late. Yes."),
        ("Uh-huh. Mm-hmm. Hmm. Uh-oh.", "Uh-huh. Mm-hmm. Hmm. Uh-oh."),
        ("The pre- and post-war years at the ER.", "The pre- and post-war years at the ER."),
        ("Um.", ""),
    ],
)
def test_hesitations_go_and_replies_stay(said, written):
    assert text_of(without_hesitations(words_of(said.split()))).strip() == written


@given(st.lists(st.sampled_from(["Um,", "uh", "um.", "th-", "so", "Yes.", "well,", "umbrella"])))
def test_every_other_word_keeps_its_letters_and_times(texts):
    words = words_of(texts)
    wanted = [word for word in words if letters(word.word) not in ("um", "uh", "th")]
    kept = without_hesitations(words)
    assert [(letters(w.word), w.start, w.end) for w in kept] == [
        (letters(w.word), w.start, w.end) for w in wanted
    ]


def test_the_signs_are_single_tokens_and_no_line_needs_the_prompt_graph():
    model = open_model("tiny")
    vocabulary = Vocabulary(model.tokenizer_file, model.dimensions.vocabulary)
    assert len(vocabulary.encode(SIGNS_OF_CONVERSATION)) == len(SIGNS_OF_CONVERSATION.split())
    assert max(len(vocabulary.encode(line)) for line in SPOKEN_LINES.values()) < Row.longest_stepped_prompt
