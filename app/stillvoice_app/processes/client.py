"""The window's handle on a worker process."""

import logging
import time

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from stillvoice_app.base.typed_json import UNREADABLE, decode, encode
from stillvoice_app.processes.messages import Cancel, Ending, Failed, Report, Request, Serve, Stopped, Task
from stillvoice_models.base import child

#: How long a cancelled worker has to stop by itself before it is killed.
GRACE_MS = 1200
#: A resumed job replays thousands of segments at once; the window gets a turn this often.
_READ_SECONDS = 0.015

log = logging.getLogger(__name__)


class Worker(QObject):
    """Runs one task at a time in a process that stays alive between tasks."""

    reported = Signal(object)
    #: Once for each task, with its `Ending`.
    ended = Signal(object)

    def __init__(self, parent: QObject | None = None, command: list[str] | None = None) -> None:
        """`command` starts another child that speaks a worker's messages."""
        super().__init__(parent)
        self._command = command
        self.busy = False
        self._cancelling = False
        self._process = QProcess(self)
        self._process.setStandardErrorFile(QProcess.nullDevice())
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._read)
        self._process.errorOccurred.connect(self._on_error)
        self._grace = QTimer(self, singleShot=True, interval=GRACE_MS)
        self._grace.timeout.connect(self._process.kill)
        self._read_on = QTimer(self, singleShot=True, interval=0)
        self._read_on.timeout.connect(self._read)

    def submit(self, task: Task | Serve) -> None:
        self.busy, self._cancelling = True, False
        if self._process.state() == QProcess.ProcessState.NotRunning:
            program, *arguments = self._command or child.command("stillvoice_app.processes.serve")
            self._process.start(program, arguments)
        self.send(task)

    def cancel(self) -> None:
        if self.busy and not self._cancelling:
            self._cancelling = True
            self.send(Cancel())
            self._grace.start()

    def stop(self) -> None:
        """End the process now, with no `ended` signal. The next task starts another."""
        self.busy = False
        self._grace.stop()
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.kill()
            self._process.waitForFinished(2000)
        self._process.close()

    def send(self, request: Request | Serve) -> None:
        if self.busy and self._process.isOpen():
            self._process.write(encode(request) + b"\n")

    def _read(self) -> None:
        deadline = time.monotonic() + _READ_SECONDS
        while self.busy and self._process.canReadLine():
            if time.monotonic() > deadline:
                self._read_on.start()
                return
            try:
                message = decode(bytes(self._process.readLine().data()), Report | Ending)
            except UNREADABLE:
                continue  # Printed by a start-up hook before the pipes became private.
            if isinstance(message, Ending):
                self._end(message)
            elif not self._cancelling:
                self.reported.emit(message)
        if self.busy and self._process.state() == QProcess.ProcessState.NotRunning:
            self._end(Stopped(crashed=not self._cancelling))

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._read_on.start()

    def _end(self, ending: Ending) -> None:
        self.busy = False
        self._grace.stop()
        if ending == Stopped(crashed=True):
            log.error("worker ended: %s, code %s", self._process.error().name, self._process.exitCode())
        elif isinstance(ending, Failed):
            log.error("task failed: %s", ending.trace)
        self.ended.emit(ending)
