"""The window's handle on a worker process."""

import json
import logging
import time

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from stillvoice_app.processes import ENDINGS, Message
from stillvoice_models.base import child

#: How long a cancelled worker has to stop by itself before it is killed.
GRACE_MS = 1200
#: A resumed job replays thousands of segments at once; the window gets a turn this often.
_READ_SECONDS = 0.015

log = logging.getLogger(__name__)


class Worker(QObject):
    """Runs one task at a time in a process that stays alive between tasks."""

    reported = Signal(object)
    #: Once for each task. Its "event" is one of ENDINGS, or "crashed".
    ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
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

    @property
    def pid(self) -> int:
        """0 when no process is running."""
        return self._process.processId()

    def submit(self, request: Message) -> None:
        self.busy, self._cancelling = True, False
        if self._process.state() == QProcess.ProcessState.NotRunning:
            program, *arguments = child.command("stillvoice_app.processes.serve")
            self._process.start(program, arguments)
        self._send(request)

    def cancel(self) -> None:
        if self.busy and not self._cancelling:
            self._cancelling = True
            self._send({"task": "cancel"})
            self._grace.start()

    def stop(self) -> None:
        """End the process now, with no `ended` signal. The next task starts another."""
        self.busy = False
        self._grace.stop()
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.kill()
            self._process.waitForFinished(2000)
        self._process.close()

    def _send(self, message: Message) -> None:
        if self._process.isOpen():
            self._process.write(json.dumps(message).encode() + b"\n")

    def _read(self) -> None:
        deadline = time.monotonic() + _READ_SECONDS
        while self.busy and self._process.canReadLine():
            if time.monotonic() > deadline:
                self._read_on.start()
                return
            try:
                event = json.loads(bytes(self._process.readLine().data()))
            except ValueError:
                continue  # Printed by a start-up hook before the pipes became private.
            if not isinstance(event, dict):
                continue
            if event.get("event") in ENDINGS:
                self._end(event)
            elif not self._cancelling:
                self.reported.emit(event)
        if self.busy and self._process.state() == QProcess.ProcessState.NotRunning:
            self._end({"event": "cancelled" if self._cancelling else "crashed"})

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._read_on.start()

    def _end(self, ending: Message) -> None:
        self.busy = False
        self._grace.stop()
        if ending["event"] == "crashed":
            log.error("worker ended: %s, code %s", self._process.error().name, self._process.exitCode())
        elif ending["event"] == "failed":
            log.error("task failed: %s\n%s", ending["kind"], ending.get("frames", ""))
        self.ended.emit(ending)
