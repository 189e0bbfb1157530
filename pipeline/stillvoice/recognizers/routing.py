"""Gives each stretch of speech to the model for its language."""

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property

from stillvoice.options import Options
from stillvoice.recognizers.finishing import joined
from stillvoice.recognizers.language import LanguageTracker
from stillvoice.recognizers.lineup import model_to_get
from stillvoice.recognizers.mixing import NONSENSE, Parts, Witnesses, is_nonsense
from stillvoice.recognizers.recognizer import (
    Detector,
    JobSpec,
    LanguageSpan,
    ModelRecognizer,
    Recognizer,
    WindowResult,
)
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.window import Window
from stillvoice.text import written_language
from stillvoice.text.languages import language_name
from stillvoice.transcript import Notice
from stillvoice.transcript.types import UNWRITTEN_SPEECH
from stillvoice.words.holes import missed_speech
from stillvoice.words.segments import confidence
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store.catalogue import FIRST_MODEL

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
        written_language.load_in_background()

    @property
    def device(self) -> str:
        return self.working.device

    def check(self, options: Options) -> None:
        self.first.check(replace(options, candidates=()) if self.second else options)

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        return _Routing(self, job, WindowQueue(windows), monitor).results()

    def close(self) -> None:
        """Its models belong to whoever opened them."""


