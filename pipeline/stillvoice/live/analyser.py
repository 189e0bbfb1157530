"""Marks new samples as speech or not. Unlike with a file, what follows them is not known."""

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.speech.detection import MAYBE, SURE, SURE_FRAMES, Frame
from stillvoice.speech.levelling import levelled
from stillvoice_models.base.arrays import Floats
from stillvoice_models.vad import FRAME, SileroVAD

#: 160 ms, the shortest stretch that is whole frames of the speech detector and whole hundredths of a second.
CHUNK = 2560
#: Eight seconds.
_FORGOTTEN_AFTER_CHUNKS = 50
_LEVELLED_SAMPLES = 2 * SAMPLE_RATE

Chunk = list[Frame]


class Analyser:
    def __init__(self, *, vad: bool = True) -> None:
        self._detector = SileroVAD(CHUNK // FRAME) if vad else None
        self._recent = np.zeros(0, np.float32)
        self._frames = self._sure_frames = self._quiet_chunks = 0

    def analyse(self, samples: Floats) -> Chunk:
        """`samples` are one chunk; only the last may be shorter."""
        chunk = []
        probabilities = self._probabilities(np.pad(samples, (0, CHUNK - len(samples))))
        for start, probability in zip(range(0, len(samples), FRAME), probabilities, strict=False):
            self._sure_frames = self._sure_frames + (probability >= SURE) if probability >= MAYBE else 0
            part, is_speech = samples[start : start + FRAME], self._sure_frames >= SURE_FRAMES
            level = float(np.sqrt(np.square(part).mean()))
            chunk.append(Frame(self._frames, part, level, is_speech, probability))
            self._frames += 1
        is_quiet = not (self._sure_frames or any(frame.speech for frame in chunk))
        self._quiet_chunks = self._quiet_chunks + 1 if is_quiet else 0
        # After long noise or music the model's memory can leave it deaf to the speech that follows.
        if self._detector and self._quiet_chunks >= _FORGOTTEN_AFTER_CHUNKS:
            self._detector.forget()
            self._quiet_chunks = 0
        return chunk

    def _probabilities(self, samples: Floats) -> list[float]:
        if self._detector is None:
            return [float(samples.any())] * (CHUNK // FRAME)
        self._recent = np.concatenate([self._recent, samples])[-_LEVELLED_SAMPLES:]
        probabilities: list[float] = self._detector.probabilities(levelled(self._recent)[-CHUNK:]).tolist()
        return probabilities
