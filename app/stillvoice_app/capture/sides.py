"""Keeping the two sides of a call in step, though each comes from a sound card with a clock of its own."""

import threading

from stillvoice.audio import SAMPLE_RATE
from stillvoice_app.capture.pcm import interleaved

#: A side that is this far behind for all of `_WATCH_SECONDS` is really behind, and not just delivered late.
_TOLERANCE_BYTES = 2 * SAMPLE_RATE * 40 // 1000
_WATCH_SECONDS = 1.0


class Sides:
    """The microphone sets the pace. No sound is dropped: the side that falls behind is given silence."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._near, self._far = bytearray(), bytearray()
        self._begun = False
        #: Since when the microphone has been waiting for the far side; None once that has delivered.
        self._waiting: float | None = -_WATCH_SECONDS
        #: By how many bytes the microphone has led since `_watched`.
        self._leads: list[int] = []
        self._watched = 0.0

    def add_far(self, pcm: bytes) -> None:
        """From any thread. The recording begins with the microphone."""
        with self._lock:
            if self._begun:
                self._far += pcm
                self._waiting = None

    def add_near(self, pcm: bytes, now: float) -> bytes:
        """Returns the stereo PCM that is now complete. `now` is a monotonic time."""
        with self._lock:
            self._begun = True
            self._near += pcm
            self._waiting = now if self._waiting is None else self._waiting
            if now - self._waiting >= _WATCH_SECONDS:
                self._leads, self._watched = [], now
                return self._take(len(self._near))
            self._leads.append(len(self._near) - len(self._far))
            if now - self._watched >= _WATCH_SECONDS:
                self._catch_up(min(self._leads), max(self._leads))
                self._leads, self._watched = [len(self._near) - len(self._far)], now
            return self._take(min(len(self._near), len(self._far)))

    def rest(self) -> bytes:
        with self._lock:
            return self._take(max(len(self._near), len(self._far)))

    def _catch_up(self, least: int, most: int) -> None:
        if least > _TOLERANCE_BYTES:
            self._far += bytes(least)
        elif most < -_TOLERANCE_BYTES:
            self._near += bytes(-most)

    def _take(self, size: int) -> bytes:
        near, far = (bytes(side[:size]).ljust(size, b"\0") for side in (self._near, self._far))
        del self._near[:size], self._far[:size]
        return interleaved(near, far)
