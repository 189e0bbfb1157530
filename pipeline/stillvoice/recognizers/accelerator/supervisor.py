"""Gives each window to the accelerator or to the CPU, and keeps it until its result is in."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

from stillvoice.errors import Cancelled
from stillvoice.options import Options
from stillvoice.recognizers.accelerator.remote import POLL_SECONDS, Remote, Unavailable
from stillvoice.recognizers.accelerator.required_graphs import RequiredGraphs
from stillvoice.recognizers.recognizer import Job, WindowResult
from stillvoice.recognizers.static import StaticRecognizer
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice
from stillvoice_models.base.progress import Monitor, Progress

#: Loading a cached model takes seconds, and so would starting the CPU. Past this, the CPU starts anyway.
PATIENCE_SECONDS = 10.0


class SupervisedRecognizer:
    """With `insist` the accelerator does all the work or the job fails. Without, the CPU fills in."""

    def __init__(self, cpu: StaticRecognizer, remote: Remote, *, insist: bool) -> None:
        self.model_name = cpu.model_name
        self.fingerprint = cpu.fingerprint
        self.window_seconds = cpu.window_seconds
        self.device = remote.name if insist else cpu.device
        self._cpu = cpu
        self._remote = remote
        self._insist = insist
        self._given_up = False
        self._patience = PATIENCE_SECONDS
        self._compile_announced = False
        self._notices: list[Notice] = []

    def check(self, options: Options) -> None:
        self._cpu.check(options)

    def recognize(
        self, job: Job, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        backlog = WindowQueue(windows)
        try:
            while backlog.peek():
                with closing(self._stint(job, backlog, monitor)) as results:
                    for result in results:
                        backlog.take()
                        job = replace(job, languages=(*job.languages, *result.languages))
                        notices, self._notices = self._notices, []
                        yield replace(result, notices=(*notices, *result.notices))
        except BaseException as error:
            # Whoever cancels wants the computer back. The graphs that are finished stay in the cache.
            cancelled = isinstance(error, Cancelled | KeyboardInterrupt) or monitor.cancel.is_set()
            if cancelled and self._remote.compiling:
                self._remote.kill()
                self._compile_announced = False
            raise

    def close(self) -> None:
        self._remote.close()
        self._cpu.close()

    def _stint(self, job: Job, backlog: WindowQueue, monitor: Monitor) -> Generator[WindowResult, None, None]:
        """Results from one device, until the windows end or it is the other's turn."""
        required = RequiredGraphs.of(self._cpu, job.options)
        if self._wait_until_ready(required, monitor):
            self._cpu.close()
            self.device = self._remote.name
            try:
                yield from self._remote.recognize(self._cpu.model, required, job, backlog.read_on(), monitor)
            except Unavailable as failure:
                self._give_up(failure)
        else:
            self.device = self._cpu.device
            yield from self._cpu.recognize(job, self._until_ready(required, backlog.read_on()), monitor)

    def _until_ready(self, required: RequiredGraphs, windows: Iterator[Window]) -> Iterator[Window]:
        while not self._is_ready(required) and (window := next(windows, None)) is not None:
            yield window

    def _wait_until_ready(self, required: RequiredGraphs, monitor: Monitor) -> bool:
        while True:
            started = time.monotonic()
            if self._is_ready(required, POLL_SECONDS):
                self._patience, self._compile_announced = PATIENCE_SECONDS, False
                return True
            self._patience -= time.monotonic() - started
            if self._given_up or (self._patience <= 0 and not self._insist):
                return False
            compiling = self._remote.compiling
            monitor.report(Progress("compiling" if compiling else "loading", device=self._remote.name))
            if compiling and not self._insist:
                return False

    def _is_ready(self, required: RequiredGraphs, timeout: float = 0.0) -> bool:
        if self._given_up:
            return False
        try:
            if self._remote.lapsed:
                self._remote = Remote(self._remote.name)
            ready = self._remote.get_ready(self._cpu.model, required, insist=self._insist, timeout=timeout)
        except Unavailable as failure:
            self._give_up(failure)
            return False
        if self._remote.compiling and not self._insist and not self._compile_announced:
            self._compile_announced = True
            message = (
                f"The model is being compiled for the {self._remote.name.upper()}, once, while the CPU "
                "works; if the job ends first, that goes on in the background for some minutes."
            )
            self._notices.append(Notice("device", message))
        return ready

    def _give_up(self, failure: Unavailable) -> None:
        if self._insist:
            raise failure
        self._given_up = True
        self._notices = [Notice("device", failure.under_auto)]
