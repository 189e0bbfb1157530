"""Keeping an unattended computer from going to sleep during long work. The screen may still turn off."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

#: No computer falls asleep this soon, and shorter work is spared the import.
_AFTER_SECONDS = 3.0


class Awake:
    """The system is asked from a thread, since a desktop can take seconds to answer."""

    def __init__(self) -> None:
        self._released: threading.Event | None = None

    def keep(self, wanted: bool) -> None:
        if wanted and not self._released:
            self._released = threading.Event()
            threading.Thread(target=_hold, args=[self._released], name="awake", daemon=True).start()
        elif self._released and not wanted:
            self._released.set()
            self._released = None


@contextmanager
def staying_awake() -> Iterator[None]:
    (awake := Awake()).keep(True)
    try:
        yield
    finally:
        awake.keep(False)


def _hold(released: threading.Event) -> None:
    if not released.wait(_AFTER_SECONDS):
        from wakepy import keep

        # A server has nobody to ask, and a desktop may have gone by the end. Neither is the work's concern.
        with suppress(Exception), keep.running(on_fail="pass"):
            released.wait()
