"""A window's keys and values in int8. A decoder step waits for memory, and they are most of what it reads.

Each channel is stored as its distance from its mean over the window, in 127ths of the largest distance.
"""

from typing import NamedTuple

from stillvoice_models.runtime.graphs.layers import Layers, Node, cast, reshape
from stillvoice_models.runtime.openvino import ops

#: For each channel: the keys' peak, the values' peak and the values' mean. Softmax ignores the keys' mean.
SCALES = 3
#: Keys lie in blocks of this many frames. The product reads those in one stream, at over twice the speed.
BLOCK = 64


def key_blocks(frames: int) -> int:
    return -(-frames // BLOCK)


class Int8Cache(NamedTuple):
    #: [rows, heads, blocks, size, BLOCK]
    keys: Node
    #: [rows, heads, frames, size]
    values: Node
    #: [rows, heads, SCALES, size]
    scales: Node

    @classmethod
    def of(cls, layers: Layers, keys: Node, values: Node) -> "Int8Cache":
        """From keys and values of [1, frames, width]."""
        keys, key_peak, _ = _rounded(layers, keys)
        values, value_peak, mean = _rounded(layers, values)
        scales = ops.concat([key_peak, value_peak, mean], 1)
        frames = keys.shape[1]
        blocks = key_blocks(frames)
        keys = ops.pad(keys, [0, 0, 0], [0, blocks * BLOCK - frames, 0], "constant")
        keys = ops.transpose(reshape(keys, [1, blocks, BLOCK, layers.heads, -1]), [0, 3, 1, 4, 2])
        return cls(keys, *map(layers.split_heads, (values, scales)))

    def scores(self, layers: Layers, queries: Node) -> Node:
        rows, heads, count, size = queries.shape
        queries = ops.multiply(cast(queries, "f32"), self._scale(0))
        scaled = layers.rounded(reshape(queries, [rows, heads, 1, count, size]))
        scores = ops.matmul(scaled.values, _fractions(layers, self.keys), False, False)
        scores = ops.transpose(ops.multiply(scores, scaled.scale), [0, 1, 3, 2, 4])
        return ops.slice(reshape(scores, [rows, heads, count, -1]), [0], [self.values.shape[2]], [1], [3])

    def attended(self, layers: Layers, attention: Node) -> Node:
        """A weight that rounds to zero counts as one on the mean, so faint attention is not lost."""
        step = ops.divide(ops.reduce_max(attention, [3], True), layers.constant(255))
        low, high = layers.constant(0), layers.constant(255)
        weights = ops.fake_quantize(ops.divide(attention, step), low, high, low, high, 256)
        sums = ops.matmul(weights, _fractions(layers, self.values), False, False)
        return ops.add(ops.multiply(ops.multiply(sums, step), self._scale(1)), self._scale(2))

    def _scale(self, index: int) -> Node:
        return ops.slice(self.scales, [index], [index + 1], [1], [2])


def _rounded(layers: Layers, x: Node) -> tuple[Node, Node, Node]:
    mean = ops.reduce_mean(x, [1], True)
    centred = ops.subtract(x, mean)
    peak = ops.maximum(ops.reduce_max(ops.abs(centred), [1], True), layers.constant(1e-6))
    steps = ops.round(ops.multiply(centred, ops.divide(layers.constant(127), peak)), "half_to_even")
    return cast(ops.clamp(steps, -127, 127), "i8"), peak, mean


def _fractions(layers: Layers, stored: Node) -> Node:
    """OpenVINO takes this pattern to mean that the product is to be made in int8."""
    return ops.multiply(cast(stored, "f32"), layers.constant(1 / 127))
