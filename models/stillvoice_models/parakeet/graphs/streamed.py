"""Layers whose weights are inputs, so that one compiled block serves for all of the encoder's blocks."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from stillvoice_models.parakeet.graphs.int8_convolution import int8_convolution, is_available
from stillvoice_models.runtime.graphs.layers import Layers, Node, Operand, port, reshape
from stillvoice_models.runtime.graphs.weights import Weights
from stillvoice_models.runtime.openvino import ops
from stillvoice_models.runtime.profiles import Profile

#: OpenVINO multiplies in int8 only where it finds the weights times a constant.
_TOKEN_SCALE = 0.5
#: The convolution is fast only on unsigned values.
_ZERO = 128
_SWISH_MINIMUM = 0.28


class Input(NamedTuple):
    """Names a port after what it is to be given: rows of a block's tensor, or their scales."""

    tensor: str
    part: str
    start: int
    stop: int

    @classmethod
    def named(cls, name: str) -> "Input":
        tensor, part, start, stop = name.split(":")
        return cls(tensor, part, int(start), int(stop))

    @property
    def name(self) -> str:
        return ":".join(map(str, self))

    def of(self, weights: Weights, block: str) -> NDArray[Any]:
        name = f"{block}.{self.tensor}"
        values = weights.scale(name) if self.part == "scale" else weights.tensor(name)
        assert values is not None
        return values[self.start : self.stop]


class StreamedLayers(Layers):
    """Takes the shapes from `block`. For the CPU, which reads the inputs where they are mapped.

    `mask` must hide the last frame.
    """

    def __init__(
        self, weights: Weights, profile: Profile, heads: int, block: str, mask: Node, *, int8: bool
    ) -> None:
        self._convolves = profile.int8_products == "convolution"
        super().__init__(weights, profile, heads, int8=int8 and (not self._convolves or is_available()))
        self.ports: list[Node] = []
        self._block = block
        self._mask = mask

    def vector(self, name: str) -> Node:
        return reshape(self._port(name, "values"), [1, 1, -1])

    def matrix(self, name: str, index: Any = slice(None), factor: float = 1.0) -> Node:
        assert factor == 1
        values = self._port(name, "values", index)
        if self.weights.scale(name) is None:
            return values
        return ops.multiply(ops.convert(values, "f32"), self._port(name, "scale", index))

    def rounded(self, x: Node, *, after_gelu: bool = False) -> Operand:
        if not self._convolves:
            return super().rounded(x)
        lowest = self.constant(_SWISH_MINIMUM) if after_gelu else ops.negative(ops.reduce_min(x, [2], True))
        peak = ops.maximum(ops.maximum(ops.reduce_max(x, [2], True), lowest), self.constant(1e-6))
        scaled = ops.multiply(x, ops.divide(ops.multiply(self._mask, self.constant(127)), peak))
        # The conversion rounds down.
        values = ops.convert(ops.add(scaled, self.constant(_ZERO + 0.5)), "u8")
        return Operand(values, ops.divide(peak, self.constant(127)), _ZERO)

    def linear(self, operand: Operand, name: str, *, scale: float = 1.0, bias: bool = True) -> Node:
        assert scale == 1
        assert not bias
        weight = f"{name}.weight"
        matrix = self._port(weight, "values")
        if operand.zero:
            y = ops.multiply(_convolved(operand.values, matrix, name), operand.scale)
        elif operand.scale is None:
            y = ops.matmul(operand.values, ops.convert(matrix, "f32"), False, True)
        else:
            matrix = ops.multiply(ops.convert(matrix, "f32"), self.constant(_TOKEN_SCALE))
            y = ops.matmul(operand.values, matrix, False, True)
            y = ops.multiply(y, ops.divide(operand.scale, self.constant(_TOKEN_SCALE)))
        return ops.multiply(y, reshape(self._port(weight, "scale"), [1, 1, -1]))

    def _port(self, name: str, part: str, rows: slice = slice(None)) -> Node:
        start, stop, _ = rows.indices(len(self.weights.tensor(name)))
        wanted = Input(name.removeprefix(f"{self._block}."), part, start, stop)
        values = wanted.of(self.weights, self._block)
        self.ports.append(port(wanted.name, values.shape, "i8" if values.itemsize == 1 else "f32"))
        return self.ports[-1]


def _convolved(values: Node, matrix: Node, name: str) -> Node:
    """The last frame is all zero, so its sums are the share of `_ZERO` in those of every frame."""
    frames = values.shape[1]
    image = ops.transpose(reshape(values, [1, *values.shape]), [0, 3, 1, 2])
    sums = int8_convolution(image, reshape(matrix, [*matrix.shape, 1, 1]), name)
    sums = reshape(ops.transpose(sums, [0, 2, 3, 1]), [1, frames, -1])
    return ops.subtract(sums, ops.slice(sums, [frames - 1], [frames], [1], [1]))
