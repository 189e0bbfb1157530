"""The window's handle on the process that makes its captions."""

import json
from itertools import starmap

from PySide6.QtCore import QObject, QProcess, Signal

from stillvoice import LiveUpdate, Options, Word
from stillvoice_models.base import child


class Captions(QObject):
    ready = Signal()
    updated = Signal(object)
    #: Once: with "" when all the audio has captions, or else with what went wrong.
    ended = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running = False
        self._process = QProcess(self)
        self._process.setStandardErrorFile(QProcess.nullDevice())
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._on_exit)
        self._process.errorOccurred.connect(self._on_error)

    @property
    def pid(self) -> int:
        return self._process.processId()

    def start(self, model: str, options: Options) -> None:
        self.running = True
        program, *arguments = child.command("stillvoice_app.processes.captioning")
        self._process.start(program, arguments)
        self.feed(json.dumps({"model": model, "options": vars(options)}).encode() + b"\n")

    def feed(self, pcm: bytes) -> None:
        if self.running:
            self._process.write(pcm)

    def finish(self) -> None:
        self._process.closeWriteChannel()

    def stop(self) -> None:
        """End the process now, with no `ended` signal."""
        self.running = False
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.kill()
            self._process.waitForFinished(2000)
        self._process.close()

    def _read(self) -> None:
        while self.running and self._process.canReadLine():
            try:
                event = json.loads(bytes(self._process.readLine().data()))
                kind = event.pop("event")
            except (ValueError, TypeError, LookupError, AttributeError):
                continue  # Printed by a start-up hook before the pipes became private.
            if kind == "ready":
                self.ready.emit()
            elif kind == "update":
                words = {name: tuple(starmap(Word, event[name])) for name in ("confirmed", "provisional")}
                self.updated.emit(LiveUpdate(**{**event, **words}))
            else:
                self._end(event.get("message", ""))

    def _on_exit(self) -> None:
        self._read()
        self._end("The program that makes them ended unexpectedly.")

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._end("The program that makes them could not start.")

    def _end(self, problem: str) -> None:
        if self.running:
            self.running = False
            self.ended.emit(problem)
