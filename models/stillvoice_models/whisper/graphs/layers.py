"""The layers that Whisper's encoder and decoder share."""

from dataclasses import dataclass

from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.graphs.layers import Layers, Node, Operand, cast, reshape
from stillvoice_models.runtime.openvino import ops
from stillvoice_models.whisper.model import Model


@dataclass(frozen=True)
class WhisperGraph(Graph):
    model: Model

    def release_weights(self) -> None:
        self.model.weights.release()


class WhisperLayers(Layers):
    def queries(self, operand: Operand, attention: str) -> Node:
        # Scaled before the product, which keeps it within fp16.
        scale = (operand.values.shape[2] // self.heads) ** -0.5
        return self._for_attention(self.linear(operand, f"{attention}.q_proj", scale=scale))

    def keys(self, operand: Operand, attention: str, *, transposed: bool = False) -> Node:
        return self._for_attention(self.linear(operand, f"{attention}.k_proj", bias=False), transposed)

    def values(self, operand: Operand, attention: str) -> Node:
        return self._for_attention(self.linear(operand, f"{attention}.v_proj"))

    def _for_attention(self, x: Node, transposed: bool = False) -> Node:
        return self.split_heads(cast(x, self.profile.cache_type), transposed)

    def add_attended(self, x: Node, attended: Node, name: str) -> Node:
        joined = reshape(ops.transpose(attended, [0, 2, 1, 3]), list(x.shape))
        operand = self.operand(cast(joined, self.profile.compute_type))
        return ops.add(x, self.linear(operand, f"{name}.out_proj"))

    def add_feed_forward(self, x: Node, layer: str) -> Node:
        hidden = self.linear(self.operand(self.norm(x, f"{layer}.final_layer_norm")), f"{layer}.fc1")
        return ops.add(x, self.linear(self.operand(ops.gelu(hidden, "erf"), after_gelu=True), f"{layer}.fc2"))
