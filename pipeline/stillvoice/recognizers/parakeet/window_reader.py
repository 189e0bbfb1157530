"""All the work on one window: words for all of its speech, and none for noise."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from math import log
from statistics import fmean
from typing import TypeVar

from stillvoice.recognizers.finishing import Text, fill_holes, finished
from stillvoice.recognizers.parakeet.english import as_written
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice.recognizers.parakeet.vocabulary import is_in_script
from stillvoice.recognizers.recognizer import JobSpec, LanguageSpan, WindowResult
from stillvoice.speech.window import Span, Window, overlap
from stillvoice.text.languages import language_name
from stillvoice.text.written_language import language_chances
from stillvoice.transcript import Notice, Segment, Word
from stillvoice.words.holes import HOLE_SECONDS, find_holes
from stillvoice.words.segments import confidence, segment_of, text_of
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase
from stillvoice_models.runtime.inference import Check

Result = TypeVar("Result")
#: Yields each stretch that it needs encoded, and is sent its `encoder_hidden_states`.
Steps = Generator[Window, Floats, Result]


#: Speech this long without words is heard again alone. It is often another person's short reply.
_SHORT_HOLE_SECONDS = 1.0
#: A mean word probability. In a language that the model lacks, it is near 0.2.
_UNSURE = 0.5
_SURE_IN_NOISE = 0.9
#: What the model invents in noise is less sure than that, and no longer than this.
_MOST_INVENTED_WORDS = 4
#: The model now and then garbles a whole window in capitals, and is right if it starts half a frame later.
_NUDGE_SECONDS = 0.04
#: A detected language must be this likely for other alphabets to be hidden.
_SURE_OF_LANGUAGE = 0.9


class WindowReader:
    def __init__(self, reader: Reader, job: JobSpec, device: str, check: Check) -> None:
        self._reader = reader
        self._options = job.options
        self._is_pass = job.so_far is not None
        self._device = device
        self._check = check
        languages = job.options.possible_languages or reader.network.model.abilities.languages
        self._languages = languages
        self._spoken = LanguageSpan(languages[0], 0, 1.0) if len(languages) == 1 else job.last_language

    @property
    def _is_english(self) -> bool:
        return self._spoken is not None and self._spoken.language == "en"

    @property
    def _alphabet(self) -> str | None:
        """The language whose script the text must keep to."""
        return (
            self._spoken.language if self._spoken and self._spoken.probability >= _SURE_OF_LANGUAGE else None
        )

    def read(self, window: Window) -> Steps[WindowResult]:
        text = yield from self._hear(window, (0.0, window.seconds))
        if str(text).isupper() and confidence(text.words) < _SURE_IN_NOISE:
            again = yield from self._hear(window, (_NUDGE_SECONDS, window.seconds))
            text = max(text, again, key=lambda heard: confidence(heard.words))
        if not self._is_pass:
            text = yield from fill_holes(text, partial(self._hear_hole, window))
        missed = [hole for hole in text.holes if overlap(window.speech, *hole) >= HOLE_SECONDS]
        spoken = self._spoken and self._spoken._replace(seconds=window.speech_seconds)
        tidy = self._is_english and not self._options.verbatim
        result = finished(window, Text(text.segments, missed), spoken, self._options, self._device, tidy=tidy)
        result = replace(result, segments=tuple(map(_rated, result.segments)))
        if (given := self._options.language) and text.words and confidence(text.words) < _UNSURE:
            message = phrase(
                "Some speech is hard to make out as {language}; "
                "if it is in another language, choose that, or let the language be detected.",
                language=language_name(given),
            )
            return result.after([Notice("language", message)])
        return result

    def _hear(self, window: Window, span: Span) -> Steps[Text]:
        part = window.part(*span)
        encoded = yield part

        def search(alphabet: str | None) -> list[Word]:
            return self._reader.words(part, encoded, alphabet, self._options.glossary, self._check)

        words = search(self._alphabet)
        if words and self._spoken is None:
            chances = language_chances(text_of(words), self._languages)
            language = max(chances, key=chances.__getitem__)
            self._spoken = LanguageSpan(language, 0, chances[language])
            if not is_in_script(text_of(words), self._alphabet):
                words = search(language)
        if part.is_unclear and len(words) <= _MOST_INVENTED_WORDS and confidence(words) < _SURE_IN_NOISE:
            words = []
        if self._is_english:
            words = as_written(words)
        holes = find_holes(part, words, _SHORT_HOLE_SECONDS)
        return Text([segment_of(words)] if words else [], holes).shifted(span[0])

    def _hear_hole(self, window: Window, hole: Span, known: Text) -> Steps[Text]:
        start, end = window.speech_within(*hole)
        if known.segments or end - start < 2 * HOLE_SECONDS:
            again = yield from self._hear(window, (start, end))
        else:
            # The whole window had no words, so hearing all of it again would change little.
            cut = start + window.part(start, end).middle_pause()
            again = yield from self._hear(window, (start, cut))
            again += yield from self._hear(window, (cut, end))
        return again if again.words and confidence(again.words) >= _UNSURE else Text()


def _rated(segment: Segment) -> Segment:
    logprob = fmean(log(max(word.probability, 1e-4)) for word in segment.words)
    flags = ("low_confidence",) if confidence(segment.words) < _UNSURE else ()
    return replace(segment, avg_logprob=round(logprob, 4), flags=flags)
