"""The decoder. One builder serves language detection, prompts and the token-by-token step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from stillvoice_models.runtime.graphs.layers import HIDDEN, Node, assemble, cast, port
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.whisper.graphs.int8_cache import BLOCK, SCALES, Int8Cache, key_blocks
from stillvoice_models.whisper.graphs.layers import WhisperGraph, WhisperLayers


@dataclass(frozen=True)
class DecoderGraph(WhisperGraph):
    """`rows` windows of `frames` encoder frames, each with `queries` tokens.

    detect: every query is a lone start token that hears its own part of the window.
    prompt: the queries are one text; only their keys and values come out.
    step: every query is the next token of one beam, and sees earlier ones in `slots` of cache.

    Tokens arrive embedded. A lookup inside the graph would store the vocabulary a second time.
    """

    role: Literal["detect", "prompt", "step"]
    frames: int
    queries: int
    rows: int = 1
    slots: int = 0
    language_tokens: range = range(0)
    #: Multiply in int8, on a device that gains from it.
    int8: bool = False
    #: Whether the encoder gives its keys and values in int8.
    int8_cache: bool = False

    @property
    def name(self) -> str:
        shape = {
            "detect": "1",
            "prompt": f"{self.queries}",
            "step": f"{self.rows}x{self.queries}-{self.slots}",
        }
        return f"{self.role}-{shape[self.role]}-frames{self.frames}"

    @property
    def weight_count(self) -> int:
        size = self.model.dimensions
        return 14 * size.width**2 * size.decoder_layers + size.vocabulary * size.width

    def build(self, profile: Profile) -> ov.Model:
        return _Builder(self, profile).build()

    def tuning(self, profile: Profile) -> Mapping[str, Any]:
        return profile.decoder_properties


class _Builder:
    def __init__(self, graph: DecoderGraph, profile: Profile) -> None:
        self.graph = graph
        self.model = model = graph.model
        self.profile = profile
        self.layers = WhisperLayers(model.weights, profile, model.dimensions.decoder_heads, int8=graph.int8)
        self.head_size = model.dimensions.width // self.layers.heads
        self.inputs: list[Node] = []
        self.new_keys: list[Node] = []
        self.new_values: list[Node] = []
        self.alignment: list[Node] = []

    def build(self) -> ov.Model:
        graph, layers, size = self.graph, self.layers, self.model.dimensions
        x = self.input("embedded_ids", [graph.queries, size.width], "f32")
        x = cast(x, self.profile.compute_type)
        self_mask = self.self_mask()
        cross_mask = self.mask_input("cross_mask", graph.frames) if graph.role == "detect" else None
        for index in range(size.decoder_layers):
            x = self.add_self_attention(x, index, self_mask)
            if graph.role == "prompt" and index == size.decoder_layers - 1:
                break
            x = self.add_cross_attention(x, index, cross_mask)
            x = layers.add_feed_forward(x, f"decoder.layers.{index}")

        outputs = {}
        if graph.role != "prompt":
            outputs["logits"] = cast(self.logits(layers.norm(x, "decoder.layer_norm")), "f32")
        if graph.role != "detect":
            outputs["new_keys"] = ops.concat(self.new_keys, 0)
            outputs["new_values"] = ops.concat(self.new_values, 0)
        if graph.role == "step":
            outputs["alignment"] = cast(ops.concat(self.alignment, 1), "f32")
        return assemble(graph.name, self.inputs, outputs)

    def logits(self, x: Node) -> Node:
        layers, languages = self.layers, self.graph.language_tokens
        if self.graph.role == "step":
            return layers.linear(layers.operand(x), "decoder.embed_tokens", bias=False)
        wanted = slice(languages.start, languages.stop)
        return ops.matmul(x, layers.matrix("decoder.embed_tokens.weight", wanted), False, True)

    def input(self, name: str, shape: list[int], element_type: str) -> Node:
        self.inputs.append(port(name, [self.graph.rows, *shape], element_type))
        return self.inputs[-1]

    def mask_input(self, name: str, length: int) -> Node:
        return cast(self.input(name, [1, self.graph.queries, length], "f32"), self.profile.compute_type)

    def cache_inputs(self, kind: str, index: int, length: int) -> tuple[Node, Node]:
        """Keys lie transposed, so that no step has to turn them."""
        heads, size, element_type = self.layers.heads, self.head_size, self.profile.cache_type
        keys = self.input(f"{kind}_keys.{index}", [heads, size, length], element_type)
        return keys, self.input(f"{kind}_values.{index}", [heads, length, size], element_type)

    def int8_cache_inputs(self, index: int) -> Int8Cache:
        heads, size, frames = self.layers.heads, self.head_size, self.graph.frames
        return Int8Cache(
            self.input(f"cross_keys.{index}", [heads, key_blocks(frames), size, BLOCK], "i8"),
            self.input(f"cross_values.{index}", [heads, frames, size], "i8"),
            self.input(f"cross_scales.{index}", [heads, SCALES, size], "f32"),
        )

    def self_mask(self) -> Node | None:
        queries = self.graph.queries
        if self.graph.role == "detect":
            return None
        if self.graph.role == "step":
            return self.mask_input("self_mask", self.graph.slots + queries)
        return self.layers.constant((1 - np.tri(queries)[None, None]) * HIDDEN)

    def softmax(self, scores: Node, mask: Node | None) -> Node:
        scores = cast(scores, self.profile.compute_type)
        return ops.softmax(scores if mask is None else ops.add(scores, mask), 3)

    def add_self_attention(self, x: Node, index: int, mask: Node | None) -> Node:
        layers, name = self.layers, f"decoder.layers.{index}.self_attn"
        normal = layers.operand(layers.norm(x, f"{name}_layer_norm"))
        if mask is None:
            # A token that sees only itself gets its own value.
            return layers.add_attended(x, layers.values(normal, name), name)
        queries, keys, values = (part(normal, name) for part in (layers.queries, layers.keys, layers.values))
        self.new_keys.append(keys)
        self.new_values.append(values)
        scores = ops.matmul(queries, keys, False, True)
        if self.graph.role == "prompt":
            attention = cast(self.softmax(scores, mask), self.profile.cache_type)
            return layers.add_attended(x, ops.matmul(attention, values, False, False), name)

        # Scores are joined instead of keys, so the cache is read in place and never copied.
        past_keys, past_values = self.cache_inputs("self", index, self.graph.slots)
        scores = ops.concat([ops.matmul(queries, past_keys, False, False), scores], 3)
        attention = cast(self.softmax(scores, mask), self.profile.cache_type)
        past, new = ops.variadic_split(attention, 3, [self.graph.slots, self.graph.queries]).outputs()
        attended = ops.add(ops.matmul(past, past_values, False, False), ops.matmul(new, values, False, False))
        return layers.add_attended(x, attended, name)

    def add_cross_attention(self, x: Node, index: int, mask: Node | None) -> Node:
        layers, name = self.layers, f"decoder.layers.{index}.encoder_attn"
        queries = layers.queries(layers.operand(layers.norm(x, f"{name}_layer_norm")), name)
        if self.graph.int8_cache:
            cache = self.int8_cache_inputs(index)
            attention = self.softmax(cache.scores(layers, queries), mask)
            attended = cache.attended(layers, attention)
        else:
            keys, values = self.cache_inputs("cross", index, self.graph.frames)
            attention = self.softmax(ops.matmul(queries, keys, False, False), mask)
            attended = ops.matmul(cast(attention, self.profile.cache_type), values, False, False)
        if heads := [head for layer, head in self.model.alignment_heads if layer == index]:
            self.alignment.append(ops.gather(attention, np.array(heads, np.int32), 1))
        return layers.add_attended(x, attended, name)
