"""Marks each 32 ms frame of a recording as speech or not."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.speech.levelling import levelled
from stillvoice_models.base.arrays import Floats
from stillvoice_models.vad import FRAME, SileroVAD

FRAME_SECONDS = FRAME / SAMPLE_RATE
#: Speech is a run of frames above MAYBE, of which a few are above SURE.
SURE, MAYBE = 0.5, 0.25
#: Real speech is mostly above this; music that passes for speech is mostly not.
CLEAR = 0.9
SURE_FRAMES = 3
_LONGEST_DOUBT = 100
_CHUNK = 256 * FRAME


@dataclass(slots=True)
class Frame:
    index: int
    samples: Floats
    #: Root mean square.
    level: float
    speech: bool = False
    probability: float = 0.0

    @property
    def unclear(self) -> bool:
        return self.speech and self.probability < CLEAR


def detect(blocks: Iterable[Floats]) -> Iterator[Frame]:
    held: list[Frame] = []
    sure_frames = 0
    for frame in _frames(blocks):
        probability = frame.probability
        held.append(frame)
        sure_frames = sure_frames + (probability >= SURE) if probability >= MAYBE else 0
        if sure_frames >= SURE_FRAMES:
            for confirmed in held:
                confirmed.speech = True
        elif probability >= MAYBE and len(held) < _LONGEST_DOUBT:
            continue
        yield from held
        held = []
    yield from held


def speech_seconds(samples: Floats) -> float:
    return sum(frame.speech for frame in detect([samples])) * FRAME_SECONDS


def _frames(blocks: Iterable[Floats]) -> Iterator[Frame]:
    model = SileroVAD(_CHUNK // FRAME)
    index = 0
    for chunk in _chunks(blocks):
        whole = np.pad(chunk, (0, -len(chunk) % FRAME))
        probabilities = model.probabilities(levelled(whole)).tolist()
        levels = np.sqrt(np.square(whole).reshape(-1, FRAME).mean(1)).tolist()
        for place, (probability, level) in enumerate(zip(probabilities, levels, strict=True)):
            yield Frame(index, chunk[place * FRAME : (place + 1) * FRAME], level, probability=probability)
            index += 1
        # After long noise or music the model's memory can leave it deaf to the speech that follows.
        if max(probabilities[-32:]) < MAYBE:
            model.forget()


def _chunks(blocks: Iterable[Floats]) -> Iterator[Floats]:
    """Equal chunks, so that results don't depend on how the samples came."""
    held: list[Floats] = []
    count = 0
    for block in blocks:
        held.append(block)
        count += len(block)
        if count >= _CHUNK:
            samples = np.concatenate(held)
            whole = count - count % _CHUNK
            yield from samples[:whole].reshape(-1, _CHUNK)
            held, count = [samples[whole:]], count - whole
    if count:
        yield np.concatenate(held)
