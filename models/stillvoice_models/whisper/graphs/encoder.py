"""The encoder: log-mel in, each decoder layer's cross-attention keys and values out."""

from dataclasses import dataclass
from typing import NamedTuple

from stillvoice_models.runtime.graphs.layers import Node, Operand, assemble, cast, port, reshape
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.whisper.graphs.int8_cache import Int8Cache
from stillvoice_models.whisper.graphs.layers import WhisperGraph, WhisperLayers


class Thinning(NamedTuple):
    """Neighbouring frames say much the same, so some can be dropped on the way through the encoder."""

    #: The layer, from 0, after whose attention they are dropped.
    layer: int
    #: The last frame in each group of this many is dropped.
    one_in: int = 2


@dataclass(frozen=True)
class Shortcuts:
    """The ways in which the graphs may depart from Whisper's arithmetic to save time."""

    #: Multiply in int8, on a device that gains from it.
    int8: bool = False
    thinning: Thinning | None = None
    #: Hand the decoders the window's keys and values in int8. They need VNNI for that.
    int8_cache: bool = False


EXACT = Shortcuts()


@dataclass(frozen=True)
class EncoderGraph(WhisperGraph):
    #: Frames of 20 ms that it listens to; 1500 is Whisper's 30 s.
    context: int = 1500
    shortcuts: Shortcuts = EXACT

    @property
    def frames(self) -> int:
        """The length of `encoder_hidden_states`."""
        thinning = self.shortcuts.thinning
        return self.context - (self.context // thinning.one_in if thinning else 0)

    @property
    def frame_seconds(self) -> float:
        return 0.02 * self.context / self.frames

    @property
    def name(self) -> str:
        thinning = self.shortcuts.thinning
        return f"encoder-{self.context}" + (f"-to{self.frames}-layer{thinning.layer}" if thinning else "")

    @property
    def encoder_layers(self) -> int:
        return self.model.dimensions.encoder_layers

    @property
    def weight_count(self) -> int:
        return 12 * self.model.dimensions.width**2 * self.encoder_layers

    def build(self, profile: Profile) -> ov.Model:
        model, size = self.model, self.model.dimensions
        layers = WhisperLayers(model.weights, profile, size.encoder_heads, int8=self.shortcuts.int8)
        mel, x = self.stem(layers)
        for index in range(size.encoder_layers):
            layer = f"encoder.layers.{index}"
            x = add_self_attention(layers, x, layer)
            if (thinning := self.shortcuts.thinning) and index == thinning.layer:
                x = thin(x, thinning.one_in)
            x = layers.add_feed_forward(x, layer)

        hidden_states = layers.operand(layers.norm(x, "encoder.layer_norm"))
        decoder = WhisperLayers(model.weights, profile, size.decoder_heads)
        outputs = {
            f"{name}.{index}": node
            for index in range(size.decoder_layers)
            for name, node in self.cross(decoder, hidden_states, f"decoder.layers.{index}").items()
        }
        return assemble(self.name, [mel], outputs)

    def stem(self, layers: WhisperLayers) -> tuple[Node, Node]:
        """The port for the log-mel, and what the first layer takes."""
        mel = port("mel", [1, self.model.dimensions.mel_bins, 2 * self.context], "f32")
        x = _convolve(layers, cast(mel, layers.profile.compute_type), "encoder.conv1", stride=1)
        x = ops.transpose(_convolve(layers, x, "encoder.conv2", stride=2), [0, 2, 1])
        positions = layers.weights.tensor("encoder.embed_positions.weight")[None, : self.context]
        return mel, ops.add(x, layers.constant(positions))

    def cross(self, layers: WhisperLayers, hidden_states: Operand, layer: str) -> dict[str, Node]:
        """What one decoder layer attends to."""
        name = f"{layer}.encoder_attn"
        if self.shortcuts.int8_cache:
            keys = layers.linear(hidden_states, f"{name}.k_proj", bias=False)
            parts = Int8Cache.of(layers, keys, layers.linear(hidden_states, f"{name}.v_proj"))._asdict()
        else:
            keys = layers.keys(hidden_states, name, transposed=True)
            parts = {"keys": keys, "values": layers.values(hidden_states, name)}
        return {f"cross_{part}": node for part, node in parts.items()}


def _convolve(layers: WhisperLayers, x: Node, name: str, stride: int) -> Node:
    y = ops.convolution(x, layers.constant(layers.weights.tensor(f"{name}.weight")), [stride], [1], [1], [1])
    return ops.gelu(
        ops.add(y, layers.constant(layers.weights.tensor(f"{name}.bias").reshape(1, -1, 1))), "erf"
    )


def add_self_attention(layers: WhisperLayers, x: Node, layer: str) -> Node:
    name = f"{layer}.self_attn"
    normal = layers.operand(layers.norm(x, f"{name}_layer_norm"))
    queries, keys, values = (part(normal, name) for part in (layers.queries, layers.keys, layers.values))
    attention = ops.softmax(ops.matmul(queries, keys, False, True), 3)
    return layers.add_attended(x, ops.matmul(attention, values, False, False), name)


def thin(x: Node, one_in: int) -> Node:
    """The other frames stay as they are, because the later layers have never seen an average of two."""
    width = x.shape[2]
    kept = ops.slice(reshape(x, [1, -1, one_in * width]), [0], [(one_in - 1) * width], [1], [2])
    return reshape(kept, [1, -1, width])
