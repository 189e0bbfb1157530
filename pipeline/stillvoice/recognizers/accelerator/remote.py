"""A device in a child process, as the parent sees it. Whatever goes wrong there raises Unavailable."""

import weakref
from collections.abc import Generator, Iterator
from contextlib import suppress

from stillvoice.errors import DeviceError
from stillvoice.recognizers.accelerator import messages
from stillvoice.recognizers.accelerator.link import Ended, Link
from stillvoice.recognizers.accelerator.required_graphs import RequiredGraphs
from stillvoice.recognizers.recognizer import Job, WindowResult
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.faults import FaultRecord
from stillvoice_models.whisper.model import Model

POLL_SECONDS = 0.1
#: For the child to start, with a virus scanner reading every library, and to find its device.
START_SECONDS = 120.0


class Unavailable(DeviceError):
    """The device is missing or has failed, and its process is gone."""

    def __init__(self, message: str, under_auto: str) -> None:
        super().__init__(message)
        #: What to tell the user when the CPU steps in.
        self.under_auto = under_auto


class Remote:
    """Starts at once. The child has one request at a time, and replies are handled only in `poll`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.device: Device | None = None
        self.compiling = False
        self._prepared: set[RequiredGraphs] = set()
        self._request: messages.Request | None = None
        self._record: FaultRecord | None = None
        self._allowed = START_SECONDS
        try:
            self._link = Link()
        except OSError as error:
            raise self._unavailable(f"could not get a process of its own ({error.strerror})") from error
        weakref.finalize(self, self._link.let_go)
        self._ask(messages.Open(name))

    @property
    def lapsed(self) -> bool:
        """Whether the child went away while it had nothing to do, which is no fault of the device."""
        return self._request is None and not self._link.alive

    def wait_for_device(self, monitor: Monitor) -> Device:
        while self.device is None:
            monitor.check()
            self.poll(POLL_SECONDS)
        return self.device

    def get_ready(
        self, model: Model, required: RequiredGraphs, *, insist: bool, timeout: float = 0.0
    ) -> bool:
        """Move the child towards being ready for such a job, and say whether it is."""
        while True:
            if self._request is None:
                if required in self._prepared:
                    return True
                self._blame(model, required)
                self._ask(messages.Prepare(model.tokenizer_file.parent, model.fingerprint, required, insist))
            if self.poll(timeout) is None:
                return False
            timeout = 0.0

    def recognize(
        self, model: Model, required: RequiredGraphs, job: Job, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        self._blame(model, required)
        self._ask(messages.Run(job))
        try:
            while self._request:
                monitor.check()
                match self.poll(POLL_SECONDS):
                    case messages.Want():
                        self._link.send(messages.Feed(next(windows, None)))
                    case WindowResult() as result:
                        yield result
        finally:
            # What the child still says about this job, `get_ready` reads past.
            if self._request:
                self._link.send(messages.Stop())

    def poll(self, timeout: float) -> messages.Reply | None:
        reply = self._link.receive(timeout)
        match reply:
            case None if self._request and self._link.silence > self._allowed:
                raise self._failure("stopped answering", remember=True)
            case Ended():
                raise self._failure(reply.reason, remember=reply.crashed)
            case messages.Failed(reason):
                raise self._failure(reason, remember=False)
            case messages.Missing(advice):
                self.kill()
                raise Unavailable(advice, advice)
            case messages.Busy():
                self._allowed, self.compiling = reply.seconds, reply.compiling
            case messages.Found():
                self.device, self._request = reply.device, None
            case messages.Done():
                if isinstance(self._request, messages.Prepare):
                    self._prepared.add(self._request.required)
                self._request, self.compiling = None, False
        return reply

    def close(self) -> None:
        """End the child, unless it is compiling: then it finishes, saves its work and ends by itself."""
        with suppress(Unavailable):
            while self._request and self.poll(0):
                pass
        if self.compiling and isinstance(self._request, messages.Prepare):
            self._link.let_go()
        else:
            self.kill()

    def kill(self) -> None:
        self._link.kill()
        # A compile that we ended must not count as one that vanished.
        if self.compiling and self._record:
            self._record.set_unfinished(0)
        self._request, self.compiling = None, False
        self._prepared.clear()

    def _ask(self, request: messages.Request) -> None:
        self._request = request
        self._link.send(request)

    def _blame(self, model: Model, required: RequiredGraphs) -> None:
        """Choose the record for a crash or a hang. Other faults the child records itself."""
        if self.device:
            self._record = FaultRecord(self.device, model.name, model.fingerprint, beams=required.beams)

    def _failure(self, reason: str, *, remember: bool) -> Unavailable:
        self.kill()
        if remember and self._record:
            self._record.remember(reason)
        return self._unavailable(reason)

    def _unavailable(self, reason: str) -> Unavailable:
        what = f"The {self.name.upper()} {reason}"
        return Unavailable(
            f"{what}; use the CPU, or update its driver.",
            f"{what}, so the CPU does the work and nothing is lost; `stillvoice doctor` tells more.",
        )
