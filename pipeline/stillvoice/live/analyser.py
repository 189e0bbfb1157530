"""What is worked out once for each new sample: its mel frames, and whether it is speech."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from stillvoice.recognizers.whisper.mel import HOP, MelStream
from stillvoice.speech.detection import MAYBE, SURE, SURE_FRAMES
from stillvoice.speech.levelling import gain_for
from stillvoice_models.base.arrays import Floats
from stillvoice_models.vad import FRAME, SileroVAD

#: 160 ms, the shortest stretch that is whole frames for both the mel and the speech detector.
CHUNK = 2560
#: Eight seconds.
_REMEMBERED_CHUNKS = 50


@dataclass(frozen=True, slots=True)
class Chunk:
    samples: Floats
    #: [frames, bins], as MelStream gives them.
    energies: Floats
    #: For every 10 ms, the detector's probability if it is speech, or else 0.
    speech: Floats


class Analyser:
    def __init__(self, mel_bins: int, *, vad: bool = True) -> None:
        self._mel = MelStream(mel_bins)
        self._detector = SileroVAD(CHUNK // FRAME) if vad else None
        self._peaks: deque[float] = deque(maxlen=_REMEMBERED_CHUNKS)
        self._sure_frames = 0
        self._quiet_chunks = 0

    def analyse(self, samples: Floats) -> Chunk:
        """`samples` are one chunk; only the last may be shorter."""
        whole = np.pad(samples, (0, CHUNK - len(samples)))
        speech = np.repeat(np.array(self._speech(whole), np.float32), FRAME)[: len(samples) : HOP]
        return Chunk(whole[: len(speech) * HOP], self._mel.push(whole), speech)

    def _speech(self, samples: Floats) -> list[float]:
        self._peaks.append(float(np.abs(samples).max()))
        if self._detector is None:
            return [float(self._peaks[-1] > 0)] * (CHUNK // FRAME)
        marks = []
        for probability in self._detector.probabilities(samples * gain_for(max(self._peaks))).tolist():
            self._sure_frames = self._sure_frames + (probability >= SURE) if probability >= MAYBE else 0
            marks.append(probability if self._sure_frames >= SURE_FRAMES else 0.0)
        self._quiet_chunks = 0 if any(marks) or self._sure_frames else self._quiet_chunks + 1
        # After long noise or music the model's memory can leave it deaf to the speech that follows.
        if self._quiet_chunks >= _REMEMBERED_CHUNKS:
            self._detector.forget()
            self._quiet_chunks = 0
        return marks
