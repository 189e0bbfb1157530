"""Ports, casts and the layers that work on int8 weights."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stillvoice_models.runtime.graphs.weights import Weights
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile

Node = Any

#: Added to a score to hide it. Small enough for fp16, large enough that softmax gives exactly zero.
HIDDEN = -1e4
_GELU_MINIMUM = 0.17


class Operand(NamedTuple):
    """Stands for `(values - zero) * scale`."""

    values: Node
    scale: Node | None = None
    zero: int = 0


def cast(x: Node, element_type: str) -> Node:
    return x if x.get_element_type().get_type_name() == element_type else ops.convert(x, element_type)


def reshape(x: Node, shape: Sequence[int]) -> Node:
    return ops.reshape(x, list(shape), False)


def port(name: str, shape: Sequence[int], element_type: str) -> Node:
    parameter = ops.parameter(list(shape), getattr(ov.Type, element_type), name=name)
    parameter.output(0).set_names({name})
    return parameter


def assemble(name: str, inputs: Sequence[Node], outputs: dict[str, Node]) -> ov.Model:
    graph = ov.Model(list(outputs.values()), list(inputs), name)
    for output, output_name in zip(graph.outputs, outputs, strict=True):
        output.set_names({output_name})
    return graph


class Layers:
    """Builds layers from named weights. Activations are [batch, positions, width]."""

    def __init__(self, weights: Weights, profile: Profile, heads: int, *, int8: bool = False) -> None:
        self.weights = weights
        self.profile = profile
        self.heads = heads
        self.int8 = int8 and profile.int8_products is not None

    def constant(self, values: ArrayLike) -> Node:
        dtype = np.float16 if self.profile.compute_type == "f16" else np.float32
        return ops.constant(np.asarray(values, dtype))

    def vector(self, name: str) -> Node:
        return self.constant(self.weights.tensor(name).reshape(1, 1, -1))

    def matrix(self, name: str, index: Any = slice(None), factor: float = 1.0) -> Node:
        values, scale = self.weights.tensor(name)[index], self.weights.scale(name)
        if scale is None:
            return self.constant(values * factor)
        # A bare Constant can share mapped memory, which ops.constant would copy.
        stored = ov.op.Constant(values, shared_memory=True)
        return ops.multiply(
            ops.convert(stored, self.profile.compute_type), self.constant(scale[index] * factor)
        )

    def norm(self, x: Node, name: str) -> Node:
        # MVN, because the square of an activation can overflow fp16.
        normal = ops.mvn(x, ops.constant(np.array([2], np.int32)), True, 1e-5, "inside_sqrt")
        return ops.add(ops.multiply(normal, self.vector(f"{name}.weight")), self.vector(f"{name}.bias"))

    def operand(self, x: Node, *, after_gelu: bool = False) -> Operand:
        """`x` ready for `linear`."""
        return self.rounded(x, after_gelu=after_gelu) if self.int8 else Operand(x)

    def rounded(self, x: Node, *, after_gelu: bool = False) -> Operand:
        """In 8 bits, with a scale for each position."""
        last = [len(x.shape) - 1]
        lowest = self.constant(_GELU_MINIMUM) if after_gelu else ops.negative(ops.reduce_min(x, last, True))
        peak = ops.maximum(ops.maximum(ops.reduce_max(x, last, True), lowest), self.constant(1e-6))
        scaled = ops.multiply(x, ops.divide(self.constant(127), peak))
        # The convolution is fast only on unsigned values.
        zero = 128 if self.profile.int8_products == "convolution" else 0
        if zero:
            scaled = ops.add(scaled, self.constant(zero))
        low, high = self.constant(zero - 128), self.constant(zero + 127)
        rounded = ops.fake_quantize(scaled, low, high, low, high, 256)
        return Operand(rounded, ops.divide(peak, self.constant(127)), zero)

    def linear(self, operand: Operand, name: str, *, scale: float = 1.0, bias: bool = True) -> Node:
        if operand.zero:
            y = self._multiply_unsigned(operand, f"{name}.weight", scale)
        else:
            y = ops.matmul(operand.values, self.matrix(f"{name}.weight", factor=scale), False, True)
        if operand.scale is not None:
            y = ops.multiply(y, operand.scale)
        if not bias:
            return y
        return ops.add(y, self.constant(self.weights.tensor(f"{name}.bias").reshape(1, 1, -1) * scale))

    def _multiply_unsigned(self, operand: Operand, name: str, factor: float) -> Node:
        """The product as a 1x1 convolution. Its channels lie last in memory, so neither transpose copies.

        Without VNNI, products are summed in pairs in 16 bits. That clips only where a frame's peak meets
        a row's largest weights, and costs less accuracy than rounding to 7 bits would.
        """
        rows, positions, width = operand.values.shape
        image = ops.transpose(reshape(operand.values, [1, 1, rows * positions, width]), [0, 3, 1, 2])
        kernel = self.matrix(name, np.s_[:, :, None, None], factor)
        y = ops.convolution(image, kernel, [1, 1], [0, 0], [0, 0], [1, 1])
        sums, scale = self.weights.tensor(name).sum(1, keepdims=True), self.weights.scale(name)
        share_of_zero = operand.zero * factor * (sums if scale is None else sums * scale)
        y = ops.add(y, self.constant(-share_of_zero.reshape(1, -1, 1, 1)))
        return reshape(ops.transpose(y, [0, 2, 3, 1]), [rows, positions, -1])

    def split_heads(self, x: Node, transposed: bool = False) -> Node:
        """[batch, heads, positions, size], or with the last two swapped."""
        batch, positions, _ = x.shape
        split = reshape(x, [batch, positions, self.heads, -1])
        return ops.transpose(split, [0, 2, 3, 1] if transposed else [0, 2, 1, 3])
