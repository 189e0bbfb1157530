"""Layers whose weights are inputs, so that one compiled block serves for all blocks of its kind."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from stillvoice_models.runtime.graphs.layers import Layers, Node, Operand, port, reshape
from stillvoice_models.runtime.graphs.weights import Weights
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile

#: OpenVINO multiplies in int8 only where it finds the weights times a constant.
_TOKEN_SCALE = 0.5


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


def block_inputs(request: ov.InferRequest, weights: Weights, block: str) -> dict[str, ov.Tensor]:
    """The weights with which a streamed graph does this block's work."""
    inputs = [Input.named(port.any_name) for port in request.model_inputs if ":" in port.any_name]
    return {each.name: ov.Tensor(each.of(weights, block), shared_memory=True) for each in inputs}


class StreamedLayers(Layers):
    """Takes the shapes from `block`. For the CPU, which reads the inputs where they are mapped."""

    def __init__(self, weights: Weights, profile: Profile, heads: int, block: str, *, int8: bool) -> None:
        super().__init__(weights, profile, heads, int8=int8)
        self.ports: list[Node] = []
        self._block = block

    def vector(self, name: str) -> Node:
        return reshape(self._port(name, "values"), [1, 1, -1])

    def matrix(self, name: str, index: Any = slice(None), factor: float = 1.0) -> Node:
        assert factor == 1
        values = self._port(name, "values", index)
        if self.weights.scale(name) is None:
            return values
        return ops.multiply(ops.convert(values, "f32"), self._port(name, "scale", index))

    def linear(self, operand: Operand, name: str, *, scale: float = 1.0, bias: bool = True) -> Node:
        def scaled(vector: Node) -> Node:
            return vector if scale == 1 else ops.multiply(vector, self.constant(scale))

        weight = f"{name}.weight"
        y = self._product(operand, self._port(weight, "values"), name)
        y = ops.multiply(y, scaled(reshape(self._port(weight, "scale"), [1, 1, -1])))
        return ops.add(y, scaled(self.vector(f"{name}.bias"))) if bias else y

    def _product(self, operand: Operand, matrix: Node, name: str) -> Node:
        """With the int8 matrix as it is stored, without its rows' scales."""
        if operand.scale is None:
            return ops.matmul(operand.values, ops.convert(matrix, "f32"), False, True)
        matrix = ops.multiply(ops.convert(matrix, "f32"), self.constant(_TOKEN_SCALE))
        y = ops.matmul(operand.values, matrix, False, True)
        return ops.multiply(y, ops.divide(operand.scale, self.constant(_TOKEN_SCALE)))

    def _port(self, name: str, part: str, rows: slice = slice(None)) -> Node:
        start, stop, _ = rows.indices(len(self.weights.tensor(name)))
        wanted = Input(name.removeprefix(f"{self._block}."), part, start, stop)
        values = wanted.of(self.weights, self._block)
        self.ports.append(port(wanted.name, values.shape, "i8" if values.itemsize == 1 else "f32"))
        return self.ports[-1]
