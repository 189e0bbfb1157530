"""Decodes an encoded window again, in other ways, until the text looks right."""

from dataclasses import replace

from stillvoice.decoding.hypothesis import Hypothesis
from stillvoice.decoding.prompt import DecoderPrompt
from stillvoice.decoding.repetition import HIGHEST_COMPRESSION, compression_ratio
from stillvoice.decoding.row import Row, Steps
from stillvoice.decoding.rules import Rules
from stillvoice.decoding.search import search
from stillvoice.decoding.style import PUNCTUATED_LINES, lost_punctuation
from stillvoice.decoding.vocabulary import Vocabulary
from stillvoice.speech.window import Window, overlap

# Whisper's own thresholds.
LOWEST_LOGPROB = -1.0
HIGHEST_NO_SPEECH = 0.6

_UNCLEAR_SHARE = 0.7
_SURE_LOGPROB = -0.6
_STOCK_PHRASE_TOKENS = 16

#: (with timestamps, temperature). Words are timed by attention, and without timestamp tokens the
#: decoder is quicker and drops less. With them it goes another way, which often ends a loop.
_ATTEMPTS = ((False, 0.0), (True, 0.0), *((True, tenths / 10) for tenths in (2, 4, 6, 8, 10)))


def flags(hypothesis: Hypothesis, vocabulary: Vocabulary) -> tuple[str, ...]:
    if hypothesis.looped or compression_ratio(vocabulary.decode(hypothesis.tokens)) > HIGHEST_COMPRESSION:
        return ("repetition",)
    return ("low_confidence",) if hypothesis.avg_logprob < LOWEST_LOGPROB else ()


def is_invented(hypothesis: Hypothesis, window: Window) -> bool:
    """Whisper's own test for silence, and one for the stock phrases that it writes for music."""
    silent = hypothesis.no_speech_prob > HIGHEST_NO_SPEECH
    if silent and hypothesis.avg_logprob < LOWEST_LOGPROB:
        return True
    unclear = overlap(window.unclear, 0, window.seconds) >= _UNCLEAR_SHARE * window.speech_seconds
    unsure = silent or hypothesis.avg_logprob < _SURE_LOGPROB
    return unclear and unsure and len(hypothesis.tokens) <= _STOCK_PHRASE_TOKENS


def best_attempt(row: Row, window: Window, prompt: DecoderPrompt, written_language: str) -> Steps[Hypothesis]:
    vocabulary = row.vocabulary
    failed = []
    for timestamps, temperature in _ATTEMPTS:
        rules = Rules(vocabulary, timestamps=timestamps)
        hypothesis = yield from search(row, prompt, rules, temperature)
        if is_invented(hypothesis, window):
            return hypothesis
        if hypothesis.out_of_room and not flags(hypothesis, vocabulary):
            return hypothesis
        if not flags(hypothesis, vocabulary):
            return (yield from _punctuated(row, prompt, rules, hypothesis, written_language))
        failed.append(hypothesis)
    return max(failed, key=lambda h: ("repetition" not in flags(h, vocabulary), h.avg_logprob))


def _punctuated(
    row: Row, prompt: DecoderPrompt, rules: Rules, first: Hypothesis, language: str
) -> Steps[Hypothesis]:
    vocabulary = row.vocabulary
    text = vocabulary.decode(first.tokens)
    if language not in PUNCTUATED_LINES or not lost_punctuation(text):
        return first
    previous = (*prompt.previous, *vocabulary.encode(PUNCTUATED_LINES[language]))
    if len(previous) >= row.network.decoders.lengths[-1]:
        return first
    second = yield from search(row, replace(prompt, previous=previous), rules)
    again = vocabulary.decode(second.tokens)
    complete = 0.95 < _letters(again) / max(1, _letters(text)) < 1.2
    return second if complete and not flags(second, vocabulary) and not lost_punctuation(again) else first


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
