"""Giving each pytest-xdist worker cores of its own."""

import os


def take_own_share():
    """Libraries start a thread for each core that they see, and idle ones spin on other workers' cores.

    Call it before NumPy or OpenVINO loads. Child processes inherit the limits.
    """
    if "PYTEST_XDIST_WORKER" not in os.environ:
        return
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    if hasattr(os, "sched_setaffinity"):
        worker = int(os.environ["PYTEST_XDIST_WORKER"].removeprefix("gw"))
        cores = sorted(os.sched_getaffinity(0))
        shares = min(len(cores), int(os.environ["PYTEST_XDIST_WORKER_COUNT"]))
        os.sched_setaffinity(0, cores[worker % shares :: shares])
