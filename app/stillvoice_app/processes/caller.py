"""The window, as a task sees it."""

import math
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

from stillvoice import Progress
from stillvoice_app.processes.messages import Progressed, Report

_SECONDS_BETWEEN_REPORTS = 0.1


class Caller:
    def __init__(self, send: Callable[[Report], None]) -> None:
        self.send = send
        self.cancel = threading.Event()
        self.audio: SimpleQueue[bytes] = SimpleQueue()
        self._last_time = -math.inf
        self._last_phase: object = None

    def report(self, progress: Progress) -> None:
        phase = progress.phase, progress.device, progress.note
        due = time.monotonic() - self._last_time >= _SECONDS_BETWEEN_REPORTS
        # Text comes in bursts, and the last report of a burst is the one that counts.
        if due or phase != self._last_phase or progress.phase == "transcribing":
            self._last_time, self._last_phase = time.monotonic(), phase
            self.send(Progressed(progress))
