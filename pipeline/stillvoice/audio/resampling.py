"""Turns frames of any format, which may change midway, into float channels at one rate."""

from dataclasses import dataclass

import av
import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice_models.base.arrays import Floats

#: Lossy decoders, which give planar floats, turn damaged packets into bursts far past full scale.
_LOSSY_FORMAT = "fltp"
_LOSSY_LIMIT = 1.5


@dataclass(frozen=True, slots=True)
class Sound:
    #: One row a sample, one column a channel.
    samples: Floats
    #: The column of a surround mix's centre, which carries the dialogue.
    centre: int | None = None


class Resampler:
    def __init__(self, rate: int = SAMPLE_RATE) -> None:
        self._rate = rate
        self._resampler: av.AudioResampler | None = None
        self._format = (0, "", "")

    def add(self, frame: av.AudioFrame) -> list[Sound]:
        frame_format = (frame.sample_rate, frame.format.name, frame.layout.name)
        sounds = self.flush() if frame_format != self._format else []
        if self._resampler is None:
            self._resampler = av.AudioResampler("flt", rate=self._rate, frame_size=self._rate)
            self._format = frame_format
        frame.pts = None
        return sounds + [self._sound(out) for out in self._resampler.resample(frame)]

    def flush(self) -> list[Sound]:
        resampler, self._resampler = self._resampler, None
        return [self._sound(out) for out in resampler.resample(None)] if resampler else []

    def _sound(self, frame: av.AudioFrame) -> Sound:
        names = [channel.name for channel in frame.layout.channels]
        samples = np.asarray(frame.to_ndarray(), np.float32).reshape(-1, len(names))
        if _LOSSY_FORMAT in self._format:
            samples = samples.clip(-_LOSSY_LIMIT, _LOSSY_LIMIT)
        return Sound(samples, names.index("FC") if "FC" in names else None)
