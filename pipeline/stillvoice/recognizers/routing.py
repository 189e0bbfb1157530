"""Gives each stretch of speech to the model for its language.

The first model can't tell the language, so a small detector does. It runs on the first window, after a
change, and wherever the text suggests that the language is no longer the same.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from stillvoice.options import Options
from stillvoice.recognizers.finishing import joined
from stillvoice.recognizers.language import LanguageTracker
from stillvoice.recognizers.lineup import model_to_get
from stillvoice.recognizers.recognizer import JobSpec, LanguageSpan, ModelRecognizer, Recognizer, WindowResult
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.window import Window
from stillvoice.text.languages import LANGUAGES
from stillvoice.transcript import Notice, Word
from stillvoice.words.holes import missed_speech
from stillvoice.words.segments import confidence, letters
from stillvoice_models.base.progress import Monitor

Parts = list[tuple[Window, LanguageSpan]]

#: A sentence of at least this many words shows its language.
_TELLING_WORDS = 4
#: The share of such a sentence's words that were written before, below which it may be in another language.
_FAMILIAR_SHARE = 0.35
#: Mean word probabilities. Below the first, a sentence may be foreign. Below the second, a text is nonsense.
_DOUBTFUL = 0.7
_NONSENSE = 0.5
#: The first model must be this sure of its text to overrule a detector that is certain.
_OVERRULES = 0.85


@dataclass
class Router:
    first: Recognizer
    #: Those that `first` is to write.
    languages: Collection[str]
    #: Opens the model for all other languages, which detects them itself.
    second: Callable[[Monitor], Recognizer] | None
    open_detector: Callable[[Monitor], ModelRecognizer] | None
    fingerprint: str

    def __post_init__(self) -> None:
        self.model_name = self.first.model_name
        self.abilities = self.first.abilities
        self.window_seconds = self.first.window_seconds
        self.working = self.first

    @property
    def device(self) -> str:
        return self.working.device

    def check(self, options: Options) -> None:
        self.first.check(replace(options, candidates=()) if self.second else options)

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        queue = WindowQueue(windows)
        if self.open_detector is None:
            message = "No installed model can tell the language; name it, or download the model tiny."
            with closing(self.first.recognize(job, windows, monitor)) as results:
                yield from (result.after([Notice("language", message)]) for result in results)
        elif queue.peek():
            yield from _Routing(self, self.open_detector(monitor), job, queue, monitor).results()

    def close(self) -> None:
        """Its models belong to whoever opened them."""


class _Routing:
    """One job."""

    def __init__(
        self, router: Router, detecting: ModelRecognizer, job: JobSpec, queue: WindowQueue, monitor: Monitor
    ) -> None:
        self._router = router
        self._job = job
        self._queue = queue
        self._monitor = monitor
        self._detector = detecting.detector(monitor)
        self._codes = detecting.abilities.languages
        self._tracker = LanguageTracker(
            self._codes, job.options.candidates, job.languages, lambda: queue.peek(3)[1:]
        )
        self._written: defaultdict[str, set[str]] = defaultdict(set)

    def results(self) -> Generator[WindowResult, None, None]:
        parts: Parts | None = None
        while self._queue.peek():
            (window,) = self._queue.peek()
            parts = parts or self._tracker.split(self._detector, window)
            result = self._accept(joined(window, [self._hear(*part) for part in parts]))
            yield result
            parts = None
            if len(result.languages) == 1 and result.segments:
                parts = yield from self._until_change(result.languages[0].language, result.models[0])

    def _until_change(self, language: str, model: str) -> Generator[WindowResult, None, Parts | None]:
        """Stays with the model that wrote the last window. Returns the next one's parts, if known."""
        router = self._router
        is_first = model == router.first.model_name
        recognizer = router.first if is_first or not router.second else router.second(self._monitor)
        with closing(self._recognize(recognizer, self._job, self._queue.read_on())) as results:
            for result in results:
                if not is_first and any(span.language in router.languages for span in result.languages):
                    break
                if is_first and self._may_be_foreign(result, language):
                    parts = self._tracker.split(self._detector, self._queue.peek()[0])
                    if [span.language for _, span in parts] != [language] or self._is_for_second(result):
                        return parts
                yield self._accept(result)
        return None

    def _hear(self, part: Window, detected: LanguageSpan) -> WindowResult:
        router = self._router
        if detected.language in router.languages:
            result = self._hear_with_first(part, detected)
            if not self._is_for_second(result):
                return result
        if router.second is None:
            return self._hear_anyway(part, detected)
        (result,) = self._recognize(router.second(self._monitor), self._job, iter([part]))
        # It detects better than the small detector, which takes some accents for other languages.
        spoken, *others = result.languages
        if not others and spoken.language in router.languages and spoken.language != detected.language:
            again = self._hear_with_first(part, spoken)
            return result if self._is_for_second(again) else again
        return result

    def _hear_anyway(self, part: Window, detected: LanguageSpan) -> WindowResult:
        """No model is for the detected language. The detector may be wrong, which a sure text would show."""
        known = self._job.options.candidates or tuple(self._router.languages)
        tracker = LanguageTracker(self._codes, known, self._job.languages, list)
        (_, likeliest), *_ = tracker.split(self._detector, part)
        result = self._hear_with_first(part, likeliest._replace(probability=1 - detected.probability))
        if confidence(_words(result)) >= _NONSENSE + (_OVERRULES - _NONSENSE) * detected.probability:
            return result
        if part.is_unclear:
            return replace(result, segments=(), languages=())
        name, model = LANGUAGES[detected.language], model_to_get(detected.language)
        message = (
            f"Some speech sounds like {name}, which {self._router.model_name} can't write; "
            f"transcribe it with {model}, which `stillvoice models download {model}` gets."
        )
        notices = Notice("language", message), missed_speech(part)
        return WindowResult(part.end, (), result.device, (detected,), notices)

    def _hear_with_first(self, part: Window, spoken: LanguageSpan) -> WindowResult:
        (result,) = self._recognize(self._router.first, replace(self._job, languages=(spoken,)), iter([part]))
        return result

    def _recognize(
        self, recognizer: Recognizer, job: JobSpec, windows: Iterator[Window]
    ) -> Generator[WindowResult, None, None]:
        self._router.working = recognizer
        with closing(recognizer.recognize(job, windows, self._monitor)) as results:
            for result in results:
                yield replace(result, models=(recognizer.model_name,) if result.segments else ())

    def _accept(self, result: WindowResult) -> WindowResult:
        self._queue.take()
        self._job = replace(self._job, languages=(*self._job.languages, *result.languages))
        self._tracker.remember(result.languages)
        for segment in result.segments:
            self._written[segment.language or ""].update(letters(word.word) for word in segment.words)
        return result

    def _is_for_second(self, result: WindowResult) -> bool:
        """Whether the first model made nonsense of it, and there is another to try."""
        words = _words(result)
        return (
            self._router.second is not None and len(words) >= _TELLING_WORDS and confidence(words) < _NONSENSE
        )

    def _may_be_foreign(self, result: WindowResult, language: str) -> bool:
        written = self._written[language]
        return any(notice.kind == "missed_speech" for notice in result.notices) or any(
            confidence(words) < _DOUBTFUL
            or sum(letters(word.word) in written for word in words) < _FAMILIAR_SHARE * len(words)
            for words in (segment.words for segment in result.segments)
            if len(words) >= _TELLING_WORDS
        )


def _words(result: WindowResult) -> list[Word]:
    return [word for segment in result.segments for word in segment.words]
