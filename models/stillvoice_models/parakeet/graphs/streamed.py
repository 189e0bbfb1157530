"""Streamed layers that multiply in int8 on a CPU without VNNI too."""

from stillvoice_models.parakeet.graphs.int8_convolution import int8_convolution, is_available
from stillvoice_models.runtime.graphs.layers import Node, Operand, reshape
from stillvoice_models.runtime.graphs.streamed import StreamedLayers
from stillvoice_models.runtime.graphs.weights import Weights
from stillvoice_models.runtime.openvino import ops
from stillvoice_models.runtime.profiles import Profile

#: The convolution is fast only on unsigned values.
_ZERO = 128
_SWISH_MINIMUM = 0.28


class MaskedLayers(StreamedLayers):
    """`mask` must hide the last frame."""

    def __init__(
        self, weights: Weights, profile: Profile, heads: int, block: str, mask: Node, *, int8: bool
    ) -> None:
        self._convolves = profile.int8_products == "convolution"
        int8 = int8 and (not self._convolves or is_available())
        super().__init__(weights, profile, heads, block, int8=int8)
        self._mask = mask

    def rounded(self, x: Node, *, after_gelu: bool = False) -> Operand:
        if not self._convolves:
            return super().rounded(x)
        lowest = self.constant(_SWISH_MINIMUM) if after_gelu else ops.negative(ops.reduce_min(x, [2], True))
        peak = ops.maximum(ops.maximum(ops.reduce_max(x, [2], True), lowest), self.constant(1e-6))
        scaled = ops.multiply(x, ops.divide(ops.multiply(self._mask, self.constant(127)), peak))
        # The conversion rounds down.
        values = ops.convert(ops.add(scaled, self.constant(_ZERO + 0.5)), "u8")
        return Operand(values, ops.divide(peak, self.constant(127)), _ZERO)

    def _product(self, operand: Operand, matrix: Node, name: str) -> Node:
        if operand.zero:
            return ops.multiply(_convolved(operand.values, matrix, name), operand.scale)
        return super()._product(operand, matrix, name)


def _convolved(values: Node, matrix: Node, name: str) -> Node:
    """The last frame is all zero, so its sums are the share of `_ZERO` in those of every frame."""
    frames = values.shape[1]
    image = ops.transpose(reshape(values, [1, *values.shape]), [0, 3, 1, 2])
    sums = int8_convolution(image, reshape(matrix, [*matrix.shape, 1, 1]), name)
    sums = reshape(ops.transpose(sums, [0, 2, 3, 1]), [1, frames, -1])
    return ops.subtract(sums, ops.slice(sums, [frames - 1], [frames], [1], [1]))
