"""Parakeet's compiled graphs. Each compiles when it is first needed."""

from functools import cached_property

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.parakeet.architecture import SUBSAMPLING
from stillvoice_models.parakeet.encoder_cache import EncoderCache
from stillvoice_models.parakeet.graphs.step import StepGraph
from stillvoice_models.parakeet.graphs.subsampling import CHUNK, MEL_FRAMES, SubsamplingGraph
from stillvoice_models.parakeet.model import Model
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import ov


class Network:
    """`int8` lets the encoder multiply in int8. The steps run where `step_compiler` says, if it is given."""

    def __init__(
        self, compiler: Compiler, model: Model, *, int8: bool, step_compiler: Compiler | None = None
    ) -> None:
        self.model = model
        self.encoders = EncoderCache(compiler, model, int8)
        self.stepper = Stepper(step_compiler or compiler, model)
        self._compiler = compiler

    def encoder_graphs(self, frames: int) -> list[Graph]:
        """On an NPU or GPU, the same for any number of frames."""
        return [SubsamplingGraph(self.model), *self.encoders.graphs(self.encoders.padded_length(frames))]

    def encode(self, mel: Floats, check: inference.Check = lambda: None) -> Floats:
        """From [mel frames, bins] to `encoder_hidden_states`, projected: [frames, predictor width]."""
        frames = -(-len(mel) // SUBSAMPLING)
        return self.encoders.run(self._subsampled(mel)[:frames], check)

    @cached_property
    def _subsampling(self) -> ov.InferRequest:
        return self._compiler.compile(SubsamplingGraph(self.model)).create_infer_request()

    def _subsampled(self, mel: Floats) -> Floats:
        request, padding = self._subsampling, (SUBSAMPLING, MEL_FRAMES)
        padded, mask = np.pad(mel, (padding, (0, 0))), np.pad(np.ones(len(mel)), padding)
        chunks = []
        for start in range(0, len(mel), CHUNK * SUBSAMPLING):
            request.get_tensor("mel").data[0, 0] = padded[start : start + MEL_FRAMES]
            request.get_tensor("mask").data[0, 0, :, 0] = mask[start : start + MEL_FRAMES]
            inference.run(request, {})
            chunks.append(request.get_tensor("subsampled").data[0].copy())
        return np.concatenate(chunks)


class Stepper:
    """Keeps nothing between steps, so a search can go back to any state."""

    def __init__(self, compiler: Compiler, model: Model) -> None:
        self.graph = StepGraph(model)
        self.architecture = size = model.architecture
        self.first_state = np.zeros((2 * size.predictor_layers, size.predictor_width), np.float32)
        self._compiler = compiler
        self._embeddings = model.weights.tensor("decoder.embedding.weight")
        self._scales = model.weights.scale("decoder.embedding.weight")

    @cached_property
    def _request(self) -> ov.InferRequest:
        return self._compiler.compile(self.graph).create_infer_request()

    @cached_property
    def _ports(self) -> dict[str, Floats]:
        ports = (*self._request.model_inputs, *self._request.model_outputs)
        return {port.any_name: self._request.get_tensor(port).data[0] for port in ports}

    def step(self, token: int, state: Floats, frames: Floats) -> tuple[Floats, Floats]:
        """The logits at the first few of `frames` once `token` is read, and the state that has read it."""
        ports = self._ports
        frames = frames[: len(ports["frames"])]
        ports["embedding"][0] = self._embeddings[token] * (1 if self._scales is None else self._scales[token])
        ports["state"][:] = state
        ports["frames"][: len(frames)] = frames
        inference.run(self._request, {})
        return inference.finite(ports["logits"][: len(frames)].copy()), ports["next_state"].copy()
