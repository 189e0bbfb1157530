"""One step of the transducer: the predictor reads a token, and the joint network scores the next frames."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from stillvoice_models.parakeet.graphs.graph import ParakeetGraph
from stillvoice_models.runtime.graphs.layers import Layers, Node, Operand, assemble, cast, port
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile

#: A step spends its time reading weights, so it scores the frames that a blank may lead to as well.
LOOKAHEAD = 4


@dataclass(frozen=True)
class StepGraph(ParakeetGraph):
    """`state` holds each LSTM layer's output and cell. `logits` are the tokens', then the durations'."""

    @property
    def name(self) -> str:
        return "step"

    @property
    def weight_count(self) -> int:
        return self.weights_under("decoder.lstm", "decoder.decoder_projector", "joint")

    def tuning(self, profile: Profile) -> Mapping[str, Any]:
        return profile.decoder_properties

    def build(self, profile: Profile) -> ov.Model:
        size = self.model.architecture
        layers = Layers(self.model.weights, profile, size.heads)
        inputs = [
            port("embedding", [1, 1, size.predictor_width], "f32"),
            port("state", [1, 2 * size.predictor_layers, size.predictor_width], "f32"),
            port("frames", [1, LOOKAHEAD, size.predictor_width], "f32"),
        ]
        x, state, frames = (cast(node, profile.compute_type) for node in inputs)

        before, after = ops.split(state, 1, 2 * size.predictor_layers).outputs(), []
        for index in range(size.predictor_layers):
            x, cell = _lstm(layers, x, before[2 * index], before[2 * index + 1], index)
            after += [x, cell]
        predicted = layers.linear(Operand(x), "decoder.decoder_projector")
        logits = layers.linear(Operand(ops.relu(ops.add(frames, predicted))), "joint.head")
        outputs = {"logits": cast(logits, "f32"), "next_state": cast(ops.concat(after, 1), "f32")}
        return assemble(self.name, inputs, outputs)


def _lstm(layers: Layers, x: Node, output: Node, cell: Node, index: int) -> tuple[Node, Node]:
    """Written out, so that its weights stay in int8."""
    gates = ops.add(
        layers.linear(Operand(x), f"decoder.lstm.ih_l{index}"),
        layers.linear(Operand(output), f"decoder.lstm.hh_l{index}"),
    )
    write, keep, candidate, read = ops.split(gates, 2, 4).outputs()
    cell = ops.add(
        ops.multiply(ops.sigmoid(keep), cell), ops.multiply(ops.sigmoid(write), ops.tanh(candidate))
    )
    return ops.multiply(ops.sigmoid(read), ops.tanh(cell)), cell
