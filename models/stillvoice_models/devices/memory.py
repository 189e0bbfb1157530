"""How much memory a compile needs, and how much is free."""

import psutil

from stillvoice_models.runtime.graph import Graph
from stillvoice_models.whisper.graphs.decoder import DecoderGraph
from stillvoice_models.whisper.graphs.encoder import EncoderGraph

#: Fitted to turbo's encoder, whose 629 million weights take up to 3.7 GB, and a quarter of them 1.2 GB.
_COMPILER_BYTES, _BYTES_A_WEIGHT = 500e6, 5
#: Fitted to a job on the CPU, which takes 1.1 GB with small and 1.9 GB with turbo.
_JOB_BYTES, _JOB_BYTES_A_WEIGHT = 950e6, 1.5
#: With less than this free, the computer is swapping, and anything may seem to hang.
_EXHAUSTED_BYTES = 200e6


def free_bytes() -> int:
    """What a program can take without swapping."""
    return psutil.virtual_memory().available


def is_exhausted() -> bool:
    return free_bytes() < _EXHAUSTED_BYTES


def compile_bytes(graph: Graph) -> float:
    """An estimate, for the NPU's compiler."""
    return _COMPILER_BYTES + _BYTES_A_WEIGHT * _weights(graph)


def cpu_job_bytes(graph: Graph) -> float:
    """For the job that starts beside this compile. That is the encoder's, which comes first."""
    return _JOB_BYTES + _JOB_BYTES_A_WEIGHT * _weights(graph) if isinstance(graph, EncoderGraph) else 0.0


def _weights(graph: Graph) -> int:
    weights = 0
    if isinstance(graph, EncoderGraph):
        size = graph.model.dimensions
        weights = 12 * size.width**2 * size.encoder_layers
    elif isinstance(graph, DecoderGraph):
        size = graph.model.dimensions
        weights = 14 * size.width**2 * size.decoder_layers + size.vocabulary * size.width
    return weights
