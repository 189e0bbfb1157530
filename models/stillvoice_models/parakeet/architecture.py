"""The sizes of a Parakeet model, and the tensors that it has once it is prepared."""

from dataclasses import asdict, dataclass

from stillvoice_models.base.arrays import Shape
from stillvoice_models.checkpoints import files
from stillvoice_models.family.checkpoint import StoredTensor

#: Three convolutions halve the mel frames, and the mel bins too.
SUBSAMPLING = 8
#: A window of 30 s. The prepared weights hold relative positions up to this distance.
MOST_FRAMES = 376

# Several times the released model's, so that a damaged header is refused before anything is allocated.
_LIMITS = {
    "mel_bins": 256,
    "channels": 1024,
    "width": 4096,
    "feed_forward": 16_384,
    "blocks": 128,
    "heads": 128,
    "kernel": 63,
    "predictor_width": 4096,
    "predictor_layers": 8,
    "vocabulary": 65_536,
    "durations": 16,
}


@dataclass(frozen=True)
class Architecture:
    mel_bins: int
    #: Of the subsampling convolutions.
    channels: int
    width: int
    feed_forward: int
    blocks: int
    heads: int
    #: The frames that a block's depthwise convolution spans.
    kernel: int
    predictor_width: int
    predictor_layers: int
    #: With the blank, which is the last token.
    vocabulary: int
    #: A token lasts from 0 to `durations - 1` frames.
    durations: int

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if type(value) is not int or not 1 <= value <= _LIMITS[name]:
                raise files.malformed(
                    f"its {name.replace('_', ' ')} must be a number from 1 to {_LIMITS[name]}"
                )
        if self.width % self.heads or self.width % 2:
            raise files.malformed("its width must be even, and its attention heads must divide it")
        if self.mel_bins % SUBSAMPLING or self.kernel % 2 == 0:
            raise files.malformed("its convolutions don't fit its input")

    @property
    def blank(self) -> int:
        return self.vocabulary - 1

    def sizes(self) -> dict[str, int]:
        return asdict(self)

    def layout(self) -> dict[str, StoredTensor]:
        return {
            name: StoredTensor(shape, int8=len(shape) == 2, trained=not name.endswith(".positions"))
            for name, shape in self.shapes().items()
        }

    def shapes(self) -> dict[str, Shape]:
        """Every tensor's shape. The order is that of the prepared weights file: never change it."""
        channels, predictor = self.channels, self.predictor_width
        shapes = _biased("encoder.subsampling.layers.0", channels, 1, 3, 3)
        for depthwise in (2, 5):
            shapes |= _biased(f"encoder.subsampling.layers.{depthwise}", channels, 1, 3, 3)
            shapes |= _biased(f"encoder.subsampling.layers.{depthwise + 1}", channels, channels, 1, 1)
        shapes |= _biased("encoder.subsampling.linear", self.width, self.mel_bins // SUBSAMPLING * channels)
        for index in range(self.blocks):
            shapes |= {f"{block_name(index)}.{name}": shape for name, shape in self._block().items()}
        shapes |= _biased("encoder_projector", predictor, self.width)
        shapes["decoder.embedding.weight"] = (self.vocabulary, predictor)
        for index in range(self.predictor_layers):
            shapes |= _biased(f"decoder.lstm.ih_l{index}", 4 * predictor, predictor)
            shapes |= _biased(f"decoder.lstm.hh_l{index}", 4 * predictor, predictor)
        shapes |= _biased("decoder.decoder_projector", predictor, predictor)
        return shapes | _biased("joint.head", self.vocabulary + self.durations, predictor)

    def _block(self) -> dict[str, Shape]:
        width = self.width
        shapes: dict[str, Shape] = {}
        for part in ("feed_forward1", "self_att", "conv", "feed_forward2", "out"):
            shapes |= _biased(f"norm_{part}", width)
        for part in ("feed_forward1", "feed_forward2"):
            shapes[f"{part}.linear1.weight"] = (self.feed_forward, width)
            shapes[f"{part}.linear2.weight"] = (width, self.feed_forward)
        return shapes | {
            **{f"self_attn.{part}_proj.weight": (width, width) for part in "qkvo"},
            "self_attn.bias_u": (width,),
            "self_attn.bias_v": (width,),
            # A row for each head at each distance, from MOST_FRAMES down to 1 - MOST_FRAMES.
            "self_attn.positions": (2 * MOST_FRAMES * self.heads, width // self.heads),
            "conv.pointwise_conv1.weight": (2 * width, width),
            **_biased("conv.depthwise_conv", width, 1, 1, 1, self.kernel),
            "conv.pointwise_conv2.weight": (width, width),
        }


def block_name(index: int) -> str:
    return f"encoder.layers.{index}"


def _biased(name: str, *shape: int) -> dict[str, Shape]:
    return {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
