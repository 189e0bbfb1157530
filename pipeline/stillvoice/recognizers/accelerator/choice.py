"""The accelerators that a choice of device allows, and which of them gets a job."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from stillvoice.errors import Cancelled
from stillvoice.recognizers.accelerator.remote import Unavailable
from stillvoice.recognizers.accelerator.supervisor import Supervisor
from stillvoice.recognizers.accelerator.trials import Trial
from stillvoice.transcript import Notice
from stillvoice_models.base.closing import Closing
from stillvoice_models.base.phrases import all_of, counted
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import cache, discovery, hardware

#: How long `fastest` waits for a compile. The GPU's takes seconds. The NPU's goes on beside the job.
COMPILE_WAIT_SECONDS = {"gpu": 60.0, "npu": 0.0}


def cpu_device(threads: int | None) -> discovery.Device:
    found = discovery.find("cpu")
    return replace(found, profile=found.profile.with_threads(threads))


class Accelerators(Closing):
    """Their processes start at once."""

    def __init__(
        self, device: str, monitor: Monitor, threads: int | None = None, *, insist: bool = True
    ) -> None:
        """Without `insist`, the CPU fills in even for a device that is asked for by name."""
        #: The device that must do all the work, if any.
        self.insisted = device if insist and device in ("npu", "gpu") else None
        self.supervisors: list[Supervisor] = []
        self._fastest = device == "fastest"
        self._threads = threads
        self._untimed: list[str] = []
        if self.insisted:
            self.supervisors.append(Supervisor(device, insist=True))
            with self.closed_on_error():
                self.supervisors[0].find_device(monitor)
        else:
            for name in hardware.accelerators_for(device):
                with suppress(Unavailable):
                    self.supervisors.append(Supervisor(name, insist=False))

    def choose(self, trial: Trial, monitor: Monitor) -> Supervisor | None:
        """For a job that starts now. None is the CPU."""
        for supervisor in self.supervisors:
            supervisor.begin(trial.work)
        if not self._fastest:
            return next(iter(self.supervisors), None)
        chosen = None
        for chosen in self._ranking(trial, monitor):
            if chosen is None or chosen.wait_until_ready(trial.work, monitor) or not chosen.given_up:
                break
        for other in self.supervisors:
            if other is not chosen and not other.remote.compiling:
                other.close()
        return chosen

    def take_notices(self, working: str) -> list[Notice]:
        """`working` is the device that has the job now."""
        notices = [notice for each in self.supervisors for notice in each.take_notices(working)]
        if untimed := [name.upper() for name in self._untimed]:
            # Translators: {devices} is like "NPU", or "CPU and NPU".
            message = counted(
                "The {devices} can't be timed during a compile, so a later job finds the fastest device.",
                "The {devices} can't be timed during a compile, so a later job finds the fastest device.",
                len(untimed),
                devices=all_of(untimed),
            )
            notices.append(Notice("device", message))
        self._untimed = []
        return notices

    @contextmanager
    def cancellable(self, monitor: Monitor) -> Iterator[None]:
        """Cancelling the job also ends its compile, to free the processor and the memory."""
        try:
            yield
        except BaseException as error:
            if isinstance(error, Cancelled | KeyboardInterrupt) or monitor.cancel.is_set():
                for supervisor in self.supervisors:
                    supervisor.end_compile()
            raise

    @contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for supervisor in self.supervisors:
            supervisor.close()

    def _ranking(self, trial: Trial, monitor: Monitor) -> list[Supervisor | None]:
        """The CPU, and the accelerators whose speed is known or can be found now, the fastest first."""
        # The NPU last, because nothing can be timed fairly once its compile has begun.
        found = {each: device for each in reversed(self.supervisors) if (device := each.find_device(monitor))}
        if not found:
            return [None]
        devices: dict[Supervisor | None, discovery.Device] = {None: cpu_device(self._threads)}
        devices.update(found.items())
        seconds = {each: self._seconds(each, device, trial, monitor) for each, device in devices.items()}
        waiting = [each for each in devices if seconds[each] is None and not (each and each.given_up)]
        self._untimed = [devices[each].name for each in waiting]
        known = [each for each in devices if each is None or seconds[each]]
        return sorted(known, key=lambda each: seconds[each] or math.inf)

    def _seconds(
        self, supervisor: Supervisor | None, device: discovery.Device, trial: Trial, monitor: Monitor
    ) -> float | None:
        if (known := trial.record(device).recall()) or cache.is_compiling():
            return known
        if supervisor is None:
            return trial.time(None, device, monitor)
        if supervisor.wait_until_ready(trial.work, monitor, COMPILE_WAIT_SECONDS[supervisor.name]):
            try:
                return trial.time(supervisor.remote, device, monitor)
            except Unavailable as failure:
                supervisor.give_up(trial.work, failure)
        return None
