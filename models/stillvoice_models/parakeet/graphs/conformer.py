"""The encoder's Conformer blocks. Activations are [1, frames, width].

`mask` is [1, frames, 1]: 1 for the frames that hold sound, and 0 for padding.
"""

from dataclasses import dataclass

from stillvoice_models.parakeet.architecture import MOST_FRAMES, block_name
from stillvoice_models.parakeet.graphs.graph import ParakeetGraph
from stillvoice_models.parakeet.graphs.streamed import MaskedLayers
from stillvoice_models.runtime.graphs.layers import (
    HIDDEN,
    Layers,
    Node,
    Operand,
    assemble,
    cast,
    port,
    reshape,
)
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile


@dataclass(frozen=True)
class ConformerGraph(ParakeetGraph):
    """The first `blocks` with their weights, and the projection for the joint network."""

    frames: int
    blocks: int

    @property
    def name(self) -> str:
        return f"conformer-{self.frames}" if self.blocks else f"projection-{self.frames}"

    @property
    def weight_count(self) -> int:
        return self.weights_under(*(f"{block_name(index)}." for index in range(self.blocks)))

    @property
    def encoder_layers(self) -> int:
        return self.blocks

    def build(self, profile: Profile) -> ov.Model:
        size = self.model.architecture
        layers = Layers(self.model.weights, profile, size.heads)
        inputs = _ports(self.frames, size.width)
        x, mask = (cast(node, profile.compute_type) for node in inputs)
        for index in range(self.blocks):
            x = _block(layers, x, mask, block_name(index))
        x = layers.linear(Operand(x), "encoder_projector")
        return assemble(self.name, inputs, {"output": cast(x, "f32")})

    def release_weights(self) -> None:
        # Without blocks it follows a streamed block, which goes on reading them.
        if self.blocks:
            self.model.weights.release()


@dataclass(frozen=True)
class StreamedBlockGraph(ParakeetGraph):
    """Any one block, which takes its weights as inputs. It compiles at once, and keeps no copy of them."""

    frames: int
    int8: bool = False

    @property
    def name(self) -> str:
        return f"block-{self.frames}"

    @property
    def weight_count(self) -> int:
        return 0

    def build(self, profile: Profile) -> ov.Model:
        size, block = self.model.architecture, block_name(0)
        x, mask = _ports(self.frames, size.width)
        layers = MaskedLayers(self.model.weights, profile, size.heads, block, mask, int8=self.int8)
        output = _block(layers, x, mask, block)
        return assemble(self.name, [x, mask, *layers.ports], {"output": output})


def _ports(frames: int, width: int) -> list[Node]:
    return [port("input", [1, frames, width], "f32"), port("mask", [1, frames, 1], "f32")]


def _block(layers: Layers, x: Node, mask: Node, block: str) -> Node:
    def normal(x: Node, part: str) -> Operand:
        return layers.operand(layers.norm(x, f"{block}.norm_{part}"))

    x = ops.add(x, _feed_forward(layers, normal(x, "feed_forward1"), f"{block}.feed_forward1"))
    x = ops.add(x, _self_attention(layers, normal(x, "self_att"), mask, f"{block}.self_attn"))
    x = ops.add(x, _convolution(layers, normal(x, "conv"), mask, f"{block}.conv"))
    x = ops.add(x, _feed_forward(layers, normal(x, "feed_forward2"), f"{block}.feed_forward2"))
    return layers.norm(x, f"{block}.norm_out")


def _feed_forward(layers: Layers, x: Operand, name: str) -> Node:
    hidden = _swish(layers, layers.linear(x, f"{name}.linear1", bias=False))
    return layers.linear(layers.operand(hidden, after_gelu=True), f"{name}.linear2", bias=False)


def _self_attention(layers: Layers, x: Operand, mask: Node, name: str) -> Node:
    """Transformer-XL's: a query scores each key by its content and by its distance."""
    _, frames, width = x.values.shape
    queries, keys, values = (layers.linear(x, f"{name}.{part}_proj", bias=False) for part in "qkv")
    queries = layers.split_heads(queries)
    # Added before the split, these would cost 28 MB a block in what the NPU's compiler makes.
    for_content, for_distance = (
        ops.add(queries, reshape(layers.vector(f"{name}.bias_{bias}"), [1, layers.heads, 1, -1]))
        for bias in "uv"
    )
    rows = slice((MOST_FRAMES - frames) * layers.heads, (MOST_FRAMES + frames) * layers.heads)
    positions = reshape(layers.matrix(f"{name}.positions", rows), [1, 2 * frames, width])
    by_distance = _shift(ops.matmul(for_distance, layers.split_heads(positions), False, True))
    hidden = ops.multiply(ops.subtract(layers.constant(1), mask), layers.constant(HIDDEN))
    bias = ops.add(by_distance, reshape(hidden, [1, 1, 1, frames]))
    # By these names, the check of float16's range knows that their large values are meant.
    hidden.friendly_name, bias.friendly_name = f"{name}.keys_masked", f"{name}.distances_masked"

    scores = ops.add(ops.matmul(for_content, layers.split_heads(keys), False, True), bias)
    attended = ops.matmul(ops.softmax(scores, 3), layers.split_heads(values), False, False)
    joined = reshape(ops.transpose(attended, [0, 2, 1, 3]), [1, frames, width])
    return layers.linear(layers.operand(joined), f"{name}.o_proj", bias=False)


def _shift(scores: Node) -> Node:
    """From [1, heads, queries, distances] to [1, heads, queries, keys].

    Each query's keys start one column earlier than those of the query before. Rows that are read one
    column short line them up.
    """
    _, heads, frames, distances = scores.shape
    flat = ops.slice(reshape(scores, [1, heads, -1]), [frames], [frames * distances], [1], [2])
    return ops.slice(reshape(flat, [1, heads, frames, distances - 1]), [0], [frames], [1], [3])


def _convolution(layers: Layers, x: Operand, mask: Node, name: str) -> Node:
    _, frames, width = x.values.shape
    values, gates = ops.split(layers.linear(x, f"{name}.pointwise_conv1", bias=False), 2, 2).outputs()
    gated = ops.multiply(ops.multiply(values, ops.sigmoid(gates)), mask)

    kernel = layers.matrix(f"{name}.depthwise_conv.weight")
    padding = [0, kernel.shape[4] // 2]
    image = ops.transpose(reshape(gated, [1, 1, frames, width]), [0, 3, 1, 2])
    image = ops.group_convolution(image, kernel, [1, 1], padding, padding, [1, 1])
    mixed = reshape(ops.transpose(image, [0, 2, 3, 1]), [1, frames, width])
    mixed = _swish(layers, ops.add(mixed, layers.vector(f"{name}.depthwise_conv.bias")))
    return layers.linear(layers.operand(mixed, after_gelu=True), f"{name}.pointwise_conv2", bias=False)


def _swish(layers: Layers, x: Node) -> Node:
    # The default beta is float32, which a float16 graph refuses.
    return ops.swish(x, layers.constant(1))
