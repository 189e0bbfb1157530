"""A guess at how fast this computer's processor transcribes, made in a moment and without a model."""

import math
import os
import time

import numpy as np

#: The machine of the catalogue's times: what `core_rate` gives there, and its threads.
REFERENCE_RATE, REFERENCE_THREADS = 215e9, 2
#: Products this small stay on one thread, and a trial is so short that some escape other programs.
_SIZE, _PRODUCTS = 64, 32
_SECONDS, _LEAST_TRIALS = 0.03, 5


def estimate() -> float:
    """How many times as fast as the reference machine this one is."""
    threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return relative_speed(core_rate(), threads or 1)


def relative_speed(rate: float, threads: int) -> float:
    """Further threads count by their square root: many share a core, and all share the memory."""
    share = threads / REFERENCE_THREADS
    return rate / REFERENCE_RATE * min(share, math.sqrt(share))


def core_rate() -> float:
    """The operations a second with which one core multiplies float32 matrices, at its best."""
    left, right, product = np.ones((3, _PRODUCTS, _SIZE, _SIZE), np.float32)
    times: list[float] = []
    while sum(times) < _SECONDS or len(times) < _LEAST_TRIALS:
        began = time.perf_counter()
        np.matmul(left, right, out=product)
        times.append(time.perf_counter() - began)
    return 2 * _PRODUCTS * _SIZE**3 / min(times)
