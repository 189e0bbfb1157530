"""All the work on one window: its language, its text, and that text as the user wants it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from stillvoice.decoding.hesitations import SPOKEN_LINES
from stillvoice.decoding.language import LanguageSpan, LanguageTracker, plainly_other_language
from stillvoice.decoding.prompt import DecoderPrompt
from stillvoice.decoding.row import Row, Steps
from stillvoice.decoding.search import MOST_TOKENS, follow_script
from stillvoice.decoding.style import in_chinese_script
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import WindowResult
from stillvoice.recognizers.transcriber import Text, Transcriber, decoded_segment
from stillvoice.speech.window import Window, overlap
from stillvoice.text.languages import LANGUAGES
from stillvoice.transcript import Notice, Segment
from stillvoice.words.hesitations import without_hesitations
from stillvoice.words.holes import missed_speech
from stillvoice.words.segments import sentences, with_words
from stillvoice.words.spelling import Spelling, spell
from stillvoice.words.timing import attention_timing, in_recording, time_words


class WindowReader:
    def __init__(
        self,
        options: Options,
        previous: tuple[int, ...],
        notices: tuple[Notice, ...],
        language: str | LanguageTracker,
    ) -> None:
        self._options = options
        self._previous = previous
        self._notices = notices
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
        notices = list(self._notices)
        for part, span in parts:
            if len(parts) > 1:
                row.encode(part)
            prompt = DecoderPrompt(span.language, self._options.translate, self._previous)
            if window.script is None:
                notices += yield from self._check_language(row, part)
                line, verbatim = self._spoken_line(part, prompt), self._options.verbatim
                text = yield from Transcriber(row, part, prompt, line, verbatim=verbatim).transcribe(
                    (0.0, part.seconds)
                )
            else:
                text = yield from _time_script(row, part, prompt.bare(), window.script)
            segments += [each for found in text.segments for each in self._finished(part, found, prompt)]
            notices += [missed_speech(part.part(*hole)) for hole in text.holes if overlap(part.speech, *hole)]
        device = row.network.compiler.profile.name
        return WindowResult(
            window.end, tuple(segments), device, tuple(span for _, span in parts), tuple(notices)
        )

    def _spoken_line(self, window: Window, prompt: DecoderPrompt) -> str | None:
        # After the line, the model would hear words in music too.
        if prompt.translate or window.is_unclear:
            return None
        # The user's own prompt sets the style.
        unasked = prompt.language == "en" and not self._options.prompt.strip()
        return SPOKEN_LINES.get(prompt.language) if self._options.verbatim or unasked else None

    def _check_language(self, row: Row, window: Window) -> Steps[list[Notice]]:
        given = self._options.language
        if given is None or not (heard := (yield from plainly_other_language(row, window, given))):
            return []
        message = (
            f"Some speech sounds like {LANGUAGES[heard]}, but was written as {LANGUAGES[given]}; "
            f"choose {LANGUAGES[heard]}, or let the language be detected."
        )
        return [Notice("language", message)]

    def _finished(self, window: Window, found: Segment, prompt: DecoderPrompt) -> Iterator[Segment]:
        """As sentences, at their times in the recording."""
        words, language = in_recording(window, found.words), "en" if prompt.translate else prompt.language
        if window.script is not None:
            yield with_words(found, words)
            return
        if language == "zh":
            words = in_chinese_script(words, self._options.chinese_script)
        if self._spoken_line(window, prompt) and not self._options.verbatim:
            words = without_hesitations(words)
        yield from (
            with_words(replace(found, language=language), sentence) for sentence in sentences(words, language)
        )


def _time_script(row: Row, window: Window, prompt: DecoderPrompt, script: Sequence[str]) -> Steps[Text]:
    """One segment with exactly the script's words, or none if they are too many for a window."""
    pieces = [row.vocabulary.encode(word) for word in script]
    bounds = [0, *accumulate(map(len, pieces))]
    if not 0 < bounds[-1] <= MOST_TOKENS:
        return Text()
    tokens = [token for piece in pieces for token in piece]
    hypothesis = yield from follow_script(row, prompt, tokens)
    spellings = []
    for word, (start, stop) in zip(script, pairwise(bounds), strict=True):
        parts = spell([row.vocabulary.token_bytes(token) for token in tokens[start:stop]])
        spellings.append(
            Spelling(word, [start + place for part in parts for place in part.spoken] or [start])
        )
    timing = attention_timing(row.network)
    words = time_words(window, spellings, hypothesis.attention, hypothesis.logprobs, timing)
    return Text([decoded_segment(words, hypothesis)])
