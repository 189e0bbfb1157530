"""What each of Whisper's readers returns."""

from dataclasses import dataclass

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.checkpoints import files
from stillvoice_models.checkpoints.tensors import LazyTensor
from stillvoice_models.family.checkpoint import Checkpoint
from stillvoice_models.whisper.architecture import AUDIO_POSITIONS, TOKEN_EMBEDDING, Architecture

OUTPUT_PROJECTION = "proj_out.weight"


@dataclass(frozen=True)
class WhisperCheckpoint(Checkpoint):
    architecture: Architecture
    #: As the source states them, unchecked.
    alignment_heads: object = None

    def read(self, name: str) -> Floats:
        if name == AUDIO_POSITIONS and name not in self.tensors:
            size = self.architecture.dimensions
            return _sinusoids(size.audio_positions, size.width)
        values = super().read(name)
        if name == TOKEN_EMBEDDING and OUTPUT_PROJECTION in self.tensors:
            _require_tied(values, self.tensors[OUTPUT_PROJECTION])
        return values


def _require_tied(embedding: Floats, projection: LazyTensor) -> None:
    if projection.shape == embedding.shape:
        difference = projection.read()
        with np.errstate(all="ignore"):
            difference -= embedding
        # Allow for the two copies having been rounded to different precisions.
        if np.abs(difference, out=difference).max() <= max(embedding.max(), -embedding.min()) / 128:
            return
    raise files.malformed("its output layer (proj_out) differs from its token embedding")


def _sinusoids(positions: int, width: int) -> Floats:
    """The encoder's fixed position table, which some checkpoints leave out."""
    half = (width + 1) // 2
    angles = np.outer(np.arange(positions), np.exp(-np.log(10_000) / max(half - 1, 1) * np.arange(half)))
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1)[:, :width].astype(np.float32)
