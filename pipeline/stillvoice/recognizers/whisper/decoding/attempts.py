"""Decodes an encoded window again, in other ways, until the text looks right."""

import math
from collections.abc import Sequence

from stillvoice.recognizers.whisper.decoding.hypothesis import Hypothesis
from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt
from stillvoice.recognizers.whisper.decoding.repetition import HIGHEST_COMPRESSION, compression_ratio
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps
from stillvoice.recognizers.whisper.decoding.rules import Rules
from stillvoice.recognizers.whisper.decoding.search import search
from stillvoice.recognizers.whisper.decoding.style import PUNCTUATED_LINES, lost_punctuation
from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice.speech.window import Window

# Whisper's own thresholds.
LOWEST_LOGPROB = -1.0
HIGHEST_NO_SPEECH = 0.6

_SURE_LOGPROB = -0.6
_STOCK_PHRASE_TOKENS = 16
#: Turbo's no-speech probability is under this even in silence. So its first token's probability is used.
_UNUSED_NO_SPEECH = 1e-7
_SURE_FIRST_LOGPROB = math.log(0.4)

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
    unsure = silent or hypothesis.avg_logprob < _SURE_LOGPROB
    if hypothesis.no_speech_prob < _UNUSED_NO_SPEECH and hypothesis.logprobs:
        unsure = unsure or hypothesis.logprobs[0] < _SURE_FIRST_LOGPROB
    return window.is_unclear and unsure and len(hypothesis.tokens) <= _STOCK_PHRASE_TOKENS


def best_attempt(
    row: DecoderRow, window: Window, prompt: DecoderPrompt, alarms: Sequence[int] = ()
) -> Steps[Hypothesis]:
    vocabulary = row.vocabulary
    failed = []
    # What fails with a prompt is tried without, by the caller.
    for timestamps, temperature in _ATTEMPTS if prompt == prompt.bare() else _ATTEMPTS[:1]:
        rules = Rules(vocabulary, timestamps=timestamps, alarms=alarms)
        hypothesis = yield from search(row, prompt, rules, temperature)
        if is_invented(hypothesis, window):
            return hypothesis
        if hypothesis.out_of_room and not flags(hypothesis, vocabulary):
            return hypothesis
        if not flags(hypothesis, vocabulary):
            return (yield from _punctuated(row, prompt, rules, hypothesis))
        failed.append(hypothesis)
    return max(failed, key=lambda h: ("repetition" not in flags(h, vocabulary), h.avg_logprob))


def _punctuated(row: DecoderRow, prompt: DecoderPrompt, rules: Rules, first: Hypothesis) -> Steps[Hypothesis]:
    vocabulary = row.vocabulary
    text, language = vocabulary.decode(first.tokens), "en" if prompt.translate else prompt.language
    if language not in PUNCTUATED_LINES or not lost_punctuation(text):
        return first
    if (punctuated := prompt.followed_by(row, PUNCTUATED_LINES[language])) == prompt:
        return first
    second = yield from search(row, punctuated, rules)
    again = vocabulary.decode(second.tokens)
    complete = 0.95 < _letters(again) / max(1, _letters(text)) < 1.2
    return second if complete and not flags(second, vocabulary) and not lost_punctuation(again) else first


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
