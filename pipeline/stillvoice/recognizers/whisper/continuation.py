"""A pass over speech that is still going on: Whisper writes on from the confirmed words."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stillvoice.recognizers.finishing import in_chinese_script, in_recording
from stillvoice.recognizers.recognizer import LanguageSpan, SoFar, WindowResult
from stillvoice.recognizers.whisper.decoding.attempts import is_invented
from stillvoice.recognizers.whisper.decoding.hypothesis import Hypothesis
from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt
from stillvoice.recognizers.whisper.decoding.repetition import loop_start
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps
from stillvoice.recognizers.whisper.decoding.rules import Rules
from stillvoice.recognizers.whisper.decoding.search import StopRule, search
from stillvoice.recognizers.whisper.detection import RowDetector
from stillvoice.recognizers.whisper.restarts import RestartFinder
from stillvoice.recognizers.whisper.timing import time_words
from stillvoice.recognizers.whisper.window_reader import WindowReader
from stillvoice.speech.window import Window, overlap
from stillvoice.text.scripts import is_unspaced
from stillvoice.transcript import Word
from stillvoice.words.segments import segment_of, text_of
from stillvoice.words.spelling import spell
from stillvoice_models.whisper.network import Network
from stillvoice_models.whisper.stepper import StepShape

#: Earlier text carries names and punctuation over a cut. Much more would cost a longer graph.
_EARLIER_TOKENS = 20
_TOKENS_A_SECOND = 16
_SPARE_TOKENS = 6
#: With this much speech after the confirmed words, the text may not end before it has begun.
_UNWRITTEN_SPEECH = 1.5
#: Where there is no speech, attention goes to the first frames and to the padding.
_RESTING_FRAMES = 3
_CLOSING_MARKS = re.compile(r"^[^\w\s「『（《“]+")


def warm_up(network: Network, shape: StepShape, start: int, *, detecting: bool) -> None:
    """Compile and run each graph that a pass may need, so that no caption waits for one."""
    stepper = network.stepper(shape)
    cache, frames = stepper.caches[0], 2 * network.encoder.graph.context
    network.encoder.encode(np.zeros((network.model.dimensions.mel_bins, frames), np.float32), cache)
    if detecting:
        network.language_logits(cache, start, [slice(None)])
    for length in network.decoders.lengths[1:]:
        network.start_text(cache, [start] * length)
    stepper.step({cache: [start]})


def write_on(reader: WindowReader, so_far: SoFar, row: DecoderRow, window: Window) -> Steps[WindowResult]:
    """`row` holds the window. There are no retries: the next pass is the second attempt."""
    profile, room = row.network.compiler.profile, row.network.model.dimensions.text_positions
    # An accelerator steps through the confirmed words, since a graph for them would take minutes to compile.
    row = replace(row, longest_stepped_prompt=0 if profile.compiles_quickly else room)
    spoken = _language(reader, row, window)
    so_far = so_far.in_language(spoken.language)
    known = [word for word in so_far.known if 2 * window.start <= word.start + word.end <= 2 * window.end]
    after = min(window.seconds, max(0.0, known[-1].end - window.start)) if known else 0.0
    prompt = DecoderPrompt(
        spoken.language,
        previous=reader.previous + _tokens(row, so_far.earlier, _EARLIER_TOKENS),
        prefix=_tokens(row, known, room // 4),
    )
    may_end = bool(known) and overlap(window.speech, after, window.seconds) < _UNWRITTEN_SPEECH
    rules = Rules(row.vocabulary, timestamps=False, may_be_empty=may_end)
    hypothesis = yield from search(row, prompt, rules, stop=_stop_rule(row, prompt.prefix, window, after))
    words = [] if not known and is_invented(hypothesis, window) else _timed(row, hypothesis, window, after)
    if spoken.language == "zh":
        words = in_chinese_script([*known, *words], reader.options.chinese_script)[len(known) :]
    words = [*known, *_without_leftovers(words)] if known else words
    segments = (segment_of(words, language=spoken.language),) if words else ()
    return WindowResult(window.end, segments, profile.name, (spoken,), reader.notices)


def _language(reader: WindowReader, row: DecoderRow, window: Window) -> LanguageSpan:
    if isinstance(reader.language, str):
        return LanguageSpan(reader.language, window.speech_seconds, 1.0)
    detector = RowDetector(row, window)
    detector.most_spans = 1  # so that the window is not split
    ((_, spoken),) = reader.language.split(detector, window)
    return spoken


def _tokens(row: DecoderRow, words: Sequence[Word], most: int) -> tuple[int, ...]:
    return tuple(row.vocabulary.encode(text_of(words))[-most:]) if words else ()


def _stop_rule(row: DecoderRow, prefix: Sequence[int], window: Window, after: float) -> StopRule:
    token_bytes, frame_seconds = row.vocabulary.token_bytes, row.network.encoder.graph.frame_seconds
    most = _SPARE_TOKENS + _TOKENS_A_SECOND * (window.seconds - after)
    heard = slice(_RESTING_FRAMES, max(_RESTING_FRAMES + 1, int(window.seconds / frame_seconds)))
    restarts = RestartFinder([token_bytes(token) for token in prefix], after)

    def stop(hypothesis: Hypothesis) -> Hypothesis | None:
        if len(hypothesis.tokens) >= most:
            return hypothesis
        frame = heard.start + int(hypothesis.attention[-1][heard].argmax())
        kept = restarts.add(token_bytes(hypothesis.tokens[-1]), frame * frame_seconds)
        kept = loop_start(hypothesis.tokens) if kept is None else kept
        return None if kept is None else hypothesis.cut(kept)

    return stop


def _timed(row: DecoderRow, hypothesis: Hypothesis, window: Window, after: float) -> list[Word]:
    encoder = row.network.encoder.graph
    tokens = [token for token in hypothesis.tokens if token < row.vocabulary.end]
    spellings = spell([row.vocabulary.token_bytes(token) for token in tokens])
    skipped = max(0, round(min(after, window.seconds - 0.1) / encoder.frame_seconds))
    attention = [weights[skipped:] for weights in hypothesis.attention[: len(tokens)]]
    rest = window.part(skipped * encoder.frame_seconds, window.seconds)
    return in_recording(rest, time_words(rest, spellings, attention, hypothesis.logprobs, encoder))


def _without_leftovers(words: list[Word]) -> list[Word]:
    """Drop what the model adds to the last confirmed word, since that word can't change any more."""
    if not words:
        return []
    text = _CLOSING_MARKS.sub("", words[0].word)
    new_word = text[:1].isspace() or any(map(is_unspaced, text))
    return [replace(words[0], word=text), *words[1:]] if new_word else words[1:]
