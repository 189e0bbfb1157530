"""The speaker models' files, and the shapes in which they are run."""

from dataclasses import dataclass, field
from pathlib import Path

#: The segmentation model hears 10 s at once, and tells up to three voices apart in each of its frames.
CHUNK_SAMPLES, CHUNK_FRAMES, CHUNK_VOICES = 160_000, 589, 3
#: A frame of its output starts this many samples after the one before, and hears this many.
FRAME_STEP, FRAME_WIDTH = 270, 991

#: The embedding model's trunk takes this many 10 ms frames of filter-bank energies, and gives one for each 8.
TRUNK_FRAMES, FILTERS, TRUNK_STRIDE, TRUNK_WIDTH = 1000, 80, 8, 2560
#: Its head makes this many embeddings at once.
HEAD_ROWS, EMBEDDING_WIDTH = 8, 256


@dataclass(frozen=True)
class SpeakerModels:
    """Two ONNX files whose checksums the store has checked."""

    segmentation: Path = field(repr=False)
    embedding: Path = field(repr=False)
    #: Changes whenever the weights do; keys compiled graphs and journals.
    fingerprint: str
