"""What the decoder is told before it writes."""

from dataclasses import dataclass, replace

import numpy as np

from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps
from stillvoice.recognizers.whisper.decoding.rules import log_sum_exp
from stillvoice_models.whisper.stepper import Prediction


@dataclass(frozen=True)
class DecoderPrompt:
    language: str
    translate: bool = False
    #: The text that came before, which the model follows in style and subject.
    previous: tuple[int, ...] = ()
    #: The start of the text itself, where that is known.
    prefix: tuple[int, ...] = ()

    def bare(self) -> "DecoderPrompt":
        return DecoderPrompt(self.language, self.translate)

    def followed_by(self, row: DecoderRow, line: str) -> "DecoderPrompt":
        """With a line of ours after the previous text, if there is room for it."""
        previous = (*self.previous, *row.vocabulary.encode(line))
        return replace(self, previous=previous) if len(previous) < row.network.decoders.lengths[-1] else self


def feed_prompt(
    row: DecoderRow, prompt: DecoderPrompt, *, timestamps: bool
) -> Steps[tuple[Prediction, float]]:
    """Returns the prediction of the first token, and without a prefix the no-speech probability."""
    vocabulary = row.vocabulary
    previous = [vocabulary.previous, *prompt.previous] if prompt.previous else []
    tokens = [*previous, vocabulary.start]
    if row.network.model.dimensions.multilingual:
        task = vocabulary.translate if prompt.translate else vocabulary.transcribe
        tokens += [vocabulary.languages[prompt.language], task]
    tokens += [*[vocabulary.no_timestamps] * (not timestamps), *prompt.prefix]
    # Only a step gives logits, and the start token's tell whether there is speech.
    at_once = min(len(tokens) - 1 if prompt.prefix else len(previous), row.network.decoders.lengths[-1])
    at_once = at_once if at_once > row.longest_stepped_prompt else 0
    row.network.start_text(row.cache, tokens[:at_once])
    no_speech_prob = 0.0
    for token in tokens[at_once:]:
        prediction = yield [token]
        if token == vocabulary.start and not prompt.prefix:
            logits = prediction.logits[0]
            no_speech_prob = float(np.exp(logits[vocabulary.no_speech] - log_sum_exp(logits)))
    return prediction, no_speech_prob
