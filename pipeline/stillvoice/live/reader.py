"""Gives a stream's windows to the recognizer, one at a time, and notes who read them."""

import uuid
from dataclasses import replace

from stillvoice.audio import SAMPLE_RATE
from stillvoice.options import Options
from stillvoice.recognizers.accelerator.self_check import known_samples
from stillvoice.recognizers.loading import Recognizers
from stillvoice.recognizers.recognizer import JobSpec, LanguageSpan, Recognizer, SoFar, WindowResult
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice, Word
from stillvoice_models.base.progress import Monitor, Progress

#: As long as a short dictation, so that the same graphs are compiled.
_WARM_UP_SECONDS = 5.0


class Reader:
    def __init__(self, recognizers: Recognizers, options: Options, monitor: Monitor) -> None:
        self.monitor = monitor
        self.notices: list[Notice] = []
        #: The language that was last detected.
        self.detected: LanguageSpan | None = None
        self._recognizers = recognizers
        self._options = options
        self._job = JobSpec(options, stream=uuid.uuid4().hex)
        self._models: dict[str, None] = {}
        self._devices: dict[str, None] = {}
        self._recognizer = self._choose()
        recognizers.close_unneeded()

    @property
    def model(self) -> str:
        """All that have written words, as a transcript names them."""
        return "+".join(self._models) or self._recognizer.model_name

    @property
    def device(self) -> str:
        return "+".join(self._devices) or self._recognizer.device

    @property
    def window_seconds(self) -> float:
        return self._recognizer.window_seconds

    @property
    def language(self) -> str | None:
        return self._job.options.language or (self.detected.language if self.detected else None)

    def warm_up(self, so_far: SoFar | None = None) -> None:
        """Read a sample, so that the first words wait neither for the disk nor for a compile."""
        self.monitor.report(Progress("compiling"))
        samples = known_samples("sample")[: round(_WARM_UP_SECONDS * SAMPLE_RATE)]
        result = self._recognize(Window(samples, ((0.0, 0.0),), ((0.0, _WARM_UP_SECONDS),)), so_far)
        self._tell(*(notice for notice in result.notices if notice.kind == "device"))

    def read(self, window: Window) -> list[Word]:
        """As a file's next window is read."""
        result = self._recognize(window, None)
        self._job = replace(self._job, languages=(*self._job.languages, *result.languages))
        self._tell(*result.notices)
        return self._take(result)

    def _choose(self) -> Recognizer:
        return self._recognizers.for_job(self._job.options, self.monitor)

    def _recognize(self, window: Window, so_far: SoFar | None) -> WindowResult:
        job = replace(self._job, seconds=window.seconds, so_far=so_far)
        (result,) = self._recognizer.recognize(job, iter([window]), self.monitor)
        return result

    def _take(self, result: WindowResult) -> list[Word]:
        if words := result.words:
            self._models |= dict.fromkeys(result.models or [self._recognizer.model_name])
            self._devices[result.device] = None
            if result.languages and not self._job.options.language:
                self.detected = result.languages[-1]
        return words

    def _tell(self, *notices: Notice) -> None:
        self.notices += [notice for notice in dict.fromkeys(notices) if notice not in self.notices]
