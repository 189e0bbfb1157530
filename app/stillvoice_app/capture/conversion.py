"""Turns whatever a sound card delivers into 16 kHz mono 16-bit PCM."""

import av
import numpy as np

from stillvoice.audio import SAMPLE_RATE


class Converter:
    def __init__(self, rate: int, channels: int, sample_type: str) -> None:
        self._rate, self._channels = rate, channels
        self._type = np.dtype(sample_type)
        self._zero = 128 if self._type.kind == "u" else 0
        self._full_scale = 1.0 if self._type.kind == "f" else 2.0 ** (8 * self._type.itemsize - 1)
        self._resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
        self._rest = b""

    def convert(self, data: bytes) -> bytes:
        """`data` may end anywhere, even within a sample."""
        data = self._rest + data
        whole = len(data) - len(data) % (self._channels * self._type.itemsize)
        self._rest = data[whole:]
        if not whole:
            return b""
        samples = np.nan_to_num(np.frombuffer(data[:whole], self._type).astype(np.float32))
        mono = (samples.reshape(-1, self._channels).mean(1) - self._zero) / self._full_scale
        frame = av.AudioFrame.from_ndarray(mono[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = self._rate
        return b"".join(out.to_ndarray().tobytes() for out in self._resampler.resample(frame))
