"""WeSpeaker's ResNet-34, cut in two where it pools over time.

The trunk is nearly all of the work, and runs once over the speech. Any set of its frames can then be pooled
and put through the head, which is one matrix.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.speakers.graphs.onnx import constants, read_graph
from stillvoice_models.speakers.model import FILTERS, HEAD_ROWS, TRUNK_FRAMES, TRUNK_WIDTH, SpeakerModels

Node = Any

#: The stride of each residual block.
_STRIDES = (1, 1, 1, 2, 1, 1, 1, 2, 1, 1, 1, 1, 1, 2, 1, 1)
#: The activation that 8 bits reach. In every layer, 99.99% of those that speech causes are under 4.
_CEILING = 6.0


@dataclass(frozen=True)
class TrunkGraph(Graph):
    """Filter-bank energies [1, 1, 80, 1000] to features [125, 2560]."""

    models: SpeakerModels
    name = "speaker-trunk"
    weight_count = 5_300_000

    def build(self, profile: Profile) -> ov.Model:
        layers = _Layers(constants(read_graph(self.models.embedding)), int8=profile.int8_products is not None)
        energies = ops.parameter([1, 1, FILTERS, TRUNK_FRAMES], np.float32, name="energies")
        x = ops.relu(layers.convolution(energies, exact=True))
        for stride in _STRIDES:
            x = layers.rounded(x)
            y = layers.convolution(layers.rounded(ops.relu(layers.convolution(x, stride))))
            x = ops.relu(ops.add(y, x if stride == 1 else layers.convolution(x, stride)))
        features = ops.reshape(ops.transpose(x, [0, 3, 1, 2]), [-1, TRUNK_WIDTH], False)
        return ov.Model([features], [energies], self.name)


@dataclass(frozen=True)
class HeadGraph(Graph):
    """The means and deviations of features [8, 5120] to embeddings [8, 256].

    In NumPy this product would wake BLAS threads that compete with inference, and double the time.
    """

    models: SpeakerModels
    name = "speaker-head"
    weight_count = 1_300_000

    def build(self, profile: Profile) -> ov.Model:
        weights = constants(read_graph(self.models.embedding))
        pooled = ops.parameter([HEAD_ROWS, 2 * TRUNK_WIDTH], np.float32, name="pooled")
        product = ops.matmul(pooled, ops.constant(weights["model.seg_1.weight"]), False, True)
        bias = ops.constant(weights["model.seg_1.bias"] - weights["mean_vec"])
        return ov.Model([ops.add(product, bias)], [pooled], self.name)


class _Layers:
    """Takes the export's convolutions in their order. It has folded the batch norms into them."""

    def __init__(self, weights: dict[str, Floats], *, int8: bool) -> None:
        self._int8 = int8
        self._weights: Iterator[tuple[Floats, Floats]] = (
            (weights[f"onnx::Conv_{number}"], weights[f"onnx::Conv_{number + 1}"]) for number in count(367, 3)
        )

    def convolution(self, x: Node, stride: int = 1, *, exact: bool = False) -> Node:
        kernel, bias = next(self._weights)
        weights = _in_8_bits(kernel) if self._int8 and not exact else ops.constant(kernel)
        padding = [kernel.shape[-1] // 2] * 2
        y = ops.convolution(x, weights, [stride] * 2, padding, padding, [1, 1])
        return ops.add(y, ops.constant(bias.reshape(1, -1, 1, 1)))

    def rounded(self, x: Node) -> Node:
        """A fixed ceiling lets the plugin round inside the convolution before, at no cost."""
        if not self._int8:
            return x
        low, high = ops.constant(np.float32(0)), ops.constant(np.float32(_CEILING))
        return ops.fake_quantize(x, low, high, low, high, 256)


def _in_8_bits(kernel: Floats) -> Node:
    scale = np.maximum(np.abs(kernel).max(axis=(1, 2, 3), keepdims=True), np.float32(1e-12)) / 127
    rounded = ops.constant(np.rint(kernel / scale).astype(np.int8))
    return ops.multiply(ops.convert(rounded, "f32"), ops.constant(scale))
