"""Which tensors a Whisper model has, and their shapes."""

from dataclasses import dataclass

import msgspec

from stillvoice_models.base.arrays import Shape
from stillvoice_models.checkpoints import files
from stillvoice_models.family.checkpoint import StoredTensor
from stillvoice_models.whisper.listings import Heads
from stillvoice_models.whisper.model import Dimensions

TOKEN_EMBEDDING = "decoder.embed_tokens.weight"
AUDIO_POSITIONS = "encoder.embed_positions.weight"

# Several times large-v3's, so that a damaged header is refused before anything is allocated.
_LIMITS = {
    "mel_bins": 512,
    "width": 4096,
    "vocabulary": 262_144,
    "encoder_layers": 128,
    "encoder_heads": 128,
    "decoder_layers": 128,
    "decoder_heads": 128,
    "audio_positions": 6000,
    "text_positions": 4096,
    "encoder_ffn": 16_384,
    "decoder_ffn": 16_384,
}


@dataclass(frozen=True)
class Architecture:
    dimensions: Dimensions
    encoder_ffn: int
    decoder_ffn: int

    def __post_init__(self) -> None:
        for name, value in self.sizes().items():
            if type(value) is not int or not 1 <= value <= _LIMITS[name]:
                raise files.malformed(
                    f"its {name.replace('_', ' ')} must be a number from 1 to {_LIMITS[name]}"
                )
        size = self.dimensions
        if size.width % size.encoder_heads or size.width % size.decoder_heads:
            raise files.malformed("its attention heads don't divide its width")
        if size.audio_positions != 1500:
            raise files.malformed("it doesn't listen in 30-second windows")

    def sizes(self) -> dict[str, int]:
        return {**vars(self.dimensions), "encoder_ffn": self.encoder_ffn, "decoder_ffn": self.decoder_ffn}

    def shapes(self) -> dict[str, Shape]:
        """Every tensor's shape. The order is that of the prepared weights file: never change it."""
        size, width = self.dimensions, self.dimensions.width
        shapes: dict[str, Shape] = {}

        def add(name: str, *shape: int) -> None:
            shapes[f"{name}.weight"] = shape
            if not name.endswith(("k_proj", "embed_positions", "embed_tokens")):
                shapes[f"{name}.bias"] = shape[:1]

        def add_stack(stack: str, layers: int, ffn: int, attentions: tuple[str, ...]) -> None:
            for layer in (f"{stack}.layers.{index}" for index in range(layers)):
                for attention in attentions:
                    add(f"{layer}.{attention}_layer_norm", width)
                    for projection in ("q_proj", "k_proj", "v_proj", "out_proj"):
                        add(f"{layer}.{attention}.{projection}", width, width)
                add(f"{layer}.final_layer_norm", width)
                add(f"{layer}.fc1", ffn, width)
                add(f"{layer}.fc2", width, ffn)
            add(f"{stack}.layer_norm", width)

        add("encoder.conv1", width, size.mel_bins, 3)
        add("encoder.conv2", width, width, 3)
        add("encoder.embed_positions", size.audio_positions, width)
        add_stack("encoder", size.encoder_layers, self.encoder_ffn, ("self_attn",))
        add("decoder.embed_tokens", size.vocabulary, width)
        add("decoder.embed_positions", size.text_positions, width)
        add_stack("decoder", size.decoder_layers, self.decoder_ffn, ("self_attn", "encoder_attn"))
        return shapes

    def layout(self) -> dict[str, StoredTensor]:
        """Every matrix is int8, except the two position tables."""
        return {
            name: StoredTensor(
                shape, len(shape) == 2 and "embed_positions" not in name, name != AUDIO_POSITIONS
            )
            for name, shape in self.shapes().items()
        }

    def valid_heads(self, heads: object) -> Heads:
        """The alignment heads if all of them exist, else none.

        Distilled models often carry their teacher's list, of which the pairs in range mean nothing.
        """
        layers, count = self.dimensions.decoder_layers, self.dimensions.decoder_heads
        try:
            pairs = msgspec.convert(heads, list[tuple[int, int]])
        except msgspec.ValidationError:
            return ()
        exist = all(0 <= layer < layers and 0 <= head < count for layer, head in pairs)
        return tuple(dict.fromkeys(pairs)) if exist else ()

    def upper_heads(self) -> Heads:
        """Every head of the upper half of the decoder, which is OpenAI's own default."""
        layers, count = self.dimensions.decoder_layers, self.dimensions.decoder_heads
        return tuple((layer, head) for layer in range(layers // 2, layers) for head in range(count))
