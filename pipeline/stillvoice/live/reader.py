"""One pass: encode the tape in a short context, and write on from the confirmed words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from stillvoice.decoding.attempts import HIGHEST_NO_SPEECH, LOWEST_LOGPROB
from stillvoice.decoding.rules import Rules, log_sum_exp
from stillvoice.decoding.search import Hypothesis, loop_start
from stillvoice.decoding.style import PUNCTUATED_LINES
from stillvoice.live.language import LanguageGuess
from stillvoice.live.tape import RATE, Tape
from stillvoice.options import Options
from stillvoice.static import StaticRecognizer
from stillvoice.timing.spelling import is_unspaced, spell
from stillvoice.timing.words import time_words
from stillvoice.transcript import Word
from stillvoice_models.graphs import EncoderGraph, Graph
from stillvoice_models.network import Network, Prediction, StepShape

#: In encoder frames: 10, 15 and 20 s. In less than 10 s Whisper starts to repeat itself.
CONTEXTS = (500, 750, 1000)
FRAME_SECONDS = 0.02
#: Whisper ends its text more surely when it hears some silence after the speech.
PADDING_SECONDS = 0.5
_SHORT_SLOTS, _SHORT_PROMPT = 256, 48
_TOKENS_A_SECOND, _SPARE_TOKENS = 16, 6
#: With this much speech after the confirmed words, the text may not end before it has begun.
_UNWRITTEN_SPEECH = 1.5
_CLOSING_MARKS = re.compile(r"^[^\w\s「『（《“]+")
HISTORY = 0
STYLE = 0


class Reader:
    def __init__(
        self, recognizer: StaticRecognizer, options: Options, contexts: Sequence[int] = CONTEXTS
    ) -> None:
        self._vocabulary = vocabulary = recognizer.vocabulary
        self._size = size = recognizer.model.dimensions
        self._prompt = recognizer.prompt(options)
        self._rules = Rules(vocabulary, timestamps=False)
        self._networks = [recognizer.network(EncoderGraph(context)) for context in contexts]
        self._shape = StepShape(
            slots=_SHORT_SLOTS if len(self._prompt) <= _SHORT_PROMPT else size.text_positions
        )
        self.language = LanguageGuess(
            list(vocabulary.languages), options.candidates, recognizer.fixed_language(options)
        )

    def graphs(self) -> list[Graph]:
        """Every graph that a pass may run."""
        return [
            graph
            for network in self._networks
            for graph in (
                network.encoder,
                network.step_graph(self._shape),
                *map(network.decoders.graph, self._lengths(network)),
            )
        ]

    def warm_up(self, report: Callable[[], None]) -> None:
        """Compile and run each graph, so that no caption waits for one."""
        for network in self._networks:
            report()
            stepper = network.stepper(self._shape)
            cache, start = stepper.caches[0], self._vocabulary.start
            network.encode(np.zeros((self._size.mel_bins, 2 * network.encoder.context), np.float32), cache)
            for length in self._lengths(network):
                if length == 1:
                    network.language_logits(cache, start, [slice(None)])
                else:
                    network.start_text(cache, [start] * length)
            stepper.step({cache: [start]})

    def read(self, tape: Tape, known: Sequence[Word], earlier: Sequence[Word] = ()) -> list[Word]:
        """The words on the tape after `known`, the confirmed words that it starts with."""
        needed = (tape.seconds + PADDING_SECONDS) / FRAME_SECONDS
        network = next((n for n in self._networks if n.encoder.context >= needed), self._networks[-1])
        cache = network.stepper(self._shape).caches[0]
        network.encode(tape.mel(2 * network.encoder.context), cache)
        if not self.language.settled:
            logits = network.language_logits(cache, self._vocabulary.start, [slice(None)])
            self.language.hear(logits[0], tape.speech_after(tape.start))
        after = max(tape.start, known[-1].end) if known else tape.start
        skipped = max(0, int((min(after, tape.end - 0.1) - tape.start) / FRAME_SECONDS))
        most = _SPARE_TOKENS + round(_TOKENS_A_SECOND * (tape.end - after))
        hypothesis = self._write(network, known, earlier, most, tape.speech_after(after) >= _UNWRITTEN_SPEECH)
        if (
            not known
            and hypothesis.no_speech_prob > HIGHEST_NO_SPEECH
            and hypothesis.avg_logprob < LOWEST_LOGPROB
        ):
            return []
        words = self._timed(hypothesis, tape, skipped)
        return _without_leftovers(words) if known else words

    def _lengths(self, network: Network) -> Sequence[int]:
        return network.decoders.lengths[self.language.settled :]

    def _write(
        self, network: Network, known: Sequence[Word], earlier, most: int, must_write: bool
    ) -> Hypothesis:
        vocabulary, stepper = self._vocabulary, network.stepper(self._shape)
        cache = stepper.caches[0]
        written = vocabulary.encode("".join(word.word for word in known))[-self._size.text_positions // 4 :]
        prediction, no_speech_prob = self._open(network, written, earlier)
        hypothesis = Hypothesis()
        while True:
            logits = prediction.logits[0]
            self._rules.apply(logits, hypothesis.tokens or (() if must_write else written))
            token = int(logits.argmax())
            logprob = float(logits[token]) - log_sum_exp(logits)
            hypothesis = hypothesis.extended(token, logprob, prediction.alignment[:, 0].copy())
            if (repeated := loop_start(hypothesis.tokens)) is not None:
                hypothesis = hypothesis.cut(repeated)
                break
            if token == vocabulary.end or len(hypothesis.tokens) >= most or cache.position >= cache.slots:
                break
            prediction = stepper.step({cache: [token]})[cache]
        return replace(hypothesis, no_speech_prob=no_speech_prob)

    def _open(self, network: Network, written: Sequence[int], earlier) -> tuple[Prediction, float]:
        """Feed the glossary, the task and the confirmed text. Also returns the no-speech probability."""
        vocabulary, stepper = self._vocabulary, network.stepper(self._shape)
        cache = stepper.caches[0]
        task = (
            [vocabulary.languages[self.language.code], vocabulary.transcribe]
            if self._size.multilingual
            else []
        )
        prompt = self._prompt
        if HISTORY and earlier:
            prompt = (
                *(prompt or [vocabulary.previous]),
                *vocabulary.encode("".join(w.word for w in earlier))[-HISTORY:],
            )
        if STYLE and self.language.code in PUNCTUATED_LINES:
            prompt = (
                *(prompt or [vocabulary.previous]),
                *vocabulary.encode(PUNCTUATED_LINES[self.language.code]),
            )
        tokens = [*prompt, vocabulary.start, *task, vocabulary.no_timestamps, *written]
        # Only a step gives logits, and the start token's are wanted when nothing is confirmed yet.
        at_once = min(len(tokens) - 1 if written else len(prompt), network.decoders.lengths[-1])
        network.start_text(cache, tokens[:at_once])
        no_speech_prob = 0.0
        for token in tokens[at_once:]:
            prediction = stepper.step({cache: [token]})[cache]
            if token == vocabulary.start:
                logits = prediction.logits[0]
                no_speech_prob = float(np.exp(logits[vocabulary.no_speech] - log_sum_exp(logits)))
        return prediction, no_speech_prob

    def _timed(self, hypothesis: Hypothesis, tape: Tape, skipped: int) -> list[Word]:
        """`skipped` encoder frames hold the confirmed words."""
        tokens = [token for token in hypothesis.tokens if token < self._vocabulary.end]
        spellings = spell([self._vocabulary.token_bytes(token) for token in tokens])
        attention = [heads[:, skipped:] for heads in (*hypothesis.attention, hypothesis.attention[-1])]
        window = tape.window(round(skipped * FRAME_SECONDS * RATE))
        words = time_words(
            window, spellings, attention[: len(tokens) + 1], hypothesis.logprobs, FRAME_SECONDS
        )
        return [
            Word(
                w.word,
                round(window.start + w.start, 3),
                round(window.start + w.end, 3),
                round(w.probability, 4),
            )
            for w in words
        ]


def _without_leftovers(words: list[Word]) -> list[Word]:
    """Drop what the model adds to the last confirmed word, since that word can't change any more."""
    if not words:
        return []
    text = _CLOSING_MARKS.sub("", words[0].word)
    new_word = text[0].isspace() or any(map(is_unspaced, text))
    return [replace(words[0], word=text), *words[1:]] if new_word else words[1:]


def live_graphs(recognizer: StaticRecognizer, options: Options) -> list[Graph]:
    """Every graph that live captions run with these options, without compiling any."""
    return Reader(recognizer, options).graphs()
