from stillvoice.recognizers.whisper.decoding.row import DecoderRow
from stillvoice.recognizers.whisper.decoding.style import SIGNS_OF_CONVERSATION, SPOKEN_LINES
from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice_models.store.opening import open_model


def test_the_signs_are_single_tokens_and_no_line_needs_the_prompt_graph():
    model = open_model("tiny")
    vocabulary = Vocabulary(model.tokenizer_file, model.dimensions.vocabulary)
    assert len(vocabulary.encode(SIGNS_OF_CONVERSATION)) == len(SIGNS_OF_CONVERSATION.split())
    assert (
        max(len(vocabulary.encode(line)) for line in SPOKEN_LINES.values())
        < DecoderRow.longest_stepped_prompt
    )
