"""One pass: encode the recent audio in a short context, and write on from the confirmed words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from stillvoice.live.language import LanguageGuess
from stillvoice.live.recent_audio import RATE, RecentAudio
from stillvoice.live.whisper.restarts import RestartFinder
from stillvoice.options import Options
from stillvoice.recognizers.whisper.decoding.attempts import is_invented
from stillvoice.recognizers.whisper.decoding.hypothesis import Hypothesis
from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt
from stillvoice.recognizers.whisper.decoding.repetition import loop_start
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, run_alone
from stillvoice.recognizers.whisper.decoding.rules import Rules
from stillvoice.recognizers.whisper.decoding.search import StopRule, search
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice.recognizers.whisper.timing import time_words
from stillvoice.text.scripts import is_unspaced
from stillvoice.transcript import Word
from stillvoice.words.segments import text_of
from stillvoice.words.spelling import spell
from stillvoice_models.base.progress import Monitor
from stillvoice_models.whisper.graphs.encoder import EncoderGraph, Shortcuts
from stillvoice_models.whisper.stepper import StepShape

#: In encoder frames: 10 and 15 s. In less than 10 s Whisper loses accuracy fast.
CONTEXTS = (500, 750)
_FRAME_SECONDS = 0.02
#: Whisper ends its text more surely when it hears some silence after the speech.
_PADDING_SECONDS = 0.5
#: Earlier text carries names and punctuation over a cut. Much more would cost a longer graph.
_EARLIER_TOKENS = 20
_SHORT_SLOTS = 256
_SHORT_PROMPT = 48
_TOKENS_A_SECOND = 16
_SPARE_TOKENS = 6
#: With this much speech after the confirmed words, the text may not end before it has begun.
_UNWRITTEN_SPEECH = 1.5
#: Where there is no speech, attention goes to the first frames and to the padding.
_RESTING_FRAMES = 3
_CLOSING_MARKS = re.compile(r"^[^\w\s「『（《“]+")


class Reader:
    def __init__(self, recognizer: WhisperRecognizer, options: Options) -> None:
        self._vocabulary = vocabulary = recognizer.vocabulary
        self._size = size = recognizer.model.dimensions
        self._previous, self.notices = recognizer.previous_tokens(options)
        self._networks = [
            recognizer.network(EncoderGraph(recognizer.model, context, Shortcuts(int8=True)))
            for context in CONTEXTS
        ]
        short = len(self._previous) < _SHORT_PROMPT
        self._shape = StepShape(slots=_SHORT_SLOTS if short else size.text_positions)
        self.language = LanguageGuess(
            list(vocabulary.languages), options.candidates, recognizer.fixed_language(options)
        )

    def warm_up(self, report: Callable[[], None]) -> None:
        """Compile and run each graph, so that no caption waits for one."""
        for network in self._networks:
            report()
            stepper = network.stepper(self._shape)
            cache, start = stepper.caches[0], self._vocabulary.start
            silence = np.zeros((self._size.mel_bins, 2 * network.encoder.graph.context), np.float32)
            network.encoder.encode(silence, cache)
            if not self.language.settled:
                network.language_logits(cache, start, [slice(None)])
            for length in network.decoders.lengths[1:]:
                network.start_text(cache, [start] * length)
            stepper.step({cache: [start]})

    def read(self, audio: RecentAudio, earlier: Sequence[Word], known: Sequence[Word]) -> list[Word]:
        """The words after `known`, the confirmed ones in `audio`. `earlier` came before it."""
        needed = (audio.seconds + _PADDING_SECONDS) / _FRAME_SECONDS
        network = next((n for n in self._networks if n.encoder.graph.context >= needed), self._networks[-1])
        stepper, vocabulary = network.stepper(self._shape), self._vocabulary
        row = DecoderRow(network, stepper.caches[0], vocabulary, Monitor(), longest_stepped_prompt=0)
        network.encoder.encode(audio.mel(2 * network.encoder.graph.context), row.cache)
        if not self.language.settled:
            logits = network.language_logits(row.cache, vocabulary.start, [slice(None)])
            self.language.hear(logits[0], audio.speech_after(audio.start))
            # Text in a language that was guessed wrongly would lead the model on in it.
            earlier = ()
        after = max(audio.start, known[-1].end) if known else audio.start
        prompt = DecoderPrompt(
            self.language.code,
            previous=self._previous + self._tokens(earlier, _EARLIER_TOKENS),
            prefix=self._tokens(known, self._size.text_positions // 4),
        )
        may_end = bool(known) and audio.speech_after(after) < _UNWRITTEN_SPEECH
        rules = Rules(vocabulary, timestamps=False, may_be_empty=may_end)
        # Without retries: the next pass is the second attempt.
        steps = search(row, prompt, rules, stop=self._stop_rule(prompt.prefix, audio, after))
        hypothesis = run_alone(stepper, row, steps)
        if not known and is_invented(hypothesis, audio.window()):
            return []
        words = self._timed(hypothesis, audio, after)
        return _without_leftovers(words) if known else words

    def _tokens(self, words: Sequence[Word], most: int) -> tuple[int, ...]:
        return tuple(self._vocabulary.encode(text_of(words))[-most:]) if words else ()

    def _stop_rule(self, prefix: Sequence[int], audio: RecentAudio, after: float) -> StopRule:
        token_bytes = self._vocabulary.token_bytes
        most = _SPARE_TOKENS + _TOKENS_A_SECOND * (audio.end - after)
        heard = slice(_RESTING_FRAMES, max(_RESTING_FRAMES + 1, int(audio.seconds / _FRAME_SECONDS)))
        restarts = RestartFinder([token_bytes(token) for token in prefix], after)

        def stop(hypothesis: Hypothesis) -> Hypothesis | None:
            if len(hypothesis.tokens) >= most:
                return hypothesis
            frame = heard.start + int(hypothesis.attention[-1][heard].argmax())
            kept = restarts.add(token_bytes(hypothesis.tokens[-1]), audio.start + frame * _FRAME_SECONDS)
            kept = loop_start(hypothesis.tokens) if kept is None else kept
            return None if kept is None else hypothesis.cut(kept)

        return stop

    def _timed(self, hypothesis: Hypothesis, audio: RecentAudio, after: float) -> list[Word]:
        tokens = [token for token in hypothesis.tokens if token < self._vocabulary.end]
        spellings = spell([self._vocabulary.token_bytes(token) for token in tokens])
        skipped = max(0, round((min(after, audio.end - 0.1) - audio.start) / _FRAME_SECONDS))
        attention = [weights[skipped:] for weights in hypothesis.attention[: len(tokens)]]
        window = audio.window(round(skipped * _FRAME_SECONDS * RATE))
        timed = time_words(window, spellings, attention, hypothesis.logprobs, self._networks[0].encoder.graph)

        def in_recording(time: float) -> float:
            return round(min(audio.end, max(after, window.start + time)), 3)

        return [
            Word(w.word, in_recording(w.start), in_recording(w.end), round(w.probability, 4)) for w in timed
        ]


def _without_leftovers(words: list[Word]) -> list[Word]:
    """Drop what the model adds to the last confirmed word, since that word can't change any more."""
    if not words:
        return []
    text = _CLOSING_MARKS.sub("", words[0].word)
    new_word = text[:1].isspace() or any(map(is_unspaced, text))
    return [replace(words[0], word=text), *words[1:]] if new_word else words[1:]
