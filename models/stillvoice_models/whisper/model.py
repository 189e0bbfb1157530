"""A Whisper model as the graphs and the decoder need it, whatever its source."""

from dataclasses import dataclass

from stillvoice_models.family.model import SpeechModel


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

    @property
    def is_v3(self) -> bool:
        return self.vocabulary >= 51866 and self.mel_bins == 128


@dataclass(frozen=True, repr=False)
class Model(SpeechModel):
    dimensions: Dimensions
    #: (decoder layer, head) pairs whose cross-attention follows the speech. Valid and never empty.
    alignment_heads: tuple[tuple[int, int], ...]
    #: The longest audio that it was trained on.
    window_seconds: float = 30.0

    @property
    def multilingual(self) -> bool:
        """False too for a model that kept a multilingual vocabulary but was trained on English alone."""
        return self.dimensions.multilingual and not self.abilities.english_only
