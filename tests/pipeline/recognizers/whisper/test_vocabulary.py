import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from stillvoice.recognizers.whisper.decoding.style import SIGNS_OF_CONVERSATION, SPOKEN_LINES
from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice_models.store.opening import open_model

PIECES = [" the", " Um", " s", " Yeah", " Niamh", " a", "nd", ",", ".", "-", " ", "'s"]


@pytest.mark.thorough
def test_simple_text_gets_the_tokens_that_the_tokenizer_gives():
    model = open_model("tiny")
    vocabulary = Vocabulary(model.tokenizer_file, model.dimensions.vocabulary)
    tokenizer = Tokenizer.from_file(str(model.tokenizer_file))
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    @given(st.lists(st.sampled_from(PIECES)).map("".join))
    @example(SIGNS_OF_CONVERSATION)
    @example(SPOKEN_LINES["en"])
    def check(text):
        assert vocabulary.encode(text) == list(tokenizer.encode(text, add_special_tokens=False).ids)

    check()
