"""Keeping our own processes at full speed while nobody looks at them."""

import sys

_POWER_THROTTLING, _VERSION, _EXECUTION_SPEED = 4, 1, 1


def refuse_throttling() -> None:
    """On battery, Windows moves a hidden window and all its descendants to the efficient cores.

    Each process has to opt out for itself.
    """
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        # The kinds of throttling that we decide on, and then those of them that are on.
        state = (ctypes.c_uint32 * 3)(_VERSION, _EXECUTION_SPEED, 0)
        ctypes.windll.kernel32.SetProcessInformation(
            this_process, _POWER_THROTTLING, state, ctypes.sizeof(state)
        )
