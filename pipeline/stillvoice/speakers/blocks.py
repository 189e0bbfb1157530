"""A recording as blocks of two minutes, and what is kept of each once it has been analysed.

A block is heard as chunks of 10 s that start every 5 s. Within a chunk up to three *voices* are told apart,
but which voice of one chunk is which of the next is not known. Times are frames of 20 ms.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice_models.base.arrays import Floats
from stillvoice_models.speakers.model import CHUNK_SAMPLES, CHUNK_VOICES, EMBEDDING_WIDTH

FRAME = 320
FRAME_SECONDS = FRAME / SAMPLE_RATE
#: In frames.
CHUNK = CHUNK_SAMPLES // FRAME
HOP = CHUNK // 2
BLOCK_CHUNKS = 24
BLOCK_SECONDS = BLOCK_CHUNKS * HOP * FRAME_SECONDS

#: A stretch of one chunk's voice that seems to be one person.
PIECE = np.dtype(
    [
        # Frames from the start of the range that is heard.
        ("first", "<i4"),
        ("stop", "<i4"),
        ("chunk", "<i4"),
        ("voice", "u1"),
        # How long it speaks with nobody else.
        ("seconds", "<f4"),
        # Whether the chunk has a telephone's bandwidth.
        ("narrow", "?"),
        # Its voice print: personal data, which must not outlive the job.
        ("embedding", "<f2", EMBEDDING_WIDTH),
    ]
)
Pieces = NDArray[np.void]
Numbers = NDArray[np.floating[Any]]
#: For each frame of a chunk, the chance that each of its voices speaks, from 0 to 255.
ACTIVITY_SHAPE = CHUNK, CHUNK_VOICES


@dataclass(frozen=True)
class Block:
    index: int
    #: They run on into the next block for as long as the last chunk does.
    samples: Floats


@dataclass(frozen=True)
class BlockResult:
    index: int
    #: That of the analyser which made it.
    fingerprint: str
    #: [chunks, *ACTIVITY_SHAPE]
    activity: NDArray[np.uint8]
    pieces: Pieces


def reliability(seconds: Numbers) -> Numbers:
    """The cosine to expect between the embedding of this much speech and that of very much more."""
    return np.sqrt(seconds / (seconds + 1.0))


def cut_blocks(stream: Iterable[Floats]) -> Iterator[Block]:
    step, shared = BLOCK_CHUNKS * HOP * FRAME, (CHUNK - HOP) * FRAME
    held: list[Floats] = []
    index = count = 0
    for samples in stream:
        held.append(samples)
        count += len(samples)
        while count >= step + shared:
            joined = np.concatenate(held)
            held, count = [joined[step:].copy()], count - step
            yield Block(index, joined[: step + shared])
            index += 1
    if count > (shared if index else 0):
        yield Block(index, np.concatenate(held))
