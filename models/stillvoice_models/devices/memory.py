"""How much memory a compile needs, and how much is free."""

import psutil

from stillvoice_models.runtime.graph import Graph

#: Fitted to turbo's encoder, whose 629 million weights take up to 3.7 GB, and a quarter of them 1.2 GB.
_COMPILER_BYTES = 500e6
_BYTES_A_WEIGHT = 5
#: Fitted to a job on the CPU, which takes 1.1 GB with small and 1.9 GB with turbo.
_JOB_BYTES = 950e6
_JOB_BYTES_A_WEIGHT = 1.5
#: With less than this free, the computer is swapping, and anything may seem to hang.
_EXHAUSTED_BYTES = 200e6


def free_bytes() -> int:
    """What a program can take without swapping."""
    return psutil.virtual_memory().available


def is_exhausted() -> bool:
    return free_bytes() < _EXHAUSTED_BYTES


def compile_bytes(graph: Graph) -> float:
    """An estimate, for the NPU's compiler."""
    return _COMPILER_BYTES + _BYTES_A_WEIGHT * graph.weight_count


def cpu_job_bytes(graph: Graph) -> float:
    """For the CPU job that starts during this compile. It is counted with the encoder, compiled first."""
    return _JOB_BYTES + _JOB_BYTES_A_WEIGHT * graph.weight_count if graph.encoder_layers else 0.0
