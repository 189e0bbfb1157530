"""Gives freed memory back to the system."""

import ctypes
import sys


def return_freed_memory() -> None:
    """A compile and a first inference free hundreds of megabytes, which glibc would keep."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
