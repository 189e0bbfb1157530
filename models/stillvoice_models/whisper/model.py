"""A Whisper model as the graphs and the decoder need it, whatever its source."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

from stillvoice_models.base.arrays import Floats


@dataclass(frozen=True)
class Dimensions:
    mel_bins: int
    width: int
    vocabulary: int
    encoder_layers: int
    encoder_heads: int
    decoder_layers: int
    decoder_heads: int
    audio_positions: int = 1500
    text_positions: int = 448

    @property
    def multilingual(self) -> bool:
        return self.vocabulary >= 51865


class Weights(Protocol):
    """Tensors under transformers' names without `model.`, such as `encoder.layers.0.fc1.weight`."""

    def tensor(self, name: str) -> NDArray[Any]:
        """The values: float32, or int8 when `scale` gives a scale."""

    def scale(self, name: str) -> Floats | None:
        """For an int8 matrix, the factor of each row, shaped [rows, 1]."""

    def release(self) -> None:
        """Give mapped pages back to the system. Tensors stay valid and are read again on use."""


@dataclass(frozen=True, repr=False)
class Model:
    name: str
    dimensions: Dimensions
    weights: Weights = field(compare=False)
    tokenizer_file: Path
    #: (decoder layer, head) pairs whose cross-attention follows the speech. Valid and never empty.
    alignment_heads: tuple[tuple[int, int], ...]
    translates: bool
    #: Changes whenever the weights do; keys compiled graphs and journals.
    fingerprint: str
    #: The catalogue name when the weights are known to be that model's own, else None.
    catalogue_name: str | None = None
    #: True for a model that kept a multilingual vocabulary but was trained on English alone.
    english_only: bool = False
    #: The longest audio that it was trained on.
    window_seconds: float = 30.0

    @property
    def multilingual(self) -> bool:
        return self.dimensions.multilingual and not self.english_only

    def __repr__(self) -> str:
        return f"Model({self.fingerprint})"
