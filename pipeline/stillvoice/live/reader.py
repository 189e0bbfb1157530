"""One pass: encode the tape in a short context, and write on from the confirmed words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from stillvoice.decoding.attempts import is_invented
from stillvoice.decoding.rules import Rules, log_sum_exp
from stillvoice.decoding.search import Hypothesis, loop_start
from stillvoice.live.language import LanguageGuess
from stillvoice.live.retelling import Retelling
from stillvoice.live.tape import RATE, Tape
from stillvoice.options import Options
from stillvoice.recognizers.static import StaticRecognizer
from stillvoice.transcript import Word
from stillvoice.words.spelling import is_unspaced, spell
from stillvoice.words.timing import attention_clock, time_words
from stillvoice_models.whisper.graphs import EncoderGraph, Graph
from stillvoice_models.whisper.network import Network, Prediction, StepShape

#: In encoder frames: 10 and 15 s. In less than 10 s Whisper loses accuracy fast.
CONTEXTS = (500, 750)
_FRAME_SECONDS = 0.02
#: Whisper ends its text more surely when it hears some silence after the speech.
_PADDING_SECONDS = 0.5
#: Text from before the tape carries names and punctuation over a cut. Much more would cost a longer graph.
_EARLIER_TOKENS = 20
_SHORT_SLOTS, _SHORT_PROMPT = 256, 48
_TOKENS_A_SECOND, _SPARE_TOKENS = 16, 6
#: With this much speech after the confirmed words, the text may not end before it has begun.
_UNWRITTEN_SPEECH = 1.5
#: Attention rests on the first frames, and on the padding, when it has nothing to listen to.
_RESTING_FRAMES = 3
_CLOSING_MARKS = re.compile(r"^[^\w\s「『（《“]+")


def live_graphs(recognizer: StaticRecognizer, options: Options) -> list[Graph]:
    """Every graph that live captions run with these options, without compiling any."""
    return Reader(recognizer, options).graphs()


class Reader:
    def __init__(
        self, recognizer: StaticRecognizer, options: Options, contexts: Sequence[int] = CONTEXTS
    ) -> None:
        self._vocabulary = vocabulary = recognizer.vocabulary
        self._size = size = recognizer.model.dimensions
        self._prompt = recognizer.prompt(options)
        self._rules = Rules(vocabulary, timestamps=False)
        self._networks = [recognizer.network(EncoderGraph(context)) for context in contexts]
        short = len(self._prompt) <= _SHORT_PROMPT
        self._shape = StepShape(slots=_SHORT_SLOTS if short else size.text_positions)
        self.language = LanguageGuess(
            list(vocabulary.languages), options.candidates, recognizer.fixed_language(options)
        )

    def graphs(self) -> list[Graph]:
        graphs: list[Graph] = []
        for network in self._networks:
            graphs += [network.encoder, network.step_graph(self._shape)]
            graphs += map(network.decoders.graph, self._lengths(network))
        return graphs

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

    def read(self, tape: Tape, earlier: Sequence[Word], known: Sequence[Word]) -> list[Word]:
        """The words after `known`, the confirmed ones on the tape. `earlier` came before the tape."""
        needed = (tape.seconds + _PADDING_SECONDS) / _FRAME_SECONDS
        network = next((n for n in self._networks if n.encoder.context >= needed), self._networks[-1])
        cache = network.stepper(self._shape).caches[0]
        network.encode(tape.mel(2 * network.encoder.context), cache)
        if not self.language.settled:
            logits = network.language_logits(cache, self._vocabulary.start, [slice(None)])
            self.language.hear(logits[0], tape.speech_after(tape.start))
            # Text in a language that was guessed wrongly would lead the model on in it.
            earlier = ()
        after = max(tape.start, known[-1].end) if known else tape.start
        written = self._tokens(known, self._size.text_positions // 4)
        prediction, no_speech_prob = self._open(network, self._tokens(earlier, _EARLIER_TOKENS), written)
        hypothesis = self._write(network, prediction, written, tape, after)
        if not known and is_invented(replace(hypothesis, no_speech_prob=no_speech_prob), tape.window()):
            return []
        words = self._timed(hypothesis, tape, after)
        return _without_leftovers(words) if known else words

    def _lengths(self, network: Network) -> Sequence[int]:
        return network.decoders.lengths[self.language.settled :]

    def _tokens(self, words: Sequence[Word], most: int) -> list[int]:
        return self._vocabulary.encode("".join(word.word for word in words))[-most:] if words else []

    def _open(self, network: Network, earlier: list[int], written: list[int]) -> tuple[Prediction, float]:
        """Feed the glossary, the task and the confirmed text. Also returns the no-speech probability."""
        vocabulary, stepper = self._vocabulary, network.stepper(self._shape)
        cache = stepper.caches[0]
        prompt = [*(self._prompt or [vocabulary.previous]), *earlier] if earlier else self._prompt
        task = [vocabulary.start]
        if self._size.multilingual:
            task += [vocabulary.languages[self.language.code], vocabulary.transcribe]
        tokens = [*prompt, *task, vocabulary.no_timestamps, *written]
        # Only a step gives logits, and the start token's are wanted while nothing is confirmed.
        at_once = min(len(tokens) - 1 if written else len(prompt), network.decoders.lengths[-1])
        network.start_text(cache, tokens[:at_once])
        no_speech_prob = 0.0
        for token in tokens[at_once:]:
            prediction = stepper.step({cache: [token]})[cache]
            if token == vocabulary.start and not written:
                logits = prediction.logits[0]
                no_speech_prob = float(np.exp(logits[vocabulary.no_speech] - log_sum_exp(logits)))
        return prediction, no_speech_prob

    def _write(
        self, network: Network, prediction: Prediction, written: list[int], tape: Tape, after: float
    ) -> Hypothesis:
        """Greedy, and without retries: the next pass is the second attempt."""
        vocabulary, stepper = self._vocabulary, network.stepper(self._shape)
        cache = stepper.caches[0]
        most = min(_SPARE_TOKENS + _TOKENS_A_SECOND * (tape.end - after), cache.slots - cache.position)
        may_end = tape.speech_after(after) < _UNWRITTEN_SPEECH
        heard = slice(_RESTING_FRAMES, max(_RESTING_FRAMES + 1, int(tape.seconds / _FRAME_SECONDS)))
        retelling = Retelling([vocabulary.token_bytes(token) for token in written], after)
        hypothesis = Hypothesis()
        while True:
            logits, attention = prediction.logits[0], prediction.alignment[:, 0].copy()
            self._rules.apply(logits, hypothesis.tokens or (written if may_end else ()))
            token = int(logits.argmax())
            hypothesis = hypothesis.extended(token, float(logits[token]) - log_sum_exp(logits), attention)
            if token == vocabulary.end or len(hypothesis.tokens) >= most:
                return hypothesis
            moment = tape.start + (heard.start + int(attention[:, heard].sum(0).argmax())) * _FRAME_SECONDS
            for kept in (retelling.add(vocabulary.token_bytes(token), moment), loop_start(hypothesis.tokens)):
                if kept is not None:
                    return replace(hypothesis.cut(kept), total_logprob=sum(hypothesis.logprobs[:kept]))
            prediction = stepper.step({cache: [token]})[cache]

    def _timed(self, hypothesis: Hypothesis, tape: Tape, after: float) -> list[Word]:
        tokens = [token for token in hypothesis.tokens if token < self._vocabulary.end]
        spellings = spell([self._vocabulary.token_bytes(token) for token in tokens])
        skipped = max(0, round((min(after, tape.end - 0.1) - tape.start) / _FRAME_SECONDS))
        attention = [heads[:, skipped:] for heads in hypothesis.attention[: len(tokens)]]
        window = tape.window(round(skipped * _FRAME_SECONDS * RATE))
        timed = time_words(
            window, spellings, attention, hypothesis.logprobs, attention_clock(self._networks[0])
        )

        def on_clock(time: float) -> float:
            return round(min(tape.end, max(after, window.start + time)), 3)

        return [Word(w.word, on_clock(w.start), on_clock(w.end), round(w.probability, 4)) for w in timed]


def _without_leftovers(words: list[Word]) -> list[Word]:
    """Drop what the model adds to the last confirmed word, since that word can't change any more."""
    if not words:
        return []
    text = _CLOSING_MARKS.sub("", words[0].word)
    new_word = text[:1].isspace() or any(map(is_unspaced, text))
    return [replace(words[0], word=text), *words[1:]] if new_word else words[1:]
