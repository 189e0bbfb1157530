"""Keeping an unattended computer from going to sleep during long work."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

#: No computer falls asleep this soon, and shorter work is spared the import.
_AFTER_SECONDS = 3.0
#: How soon it is noticed that the power cable was pulled or plugged in.
_LOOK_SECONDS = 5.0
#: The size of Windows' SYSTEM_POWER_CAPABILITIES, and the place of AoAc, which means Modern Standby.
_CAPABILITIES_BYTES, _MODERN_STANDBY = 76, 20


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
            while not released.is_set():
                needed = _needs_screen()
                with keep.presenting(on_fail="pass") if needed else nullcontext():
                    while not released.wait(_LOOK_SECONDS) and _needs_screen() == needed:
                        pass


def _needs_screen() -> bool:
    """Modern Standby begins when the screen turns off, and on battery no request delays it for long."""
    if not _has_modern_standby():
        return False
    import psutil

    battery = psutil.sensors_battery()
    return battery is not None and not battery.power_plugged


def _has_modern_standby() -> bool:
    capabilities = bytearray(_CAPABILITIES_BYTES)
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.powrprof.GetPwrCapabilities(
            (ctypes.c_char * len(capabilities)).from_buffer(capabilities)
        )
    return bool(capabilities[_MODERN_STANDBY])
