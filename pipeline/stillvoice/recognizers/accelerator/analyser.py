"""Gives each block of the speakers' analysis to the accelerator or to the CPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from stillvoice.recognizers.accelerator.choice import Accelerators
from stillvoice.recognizers.accelerator.remote import Unavailable
from stillvoice.recognizers.accelerator.supervisor import Supervisor
from stillvoice.recognizers.accelerator.trials import SpeakerTrial
from stillvoice.recognizers.accelerator.work import SpeakerWork
from stillvoice.speakers.analysis import cpu_analyser, fingerprint_of
from stillvoice.speakers.blocks import Block, BlockResult
from stillvoice.transcript import Notice
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.inference import Check
from stillvoice_models.speakers.model import SpeakerModels


class SupervisedAnalyser:
    def __init__(self, models: SpeakerModels, accelerators: Accelerators, threads: int | None) -> None:
        self.fingerprint = fingerprint_of(models.fingerprint)
        self.device = accelerators.insisted or "cpu"
        self._accelerators = accelerators
        # The CPU compiles its graphs only if it gets a block.
        self._trial = SpeakerTrial(cache(partial(cpu_analyser, models, threads)), SpeakerWork(models))
        self._supervisor: Supervisor | None = None
        self._monitor = Monitor()

    @contextmanager
    def working(self, monitor: Monitor) -> Iterator[list[Notice]]:
        notices: list[Notice] = []
        self._monitor = monitor
        with self._accelerators.cancellable(monitor):
            supervisor = self._supervisor = self._accelerators.choose(self._trial, monitor)
            ready = supervisor and supervisor.wait_until_ready(self._trial.work, monitor)
            self.device = supervisor.name if supervisor and ready else "cpu"
            yield notices
        notices += self._accelerators.take_notices(self.device)

    def analyse(self, block: Block, check: Check) -> BlockResult:
        supervisor, work = self._supervisor, self._trial.work
        if supervisor and supervisor.insist:
            supervisor.wait_until_ready(work, self._monitor)
        if supervisor and supervisor.is_ready(work):
            self.device = supervisor.name
            try:
                return self._trial.analyse(supervisor.remote, block, check)
            except Unavailable as failure:
                supervisor.give_up(work, failure)
        self.device = "cpu"
        return self._trial.analyse(None, block, check)

    def close(self) -> None:
        self._accelerators.close()
