"""Making graphs ready in the child: checked ones are loaded, the rest compiled and checked."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import Timeout

from stillvoice.recognizers.accelerator.failures import Declined, failure_of
from stillvoice.recognizers.accelerator.parent import Parent
from stillvoice_models.base.awake import staying_awake
from stillvoice_models.base.phrases import counted, phrase, sentences
from stillvoice_models.devices import cache, memory, old_compiler
from stillvoice_models.devices.caching_compiler import CachingCompiler
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.faults import FaultRecord
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.inference import Check

#: The longest that one step may take before it counts as a hang.
LOAD_SECONDS = 180.0
COMPILE_SECONDS = 3600.0
#: Long enough to close a browser, or for a short job to end and free its own memory.
MEMORY_WAIT_SECONDS = 60.0
_RETRY_SECONDS = 0.2
#: A single unfinished compile is forgiven, since a shutdown may have ended it.
_MOST_UNFINISHED = 2

#: Raises unless the graphs work. It calls its argument between inferences.
SelfCheck = Callable[[Check], None]


class Preparation:
    def __init__(self, parent: Parent, device: Device) -> None:
        self.compiler = CachingCompiler(device, self._before_compile)
        self._device = device.name.upper()
        self._parent = parent
        self._insist = False

    def make_ready(self, graphs: list[Graph], check: SelfCheck, record: FaultRecord, *, insist: bool) -> None:
        self._insist = insist
        if not insist:
            _refuse_known_fault(record, self._device)
        if self._load_checked(graphs):
            return
        if objection := old_compiler.objection(self.compiler.profile.name, graphs):
            raise Declined(objection, passing=False)
        # Without this, jobs shorter than a compile would never get to use the device.
        self._parent.worth_finishing = lambda: self.compiler.saves
        with self._turn_to_compile():
            # The process that held the lock before may have compiled these graphs, or failed on them.
            if not insist:
                _refuse_known_fault(record, self._device)
                if record.recall().unfinished >= _MOST_UNFINISHED:
                    # The cause is unknown, and a shutdown or a lack of memory is likelier than a crash.
                    reason = phrase(
                        "The {device} stopped twice while compiling in the background.", device=self._device
                    )
                    record.remember(reason, passing=True)
                    raise Declined(reason)
            if not all(map(self.compiler.load_checked, graphs)):
                self._compile_and_check(graphs, check, record)
        self._parent.worth_finishing = lambda: False

    def _load_checked(self, graphs: list[Graph]) -> bool:
        for graph in graphs:
            self._parent.promise(LOAD_SECONDS)
            if not self.compiler.load_checked(graph):
                return False
        return True

    def _compile_and_check(self, graphs: list[Graph], check: SelfCheck, record: FaultRecord) -> None:
        def beat() -> None:
            self._parent.promise(LOAD_SECONDS, compiling=True)

        self.compiler.cache.drop_stale()
        # Written first, because a child that aborts after its parent has gone can't record it.
        record.set_unfinished(record.recall().unfinished + 1)
        try:
            for graph in graphs:
                beat()
                self.compiler.compile(graph)
                if self._parent.gone and not self.compiler.saves:
                    raise Declined(
                        phrase("The {device} has no room to save its compiled model.", device=self._device)
                    )
            beat()
            check(beat)
        except Exception as error:
            # After a passing fault the graphs are as good as they were, and the next job checks them.
            if not failure_of(error, self._device).passing:
                self.compiler.discard_unchecked(graphs)
            raise
        finally:
            record.set_unfinished(0)
        self.compiler.approve(graphs)

    @contextmanager
    def _turn_to_compile(self) -> Iterator[None]:
        lock = cache.compile_lock()
        while not lock.is_locked:
            self._parent.promise(COMPILE_SECONDS, compiling=True)
            try:
                cache.folder().mkdir(parents=True, exist_ok=True)
                lock.acquire(timeout=_RETRY_SECONDS)
            except Timeout:
                if self._parent.gone:
                    reason = phrase("The {device} is compiling for another program.", device=self._device)
                    raise Declined(reason) from None
            except OSError:
                break
        try:
            with staying_awake():  # A compile outlasts a program that ends meanwhile.
                yield
        finally:
            lock.release()

    def _before_compile(self, graph: Graph) -> None:
        needed = memory.compile_bytes(graph)
        if not self._insist:
            self._let_job_start(needed, memory.cpu_job_bytes(graph))
        self._wait_for_memory(needed)
        self._parent.promise(COMPILE_SECONDS, compiling=True, graph=graph.name)

    def _let_job_start(self, needed: float, job: float) -> None:
        """The CPU starts on the job only now. If both may not fit, it takes its memory first."""
        deadline = time.monotonic() + MEMORY_WAIT_SECONDS / 2
        while needed <= memory.free_bytes() < needed + job:
            if self._parent.gone or time.monotonic() > deadline:
                return
            self._parent.promise(COMPILE_SECONDS, compiling=True)
            time.sleep(_RETRY_SECONDS)

    def _wait_for_memory(self, needed: float) -> None:
        """With `insist` it compiles after the wait anyway: the need is an estimate, and swap may meet it."""
        if (free := memory.free_bytes()) >= needed:
            return
        lack = phrase(
            "The {device} needs about {needed} GB of memory to compile, and {free} GB is free.",
            device=self._device,
            needed=round(needed / 1e9, 1),
            free=round(free / 1e9, 1),
        )
        note = sentences(lack, phrase("The compile waits a minute for you to close programs."))
        deadline = time.monotonic() + MEMORY_WAIT_SECONDS
        while memory.free_bytes() < needed:
            if time.monotonic() > deadline:
                if self._insist:
                    return
                raise Declined(lack)
            self._parent.promise(COMPILE_SECONDS, compiling=True, note=note)
            time.sleep(_RETRY_SECONDS)


def _refuse_known_fault(record: FaultRecord, device: str) -> None:
    fault = record.recall()
    if fault.lasts:
        reason = phrase(
            "The {device} is left out because it earlier failed: “{fault}”", device=device, fault=fault.reason
        )
        raise Declined(reason, passing=False)
    if fault.rests:
        raise Declined(
            counted(
                "The {device} is left out for a day because it failed {count} time, last with “{fault}”",
                "The {device} is left out for a day because it failed {count} times, last with “{fault}”",
                fault.passing,
                device=device,
                fault=fault.reason,
            )
        )
