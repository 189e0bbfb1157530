"""Gives each window to the accelerator or to the CPU, and keeps it until its result is in."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

from stillvoice.options import Options
from stillvoice.recognizers.accelerator.choice import Accelerators
from stillvoice.recognizers.accelerator.remote import Unavailable
from stillvoice.recognizers.accelerator.supervisor import Supervisor
from stillvoice.recognizers.accelerator.trials import ModelTrial
from stillvoice.recognizers.accelerator.work import ModelWork
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer, WindowResult
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor


class SupervisedRecognizer:
    def __init__(self, cpu: ModelRecognizer, accelerators: Accelerators) -> None:
        self.model_name = cpu.model_name
        self.abilities = cpu.abilities
        self.fingerprint = cpu.fingerprint
        self.window_seconds = cpu.window_seconds
        self.device = accelerators.insisted or cpu.device
        self._accelerators = accelerators
        self._cpu = cpu
        self._stream: tuple[str, ModelWork, Supervisor | None] | None = None

    def check(self, options: Options) -> None:
        self._cpu.check(options)

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        backlog = WindowQueue(windows)
        with self._accelerators.cancellable(monitor):
            if not backlog.peek():
                return
            work, supervisor = self._begin(job, monitor)
            while backlog.peek():
                with closing(
                    self._on_one_device(supervisor, work, job, backlog.read_on(), monitor)
                ) as results:
                    for result in results:
                        backlog.take()
                        job = replace(job, languages=(*job.languages, *result.languages))
                        yield result.after(self._accelerators.take_notices(result.device))

    def close(self) -> None:
        self._accelerators.close()
        self._cpu.close()

    def _begin(self, job: JobSpec, monitor: Monitor) -> tuple[ModelWork, Supervisor | None]:
        """Once for a stream, or each of its windows would wait again for a device that has failed."""
        if not (job.stream and self._stream and self._stream[0] == job.stream):
            work = ModelWork.of(self._cpu, job.options)
            trial = ModelTrial(self._cpu, work, job.options.preset)
            self._stream = job.stream, work, self._accelerators.choose(trial, monitor)
        return self._stream[1:]

    def _on_one_device(
        self,
        supervisor: Supervisor | None,
        work: ModelWork,
        job: JobSpec,
        windows: Iterator[Window],
        monitor: Monitor,
    ) -> Generator[WindowResult, None, None]:
        """Results from one device, until the windows end or it is the other's turn."""
        if supervisor and supervisor.wait_until_ready(work, monitor):
            self._cpu.close()
            self.device = supervisor.name
            try:
                yield from supervisor.remote.recognize(work, job, windows, monitor)
            except Unavailable as failure:
                supervisor.give_up(work, failure)
        else:
            self.device = self._cpu.device
            meanwhile = _until_ready(supervisor, work, windows) if supervisor else windows
            yield from self._cpu.recognize(job, meanwhile, monitor)


def _until_ready(supervisor: Supervisor, work: ModelWork, windows: Iterator[Window]) -> Iterator[Window]:
    while not supervisor.is_ready(work) and (window := next(windows, None)) is not None:
        yield window