class _Routing:
    """One job. Each window's handling depends only on the languages before it, so a job can resume."""

    def __init__(self, router: Router, job: JobSpec, queue: WindowQueue, monitor: Monitor) -> None:
        self._router = router
        self._job = job
        self._queue = queue
        self._monitor = monitor
        #: A device tells of its failure once, perhaps with a result that is then dropped.
        self._device_notices: list[Notice] = []
        written = job.options.candidates or router.abilities.languages
        self._witnesses = Witnesses(written, self._hear_first, self._detect)

    def results(self) -> Generator[WindowResult, None, None]:
        router = self._router
        while self._queue.peek():
            last = self._job.last_language
            if last is None or last.language in router.languages:
                yield from self._with_first()
                continue
            if router.second:
                yield from self._with_second(router.second(self._monitor))
            for window in self._queue.peek():
                yield self._accept(self._settled(window, self._hear_first(window)))

    def _with_first(self) -> Generator[WindowResult, None, None]:
        """Until a window has to be heard again, for which the model must be free."""
        assumed = self._job.last_language
        with closing(self._recognize(self._router.first, self._job, self._queue.read_on())) as results:
            for result in results:
                if not self._stands(self._queue.peek()[0], result):
                    break
                yield self._accept(result)
            else:
                return
        (window,), last = self._queue.peek(), self._job.last_language
        if last is None:
            yield self._accept(self._settled(window, result))
            return
        if assumed is None and _languages(result) != [last.language]:
            result = self._hear_first(window, last)
        parts = self._witnesses.other_parts(window, result) or (
            is_nonsense(result.words) and [(window, last)]
        )
        yield self._accept(self._hear_parts(window, parts) if parts else result)

    def _stands(self, window: Window, result: WindowResult) -> bool:
        last = self._job.last_language
        is_right = _languages(result) == [last.language] if last else self._is_confirmed(window, result)
        return is_right and not is_nonsense(result.words) and not self._witnesses.may_be_mixed(window, result)

    def _is_confirmed(self, window: Window, result: WindowResult) -> bool:
        """Whether the language that the first model gave its own text is right, and is one for it."""
        written = _languages(result)
        if not written or written[0] not in self._router.languages or is_nonsense(result.words):
            return False
        if self._witnesses.is_plain(result):
            return True
        # The detector takes some accents for their language, so a clear text outweighs it.
        allowed = self._router.languages if self._witnesses.shown(result.words) else written
        parts = self._detect(window)
        return bool(parts) and all(spoken.language in allowed for _, spoken in parts)

    def _with_second(self, second: Recognizer) -> Generator[WindowResult, None, None]:
        """Until it hears a language of the first model."""
        with closing(self._recognize(second, self._job, self._queue.read_on())) as results:
            for result in results:
                if any(spoken.language in self._router.languages for spoken in result.languages):
                    return
                yield self._accept(result)

    def _settled(self, window: Window, result: WindowResult) -> WindowResult:
        """`result` is the first model's, with no language assumed."""
        if self._is_confirmed(window, result):
            return self._checked(window, result)
        parts = self._detect(window) or [(window, spoken) for spoken in result.languages]
        heard = [self._checked(part, self._hear(part, spoken)) for part, spoken in parts]
        return joined(window, heard or [result])

    def _checked(self, window: Window, result: WindowResult) -> WindowResult:
        """Heard again by parts, if the first model wrote it and it holds another language."""
        if result.models == (self._router.model_name,) and (
            parts := self._witnesses.other_parts(window, result)
        ):
            return self._hear_parts(window, parts)
        return result

    def _hear_parts(self, window: Window, parts: Parts) -> WindowResult:
        return joined(window, [self._hear(*part) for part in parts])

    def _hear(self, part: Window, detected: LanguageSpan) -> WindowResult:
        router = self._router
        if detected.language in router.languages:
            result = self._hear_first(part, detected)
            if not is_nonsense(result.words):
                return result
            if router.second is None:
                return result if router.open_detector else self._unread(part, result, None)
        if router.second is None:
            return self._hear_anyway(part, detected)
        job = replace(self._job, languages=(*self._job.languages, detected))
        (result,) = self._recognize(router.second(self._monitor), job, iter([part]))
        # It detects better than the small detector, which takes some accents for other languages.
        spoken, *others = result.languages
        if not others and spoken.language in router.languages and spoken.language != detected.language:
            again = self._hear_first(part, spoken)
            return result if is_nonsense(again.words) else again
        return result

    def _hear_anyway(self, part: Window, detected: LanguageSpan) -> WindowResult:
        """No model is for the detected language. The detector may be wrong, which a sure text would show."""
        result = self._hear_first(part)
        if confidence(result.words) >= NONSENSE + (_OVERRULES - NONSENSE) * detected.probability:
            return result
        return self._unread(part, result, detected)

    def _unread(self, part: Window, result: WindowResult, detected: LanguageSpan | None) -> WindowResult:
        if part.is_unclear:
            return WindowResult(part.end, (), result.device)
        notices = (
            _unwritten(self._router.model_name, detected.language if detected else None),
            missed_speech(part),
        )
        return WindowResult(part.end, (), result.device, (detected,) if detected else (), notices)

    def _hear_first(self, part: Window, spoken: LanguageSpan | None = None) -> WindowResult:
        job = replace(self._job, languages=(spoken,) if spoken else ())
        (result,) = self._recognize(self._router.first, job, iter([part]))
        return result

    def _detect(self, window: Window, since: Sequence[LanguageSpan] | None = ()) -> Parts:
        """No parts where no detector is installed."""
        heard = () if since is None else (*self._job.languages, *since)
        if self._detector is None:
            return []
        detector, codes = self._detector
        is_whole = window is self._queue.peek()[0]
        tracker = LanguageTracker(
            codes, self._job.options.candidates, heard, lambda: self._queue.peek(3)[1:] if is_whole else []
        )
        return tracker.split(detector, window)

    @cached_property
    def _detector(self) -> tuple[Detector, Sequence[str]] | None:
        if self._router.open_detector is None:
            return None
        model = self._router.open_detector(self._monitor)
        return model.detector(self._monitor), model.abilities.languages

    def _recognize(
        self, recognizer: Recognizer, job: JobSpec, windows: Iterator[Window]
    ) -> Generator[WindowResult, None, None]:
        self._router.working = recognizer
        with closing(recognizer.recognize(job, windows, self._monitor)) as results:
            for result in results:
                self._device_notices += [notice for notice in result.notices if notice.kind == "device"]
                yield replace(result, models=(recognizer.model_name,) if result.segments else ())

    def _accept(self, result: WindowResult) -> WindowResult:
        self._queue.take()
        self._job = replace(self._job, languages=(*self._job.languages, *result.languages))
        untold = [notice for notice in self._device_notices if notice not in result.notices]
        self._device_notices = []
        return result.after(untold)


def _languages(result: WindowResult) -> list[str]:
    return [spoken.language for spoken in result.languages]


def _unwritten(model: str, language: str | None) -> Notice:
    if language:
        message = phrase(
            "Some speech sounds like {language}, which {model} can't write; "
            "transcribe it with {other_model}, which `stillvoice models download {other_model}` gets.",
            language=language_name(language),
            model=model,
            other_model=model_to_get(language),
        )
    else:
        message = phrase(
            "Some speech sounds like another language, which {model} can't write; "
            "transcribe it with {other_model}, which `stillvoice models download {other_model}` gets.",
            model=model,
            other_model=FIRST_MODEL,
        )
    return Notice(UNWRITTEN_SPEECH, message, language=language)
