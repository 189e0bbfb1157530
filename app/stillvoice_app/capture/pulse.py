"""Microphones that PulseAudio has lost.

Qt 6.12 goes on listing them, while PulseAudio moves the recording to another source, even the speakers'.
Where its `pactl` is installed, that is asked instead.
"""

import shutil
import subprocess
import sys

from PySide6.QtCore import QObject, QProcess, Signal

#: Only a source that PulseAudio once had can be lost; Qt may be using another sound system.
_seen: set[bytes] = set()


def lost_sources() -> set[bytes]:
    if not (program := _pactl()):
        return set()
    try:
        listing = subprocess.run(
            [program, "list", "short", "sources"], capture_output=True, timeout=2, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return set()
    present = {name for line in listing.stdout.splitlines() for name in line.split(b"\t")[1:2]}
    _seen.update(present)
    return _seen - present


class RemovalWatcher(QObject):
    removed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process = QProcess(self)
        self._process.setStandardErrorFile(QProcess.nullDevice())
        self._process.readyReadStandardOutput.connect(self._read)

    def start(self) -> None:
        if program := _pactl():
            # Its events are translated otherwise.
            self._process.start("env", ["LC_ALL=C", program, "subscribe"])

    def stop(self) -> None:
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.kill()
            self._process.waitForFinished(2000)

    def _read(self) -> None:
        while self._process.canReadLine():
            if b"'remove' on source #" in bytes(self._process.readLine().data()):
                self.removed.emit()


def _pactl() -> str | None:
    return shutil.which("pactl") if sys.platform == "linux" else None
