"""One accelerator from job to job: whether it is ready, whether it gets another try, and what to tell."""

import time

from stillvoice.recognizers.accelerator.remote import POLL_SECONDS, Absent, Remote, Unavailable
from stillvoice.recognizers.accelerator.work import SpeakerWork, Work
from stillvoice.transcript import Notice
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.devices.discovery import Device

#: Loading a cached model takes seconds, and so would starting the CPU. Past this, the CPU starts anyway.
PATIENCE_SECONDS = 10.0


class Supervisor:
    """With `insist`, a failure is raised. Without, the device is given up for the rest of the job."""

    def __init__(self, name: str, *, insist: bool) -> None:
        self.name = name
        self.insist = insist
        #: Whether the device is tried despite a fault on record, or too little memory.
        self.tries_anyway = insist
        self.remote = Remote(name)
        self.given_up = False
        self._device: Device | None = None
        #: Work that met a lasting fault. None stands for all work.
        self._hopeless: set[Work | None] = set()
        self._patience = PATIENCE_SECONDS
        self._announced: set[str] = set()
        self._news: list[str] = []
        self._failure: Unavailable | None = None

    def begin(self, work: Work) -> None:
        """A job starts. After a passing fault in an earlier job, the device is tried again."""
        if self.given_up:
            self._patience = PATIENCE_SECONDS
        self.given_up = bool(self._hopeless & {work, None})

    def find_device(self, monitor: Monitor) -> Device | None:
        """None if it has been given up."""
        if not self.given_up and self._device is None:
            try:
                self._device = self._living_remote().wait_for_device(monitor)
            except Unavailable as failure:
                # Only `fastest` looks for a GPU unasked, and many computers have none of Intel's.
                self.give_up(None, failure, tell=self.name != "gpu" or not isinstance(failure, Absent))
        return None if self.given_up else self._device

    def wait_until_ready(self, work: Work, monitor: Monitor, for_compile: float | None = None) -> bool:
        """With `for_compile`, it waits so many seconds for a compile, and for all of the loading."""
        note, compiled_for = "", 0.0
        while True:
            started = time.monotonic()
            if self.is_ready(work, POLL_SECONDS):
                self._patience = PATIENCE_SECONDS
                # A compile that the job waited for needs no notice.
                self._forget_compile()
                return True
            if self.given_up:
                return False
            remote, waited = self.remote, time.monotonic() - started
            self._patience -= waited
            compiled_for += waited * remote.compiling
            if self.insist and remote.note and remote.note == note:
                monitor.check()
            else:
                # Where the CPU steps in, the note is a notice instead.
                note = remote.note if self.insist else ""
                phase = Progress("compiling" if remote.compiling else "loading", device=self.name, note=note)
                monitor.report(phase)
            out_of_patience = for_compile is None and self._patience <= 0
            if not self.insist and (
                out_of_patience or (remote.compiling and compiled_for >= (for_compile or 0))
            ):
                return False

    def is_ready(self, work: Work, timeout: float = 0.0) -> bool:
        if self.given_up:
            return False
        try:
            ready = self._living_remote().get_ready(work, insist=self.tries_anyway, timeout=timeout)
        except Unavailable as failure:
            self.give_up(work, failure)
            return False
        if not ready and self.remote.compiling and not self.insist:
            self._announce(_being_compiled(work, self.name.upper()))
            self._announce(self.remote.note)
        return ready

    def give_up(self, work: Work | None, failure: Unavailable, *, tell: bool = True) -> None:
        if self.insist:
            raise failure
        self.given_up, self._failure = True, failure if tell else None
        self._forget_compile()
        if self.remote.device:
            if not failure.passing:
                self._hopeless.add(work)
        # A device that was found earlier may be missing only while its driver restarts.
        elif not failure.passing and self._device is None:
            self._hopeless.add(None)

    def take_notices(self, instead: str) -> list[Notice]:
        """What the user has not been told yet, now that the device `instead` does the work."""
        told = [*self._news, *([self._failure.notice(instead)] if self._failure else [])]
        self._news, self._failure = [], None
        return [Notice("device", message) for message in told]

    def end_compile(self) -> None:
        """The graphs that are finished stay in the cache."""
        if self.remote.compiling:
            self.remote.kill()
            self._forget_compile()

    def close(self) -> None:
        """A later job starts another process."""
        self.remote.close()

    def _living_remote(self) -> Remote:
        self._device = self.remote.device or self._device
        if self.remote.lapsed:
            self.remote = Remote(self.name)
        return self.remote

    def _announce(self, message: str) -> None:
        if message and message not in self._announced:
            self._announced.add(message)
            self._news.append(message)

    def _forget_compile(self) -> None:
        self._announced.clear()
        self._news.clear()


def _being_compiled(work: Work, device: str) -> str:
    news = (
        phrase("The speaker models are being compiled for the {device}, once.", device=device)
        if isinstance(work, SpeakerWork)
        else phrase("The model is being compiled for the {device}, once.", device=device)
    )
    outlook = phrase(
        "The job goes on meanwhile; if it ends first, the compile continues in the background "
        "for some minutes."
    )
    return sentences(news, outlook)
