"""Compiled Conformer encoders, keyed by the frames that they take."""

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.parakeet.architecture import MOST_FRAMES, block_name
from stillvoice_models.parakeet.graphs.conformer import ConformerGraph, StreamedBlockGraph
from stillvoice_models.parakeet.graphs.streamed import Input
from stillvoice_models.parakeet.model import Model
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.openvino import ov

_CPU_LENGTHS = (48, 96, 144, 192, 256, 320, 352, MOST_FRAMES)
#: From this length of recording on, packed weights win back their compile on a CPU without VNNI.
_SECONDS_TO_PACK = 75
#: There, a longer window is quicker padded for the packed encoder than streamed at its own length.
_MOST_STREAMED = 144
#: A compile holds its weights twice, so the CPU packs a few blocks at a time.
_PACKED_BLOCKS = 6

#: A compiled graph, and the weights to give it if it has none of its own.
Stage = tuple[ov.InferRequest, dict[str, ov.Tensor]]


class EncoderCache:
    """Each encoder compiles on first request, in one of two forms.

    A *streamed* encoder is one compiled block, run with each block's weights in turn. Its lengths share
    the mapped weights, so the CPU has several. A *packed* one has its own copy, in the order that the device
    reads fastest. An NPU or GPU has only that. A CPU without VNNI multiplies in int8 only with packed
    weights, so it compiles one for the full windows of a long job.
    """

    def __init__(self, compiler: Compiler, model: Model, int8: bool) -> None:
        self._compiler = compiler
        self._model = model
        self._int8 = int8 and compiler.profile.int8_products is not None
        self._streams = compiler.profile.compiles_quickly
        self._packs = not self._streams
        self._compiled: dict[int, list[Stage]] = {}
        self.lengths: tuple[int, ...] = _CPU_LENGTHS if self._streams else (MOST_FRAMES,)

    def expect(self, seconds: float | None) -> None:
        """Fits the encoders to a job of this length, which is None if it is not known."""
        gains = self._int8 and self._compiler.profile.int8_products == "convolution"
        if gains and not self._packs and (seconds is None or seconds >= _SECONDS_TO_PACK):
            self._packs = True
            self.lengths = (*(length for length in _CPU_LENGTHS if length <= _MOST_STREAMED), MOST_FRAMES)
            self._compiled = {n: stages for n, stages in self._compiled.items() if n <= _MOST_STREAMED}

    def padded_length(self, frames: int) -> int:
        if not 1 <= frames <= MOST_FRAMES:
            raise ValueError(f"The encoder takes 1 to {MOST_FRAMES} frames, not {frames}.")
        return next(length for length in self.lengths if length >= frames)

    def graphs(self, frames: int) -> list[ConformerGraph | StreamedBlockGraph]:
        model, length, int8 = self._model, self.padded_length(frames), self._int8
        blocks = range(model.architecture.blocks)
        if not self._packs or length < MOST_FRAMES:
            return [
                StreamedBlockGraph(model, length, int8),
                ConformerGraph(model, length, blocks[len(blocks) :]),
            ]
        size = _PACKED_BLOCKS if self._streams else len(blocks)
        return [ConformerGraph(model, length, blocks[start : start + size], int8) for start in blocks[::size]]

    def get(self, frames: int, check: inference.Check = lambda: None) -> list[Stage]:
        length = self.padded_length(frames)
        if length not in self._compiled:
            stages = []
            for graph in self.graphs(length):
                check()
                stages += self._stages(graph)
            self._compiled[length] = stages
        return self._compiled[length]

    def run(self, subsampled: Floats, check: inference.Check) -> Floats:
        """From [frames, width] to [frames, predictor width]. It can be cancelled between stages."""
        frames, length = len(subsampled), self.padded_length(len(subsampled))
        x = np.pad(subsampled, ((0, length - frames), (0, 0)))
        for request, weights in self.get(length, check):
            check()
            request.get_tensor("input").data[0] = x
            request.get_tensor("mask").data[0, :, 0] = np.arange(length) < frames
            inference.run(request, weights)
            x = request.get_tensor("output").data[0]
            if weights and self._packs:
                # Or the process would hold all the weights twice.
                self._model.weights.release()
        return inference.finite(x[:frames].copy())

    def _stages(self, graph: ConformerGraph | StreamedBlockGraph) -> list[Stage]:
        request = self._compiler.compile(graph).create_infer_request()
        if isinstance(graph, ConformerGraph):
            return [(request, {})]
        inputs = [Input.named(port.any_name) for port in request.model_inputs[2:]]
        weights = self._model.weights
        return [
            (request, {each.name: ov.Tensor(each.of(weights, block), shared_memory=True) for each in inputs})
            for block in map(block_name, range(self._model.architecture.blocks))
        ]
