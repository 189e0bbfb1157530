"""The encoder in parts that take their weights as inputs. Each compiles at once, and serves many layers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.graphs.layers import assemble, port
from stillvoice_models.runtime.graphs.streamed import StreamedLayers
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.whisper.graphs.encoder import EncoderGraph, add_self_attention, thin
from stillvoice_models.whisper.graphs.layers import WhisperLayers


class _StreamedLayers(StreamedLayers, WhisperLayers):
    pass


@dataclass(frozen=True)
class EncoderPart(Graph):
    encoder: EncoderGraph
    kind: Literal["stem", "attention", "thinning", "feed_forward", "cross"]
    #: Those that it takes.
    frames: int

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.frames}"

    @property
    def weight_count(self) -> int:
        return 0

    def tuning(self, profile: Profile) -> Mapping[str, Any]:
        """Otherwise the weights' scales would be rounded to bfloat16. Attention names its own type."""
        return {} if self.kind == "stem" else {"INFERENCE_PRECISION_HINT": "f32"}

    def build(self, profile: Profile) -> ov.Model:
        encoder, model = self.encoder, self.encoder.model
        size, shortcuts = model.dimensions, encoder.shortcuts
        constant = WhisperLayers(model.weights, profile, size.encoder_heads, int8=shortcuts.int8)
        if self.kind == "stem":
            mel, x = encoder.stem(constant)
            return assemble(self.name, [mel], {"output": x})
        x = port("input", [1, self.frames, size.width], "f32")
        if self.kind == "thinning":
            assert shortcuts.thinning
            return assemble(self.name, [x], {"output": thin(x, shortcuts.thinning.one_in)})
        if self.kind == "cross":
            block, heads = "decoder.layers.0", size.decoder_heads
        else:
            block, heads = "encoder.layers.0", size.encoder_heads
        layers = _StreamedLayers(model.weights, profile, heads, block, int8=shortcuts.int8)
        if self.kind == "cross":
            outputs = encoder.cross(layers, constant.operand(constant.norm(x, "encoder.layer_norm")), block)
        elif self.kind == "attention":
            outputs = {"output": add_self_attention(layers, x, block)}
        else:
            outputs = {"output": layers.add_feed_forward(x, block)}
        return assemble(self.name, [x, *layers.ports], outputs)


def hidden_state_parts(encoder: EncoderGraph) -> Iterator[tuple[EncoderPart, str]]:
    """In the order in which they run, each with the block whose weights it takes. "cross" comes after."""
    frames, thinning = encoder.context, encoder.shortcuts.thinning
    yield EncoderPart(encoder, "stem", frames), ""
    for index in range(encoder.encoder_layers):
        block = f"encoder.layers.{index}"
        yield EncoderPart(encoder, "attention", frames), block
        if thinning and index == thinning.layer:
            yield EncoderPart(encoder, "thinning", frames), ""
            frames = encoder.frames
        yield EncoderPart(encoder, "feed_forward", frames), block
