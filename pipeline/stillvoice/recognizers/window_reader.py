"""All the work on one window: language, text, word times, and a second look at what was missed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from stillvoice.decoding.attempts import best_attempt, flags, is_invented
from stillvoice.decoding.hypothesis import Hypothesis
from stillvoice.decoding.language import LanguageSpan, LanguageTracker
from stillvoice.decoding.prompt import DecoderPrompt
from stillvoice.decoding.row import Row, Steps
from stillvoice.decoding.search import MOST_TOKENS, follow_script
from stillvoice.decoding.style import in_chinese_script
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import WindowResult
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice, Segment, Word
from stillvoice.words.holes import HOLE_SECONDS, filled, find_holes, missed_speech, without_strays
from stillvoice.words.segments import segment_of, sentences
from stillvoice.words.spelling import Spelling, spell
from stillvoice.words.timing import attention_timing, in_recording, time_words

_SECOND_LOOKS = 4
_SHORTEST_SPLIT = 6.0


class WindowReader:
    def __init__(self, options: Options, previous: tuple[int, ...], language: str | LanguageTracker) -> None:
        self._options = options
        self._previous = previous
        self._language = language

    def read(self, row: Row, window: Window) -> Steps[WindowResult]:
        if isinstance(self._language, str):
            parts = [(window, LanguageSpan(self._language, window.speech_seconds, 1.0))]
        else:
            parts = self._language.split(row, window)
        if window.script is not None and len(parts) > 1:
            # A script belongs to the whole window.
            row.encode(window)
            parts = [(window, max((span for _, span in parts), key=lambda span: span.seconds))]
        segments: list[Segment] = []
        missed: list[Notice] = []
        for part, span in parts:
            if len(parts) > 1:
                row.encode(part)
            if window.script is None:
                found, holes = yield from self._transcribe(row, part, span.language)
                segments += found
                missed += holes
            else:
                segments += yield from self._time_script(row, part, span.language, window.script)
        device = row.network.compiler.profile.name
        return WindowResult(
            window.end, tuple(segments), device, tuple(span for _, span in parts), tuple(missed)
        )

    def _prompt(self, language: str) -> DecoderPrompt:
        return DecoderPrompt(language, self._options.translate, self._previous)

    def _transcribe(
        self, row: Row, window: Window, language: str
    ) -> Steps[tuple[list[Segment], list[Notice]]]:
        """The segments of the window that `row` holds, and the speech that is still without text."""
        segments, holes = yield from self._decode(row, window, language)
        missed = []
        for _ in range(_SECOND_LOOKS):
            if not holes:
                break
            hole = holes.pop(0)
            if hole.seconds > window.seconds - HOLE_SECONDS:
                missed.append(hole)
                continue
            row.encode(hole)
            found, remaining = yield from self._decode(row, hole, language)
            if found := [segment for segment in found if not segment.flags]:
                segments = filled(segments, found)
                holes += remaining
            else:
                missed.append(hole)
        return segments, [missed_speech(hole) for hole in sorted((*missed, *holes), key=lambda h: h.start)]

    def _decode(self, row: Row, window: Window, language: str) -> Steps[tuple[list[Segment], list[Window]]]:
        written_language = "en" if self._options.translate else language
        hypothesis = yield from best_attempt(row, window, self._prompt(language), written_language)
        # Half a minute of Hindi or Thai can take more tokens than Whisper writes at once.
        if hypothesis.out_of_room and window.seconds > _SHORTEST_SPLIT:
            return (yield from self._decode_halves(row, window, language))
        words = [] if is_invented(hypothesis, window) else _timed(row, window, hypothesis)
        if written_language == "zh":
            words = in_chinese_script(words, self._options.chinese_script)
        doubts = flags(hypothesis, row.vocabulary)
        segments = [
            _segment(sentence, hypothesis, language, doubts)
            for sentence in sentences(in_recording(window, words))
        ]
        # A translation's words don't follow the speech closely enough to show holes within it.
        covered = [replace(words[0], end=words[-1].end)] if words and self._options.translate else words
        return segments, [window.part(*span) for span in find_holes(window, covered)]

    def _decode_halves(
        self, row: Row, window: Window, language: str
    ) -> Steps[tuple[list[Segment], list[Window]]]:
        segments, holes = [], []
        for half in window.halves():
            row.encode(half)
            found, missing = yield from self._decode(row, half, language)
            segments += found
            holes += missing
        return segments, holes

    def _time_script(
        self, row: Row, window: Window, language: str, script: Sequence[str]
    ) -> Steps[list[Segment]]:
        """One segment with exactly the script's words, or none if they are too many for a window."""
        pieces = [row.vocabulary.encode(word) for word in script]
        bounds = [0, *accumulate(map(len, pieces))]
        if not 0 < bounds[-1] <= MOST_TOKENS:
            return []
        tokens = [token for piece in pieces for token in piece]
        hypothesis = yield from follow_script(row, self._prompt(language), tokens)
        spellings = []
        for word, (start, stop) in zip(script, pairwise(bounds), strict=True):
            parts = spell([row.vocabulary.token_bytes(token) for token in tokens[start:stop]])
            spellings.append(
                Spelling(word, [start + place for part in parts for place in part.spoken] or [start])
            )
        words = time_words(
            window, spellings, hypothesis.attention, hypothesis.logprobs, attention_timing(row.network)
        )
        return [_segment(in_recording(window, words), hypothesis, language, ())]


def _timed(row: Row, window: Window, hypothesis: Hypothesis) -> list[Word]:
    places = [place for place, token in enumerate(hypothesis.tokens) if token < row.vocabulary.end]
    spellings = spell([row.vocabulary.token_bytes(hypothesis.tokens[place]) for place in places])
    attention = [hypothesis.attention[place] for place in places]
    logprobs = [hypothesis.logprobs[place] for place in places]
    return without_strays(
        window, time_words(window, spellings, attention, logprobs, attention_timing(row.network))
    )


def _segment(
    words: Sequence[Word], hypothesis: Hypothesis, language: str, doubts: tuple[str, ...]
) -> Segment:
    return segment_of(
        words,
        language=language,
        flags=doubts,
        avg_logprob=round(hypothesis.avg_logprob, 4),
        no_speech_prob=round(hypothesis.no_speech_prob, 4),
        temperature=hypothesis.temperature,
    )
