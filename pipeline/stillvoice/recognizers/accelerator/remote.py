"""A device in a child process, as the parent sees it. Whatever goes wrong there raises Unavailable."""

import time
import weakref
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

from stillvoice.errors import DeviceError
from stillvoice.recognizers.accelerator import messages
from stillvoice.recognizers.accelerator.link import Link
from stillvoice.recognizers.accelerator.work import ModelWork, SpeakerWork, Work
from stillvoice.recognizers.recognizer import JobSpec, WindowResult
from stillvoice.speakers.blocks import Block, BlockResult
from stillvoice.speech.window import Window
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import memory
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.faults import FaultRecord
from stillvoice_models.runtime.inference import Check

POLL_SECONDS = 0.1
#: For the child to start, with a virus scanner reading every library, and to find its device.
START_SECONDS = 120.0


class Unavailable(DeviceError):
    """The device has failed, and its process is gone."""

    def __init__(self, name: str, reason: str, *, passing: bool = False) -> None:
        #: Whether a later job may fare better.
        self.passing = passing
        self.reason = reason
        self._device = name.upper()
        remedy = (
            phrase("Close other programs and try again, or use the CPU.")
            if passing
            else phrase("Use the CPU, or update the {device}'s driver.", device=self._device)
        )
        super().__init__(sentences(reason, remedy))

    def notice(self, instead: str) -> str:
        """What to tell the user when another device steps in."""
        cover = phrase("Instead, the {device} does the work and nothing is lost.", device=instead.upper())
        outlook = (
            phrase("A later job tries the {device} again.", device=self._device)
            if self.passing
            else phrase("`stillvoice doctor` tells more.")
        )
        return sentences(self.reason, cover, outlook)


class Absent(Unavailable):
    """The driver knows of no such device."""

    def __init__(self, name: str, advice: str) -> None:
        super().__init__(name, advice)
        self.args = (advice,)

    def notice(self, instead: str) -> str:
        return str(self)


class Remote:
    """Starts at once. The child has one request at a time, and replies are handled only in `poll`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.device: Device | None = None
        #: The seconds that each graph has spent in the compiler.
        self.compile_seconds: dict[str, float] = {}
        self._busy, self._busy_since = messages.Busy(START_SECONDS), 0.0
        self._prepared: set[Work] = set()
        self._request: messages.Request | None = None
        self._record: FaultRecord | None = None
        self._closed = False
        try:
            self.link = Link(name)
        except OSError as error:
            reason = phrase(
                "The {device} could not get a process of its own ({detail}).",
                device=name.upper(),
                detail=error.strerror,
            )
            raise Unavailable(name, reason, passing=True) from error
        weakref.finalize(self, self.link.let_go)
        self._ask(messages.Open(name))

    @property
    def compiling(self) -> bool:
        return self._busy.compiling

    @property
    def note(self) -> str:
        """Why the compile waits, if it does."""
        return self._busy.note

    @property
    def lapsed(self) -> bool:
        """Whether the child was ended, or went away while it had nothing to do, which is no fault."""
        return self._closed or (self._request is None and not self.link.alive)

    def wait_for_device(self, monitor: Monitor) -> Device:
        while self.device is None:
            monitor.check()
            self.poll(POLL_SECONDS)
        return self.device

    def get_ready(self, work: Work, *, insist: bool, timeout: float = 0.0) -> bool:
        """Move the child towards being ready for such work, and say whether it is."""
        while True:
            if self._request is None:
                if work in self._prepared:
                    return True
                self._ask(messages.Prepare(work, insist), work)
            if self.poll(timeout) is None:
                return False
            timeout = 0.0

    def recognize(
        self, work: ModelWork, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        with closing(self._replies(messages.Recognize(work, job), monitor.check)) as replies:
            for reply in replies:
                if isinstance(reply, messages.Want):
                    self.link.send(messages.Feed(next(windows, None)))
                elif isinstance(reply, WindowResult):
                    yield reply

    def analyse(self, work: SpeakerWork, block: Block, check: Check) -> BlockResult:
        replies = self._replies(messages.Analyse(work, block), check)
        (result,) = (reply for reply in replies if isinstance(reply, BlockResult))
        return result

    def poll(self, timeout: float) -> messages.Reply | None:
        reply = self.link.receive(timeout)
        match reply:
            case None if self._request and self.link.silence > self._busy.seconds:
                starved, device = memory.is_exhausted(), self.name.upper()
                reason = (
                    phrase("The {device} stopped answering while memory was short.", device=device)
                    if starved
                    else phrase("The {device} stopped answering.", device=device)
                )
                raise self._fail(messages.Failed(reason, passing=starved, new=True))
            case messages.Failed():
                raise self._fail(reply)
            case messages.Missing(advice):
                self.kill()
                raise Absent(self.name, advice)
            case messages.Busy():
                self._set_busy(reply)
            case Device():
                self.device, self._request = reply, None
            case messages.Done():
                if isinstance(self._request, messages.Prepare):
                    self._prepared.add(self._request.work)
                self._set_idle()
        return reply

    def close(self) -> None:
        """End the child, unless it is compiling: then it finishes, saves its work and ends by itself."""
        if self._closed:
            return
        with suppress(Unavailable):
            while self._request and self.poll(0):
                pass
        if self.compiling and isinstance(self._request, messages.Prepare):
            self.link.let_go()
            self._closed = True
            self._set_idle()
        else:
            self.kill()

    def kill(self) -> None:
        self.link.kill()
        # A compile that we ended must not be counted as unfinished.
        if self.compiling and self._record:
            self._record.set_unfinished(0)
        self._closed = True
        self._set_idle()

    def _ask(self, request: messages.Request, work: Work | None = None) -> None:
        # The parent records a crash or a hang. The child records all other faults.
        self._record = work.record(self.device) if work and self.device else None
        self._request = request
        self.link.send(request)

    def _replies(
        self, request: messages.Recognize | messages.Analyse, check: Check
    ) -> Generator[messages.Reply | None, None, None]:
        self._ask(request, request.work)
        try:
            while self._request:
                check()
                yield self.poll(POLL_SECONDS)
        finally:
            # `get_ready` discards the remaining replies to this request.
            if self._request:
                self.link.send(messages.Stop())

    def _set_busy(self, busy: messages.Busy) -> None:
        now = time.monotonic()
        if graph := self._busy.graph:
            self.compile_seconds[graph] = self.compile_seconds.get(graph, 0.0) + now - self._busy_since
        self._busy, self._busy_since = busy, now

    def _set_idle(self) -> None:
        self._request = None
        self._set_busy(messages.Busy(self._busy.seconds))

    def _fail(self, failure: messages.Failed) -> Unavailable:
        reason = failure.reason
        if graph := self._busy.graph:
            # Translators: {graph} is the name of a part of a model.
            reason = sentences(reason, phrase("That happened while compiling {graph}.", graph=graph))
        self.kill()
        if failure.new and self._record:
            self._record.remember(reason, passing=failure.passing)
        return Unavailable(self.name, reason, passing=failure.passing)
