"""All the work on one window: its language, its text, and that text as the user wants it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from stillvoice.options import Options
from stillvoice.recognizers.finishing import Text, finished, joined
from stillvoice.recognizers.language import LanguageTracker
from stillvoice.recognizers.recognizer import LanguageSpan, WindowResult
from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps
from stillvoice.recognizers.whisper.decoding.search import MOST_TOKENS, follow_script
from stillvoice.recognizers.whisper.decoding.style import SPOKEN_LINES
from stillvoice.recognizers.whisper.detection import RowDetector, plainly_other_language
from stillvoice.recognizers.whisper.timing import time_words
from stillvoice.recognizers.whisper.transcriber import Transcriber, decoded_segment
from stillvoice.speech.window import Window
from stillvoice.text.languages import language_name
from stillvoice.transcript import Notice
from stillvoice.words.spelling import Spelling, spell
from stillvoice_models.base.phrases import phrase


@dataclass(frozen=True)
class WindowReader:
    options: Options
    #: The tokens of the glossary and the prompt.
    previous: tuple[int, ...]
    notices: tuple[Notice, ...]
    language: str | LanguageTracker

    def read(self, row: DecoderRow, window: Window) -> Steps[WindowResult]:
        detector = RowDetector(row, window)
        if isinstance(self.language, str):
            parts = [(window, LanguageSpan(self.language, window.speech_seconds, 1.0))]
        else:
            parts = self.language.split(detector, window)
        if window.script is not None and len(parts) > 1:
            # A script belongs to the whole window.
            parts = [(window, max((span for _, span in parts), key=lambda span: span.seconds))]
        results = []
        for part, spoken in parts:
            detector.encode(part)
            results.append((yield from self._read_part(row, part, spoken)))
        return joined(window, results).after(self.notices)

    def _read_part(self, row: DecoderRow, part: Window, spoken: LanguageSpan) -> Steps[WindowResult]:
        options, device = self.options, row.network.compiler.profile.name
        prompt = DecoderPrompt(spoken.language, options.translate, self.previous)
        if part.script is not None:
            text = yield from _time_script(row, part, prompt.bare(), part.script)
            return finished(part, text, spoken, options, device)
        notices, line = (yield from self._check_language(row, part)), self._spoken_line(part, prompt)
        transcriber = Transcriber(row, part, prompt, line, verbatim=options.verbatim)
        text = yield from transcriber.transcribe((0.0, part.seconds))
        tidy = bool(line) and not options.verbatim
        return finished(part, text, spoken, options, device, tidy=tidy).after(notices)

    def _spoken_line(self, window: Window, prompt: DecoderPrompt) -> str | None:
        # After the line, the model would hear words in music too.
        if prompt.translate or window.is_unclear:
            return None
        # The user's own prompt sets the style.
        unasked = prompt.language == "en" and not self.options.prompt.strip()
        return SPOKEN_LINES.get(prompt.language) if self.options.verbatim or unasked else None

    def _check_language(self, row: DecoderRow, window: Window) -> Steps[list[Notice]]:
        given = self.options.language
        if given is None or not (heard := (yield from plainly_other_language(row, window, given))):
            return []
        message = phrase(
            "Some speech sounds like {language}, but was written as {written_language}; "
            "choose {language}, or let the language be detected.",
            language=language_name(heard),
            written_language=language_name(given),
        )
        return [Notice("language", message, language=heard)]


def _time_script(
    row: DecoderRow, window: Window, prompt: DecoderPrompt, script: Sequence[str]
) -> Steps[Text]:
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
    encoder = row.network.encoder.graph
    words = time_words(window, spellings, hypothesis.attention, hypothesis.logprobs, encoder)
    return Text([decoded_segment(words, hypothesis)])
