"""Compiled Conformer encoders, keyed by the frames that they take."""

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.parakeet.architecture import MOST_FRAMES, block_name
from stillvoice_models.parakeet.graphs.conformer import ConformerGraph, StreamedBlockGraph
from stillvoice_models.parakeet.model import Model
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graphs.streamed import block_inputs
from stillvoice_models.runtime.openvino import ov

_CPU_LENGTHS = (24, 48, 80, 112, 144, 192, 232, 264, 296, 328, 352, MOST_FRAMES)

#: A compiled graph, and the weights to give it if it has none of its own.
Stage = tuple[ov.InferRequest, dict[str, ov.Tensor]]


class EncoderCache:
    """Each encoder compiles on first request. Its last frame is always padding.

    The CPU's are *streamed*: one compiled block, run with each block's mapped weights in turn. That costs
    little time and memory, so it has many lengths. An NPU or GPU has one encoder, which holds its weights.
    """

    def __init__(self, compiler: Compiler, model: Model, int8: bool) -> None:
        self._compiler = compiler
        self._model = model
        self._int8 = int8
        self._streams = compiler.profile.compiles_quickly
        self._compiled: dict[int, list[Stage]] = {}
        self.lengths: tuple[int, ...] = _CPU_LENGTHS if self._streams else (MOST_FRAMES,)

    def padded_length(self, frames: int) -> int:
        if not 1 <= frames < MOST_FRAMES:
            raise ValueError(f"The encoder takes 1 to {MOST_FRAMES - 1} frames, not {frames}.")
        return next(length for length in self.lengths if length > frames)

    def graphs(self, length: int) -> list[ConformerGraph | StreamedBlockGraph]:
        if self._streams:
            return [
                StreamedBlockGraph(self._model, length, self._int8),
                ConformerGraph(self._model, length, 0),
            ]
        return [ConformerGraph(self._model, length, self._model.architecture.blocks)]

    def get(self, length: int) -> list[Stage]:
        if length not in self._compiled:
            self._compiled[length] = [stage for graph in self.graphs(length) for stage in self._stages(graph)]
        return self._compiled[length]

    def run(self, subsampled: Floats, check: inference.Check) -> Floats:
        """From [frames, width] to [frames, predictor width]. It can be cancelled between stages."""
        frames, length = len(subsampled), self.padded_length(len(subsampled))
        x = np.pad(subsampled, ((0, length - frames), (0, 0)))
        for request, weights in self.get(length):
            check()
            request.get_tensor("input").data[0] = x
            request.get_tensor("mask").data[0, :, 0] = np.arange(length) < frames
            inference.run(request, weights)
            x = request.get_tensor("output").data[0]
        return inference.finite(x[:frames].copy())

    def _stages(self, graph: ConformerGraph | StreamedBlockGraph) -> list[Stage]:
        request = self._compiler.compile(graph).create_infer_request()
        if isinstance(graph, ConformerGraph):
            return [(request, {})]
        blocks = map(block_name, range(self._model.architecture.blocks))
        return [(request, block_inputs(request, self._model.weights, block)) for block in blocks]
