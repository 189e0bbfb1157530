"""A folder whose new recordings are queued once they have been copied in full."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice.audio.folders import recordings_in
from stillvoice.errors import StillvoiceError, attempting
from stillvoice_app.base.background import Background
from stillvoice_app.base.typed_json import UNREADABLE, convert
from stillvoice_app.base.versioned_file import VersionedFile
from stillvoice_models.base.phrases import phrase

VERSION = 1
#: Polled, because change notifications are unreliable on network and synced folders.
POLL_MS = 2000
SETTLE_SECONDS = 5.0

#: Size and modification time.
Stamp = tuple[int, int]


class FolderWatcher(QObject):
    arrived = Signal(object)
    problem = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.file = VersionedFile("watched.json", VERSION)
        self._taken = self.file.read(_parse) or {}
        self._settling: dict[str, tuple[Stamp, float]] = {}
        self._folder = ""
        self._missing = False
        self._background = Background(self)
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    def watch(self, folder: str) -> None:
        """An empty name stops watching."""
        if folder != self._folder:
            self._folder, self._missing, self._settling = folder, False, {}
            self._background.abandon()
            self._timer.stop()
            if folder:
                self._timer.start()

    def _poll(self) -> None:
        if not self._background.busy:
            folder, taken = Path(self._folder), dict(self._taken)
            self._background.run(lambda: _untaken(folder, taken), self._on_scan, self._on_missing)

    def _on_missing(self, error: StillvoiceError) -> None:
        if not self._missing:
            self.problem.emit(str(error))
        self._missing = True

    def _on_scan(self, scan: dict[str, Stamp]) -> None:
        self._missing = False
        now, before = time.monotonic(), self._settling
        self._settling = {
            path: before[path] if path in before and before[path][0] == stamp else (stamp, now)
            for path, stamp in scan.items()
        }
        ready = {
            path: stamp for path, (stamp, since) in self._settling.items() if now - since > SETTLE_SECONDS
        }
        if ready:
            # Queued before being noted: a crash in between repeats a file rather than losing it.
            self.arrived.emit([Path(path) for path in ready])
            self._taken |= ready
            try:
                self.file.write({"taken": self._taken})
            except StillvoiceError as error:
                self.problem.emit(str(error))


def _parse(data: dict[str, Any]) -> dict[str, Stamp]:
    """A stamp that is not understood has only its own recording taken again."""
    taken = {}
    for path, stamp in convert(data["taken"], dict[str, Any]).items():
        with suppress(*UNREADABLE):
            taken[path] = convert(stamp, Stamp)
    return taken


def _untaken(folder: Path, taken: dict[str, Stamp]) -> dict[str, Stamp]:
    failure = phrase("Can't read the watched folder {folder}.", folder=folder)
    with attempting(failure, phrase("Reconnect it or choose another.")):
        next(folder.iterdir(), None)
    found = {}
    for path in recordings_in(folder):
        try:
            status = path.stat()
            stamp = status.st_size, status.st_mtime_ns
            if status.st_size and taken.get(str(path)) != stamp:
                # Windows gives a copy its full size at once, but keeps it locked until it is whole.
                path.open("rb").close()
                found[str(path)] = stamp
        except OSError:
            continue
    return found
