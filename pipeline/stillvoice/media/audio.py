"""Opens a recording for reading."""

import os
from collections.abc import Callable, Generator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from stillvoice.errors import FileError
from stillvoice.media import SAMPLE_RATE
from stillvoice.transcript import Notice

Samples = NDArray[np.float32]


class Audio:
    def __init__(self, source: Path | Samples, start: float, end: float | None) -> None:
        self._source, self._start, self._end = source, start, end
        self.notices: list[Notice] = []
        self.duration: float | None
        if isinstance(source, np.ndarray):
            self.duration = len(source) / SAMPLE_RATE
            return
        try:
            with source.open("rb") as file, av.open(file, "r") as container:
                if not container.streams.audio:
                    raise FileError(f"{source} has no audio track; choose a file with sound.")
                self.duration = container.duration / av.time_base if container.duration else None
        except (OSError, av.FFmpegError) as error:
            raise FileError(f"{source} can't be read ({error.strerror}); choose a recording.") from error

    def blocks(self) -> Generator[Samples, None, None]:
        first = round(self._start * SAMPLE_RATE)
        last = 2**62 if self._end is None else round(self._end * SAMPLE_RATE)
        position = 0
        for block in self._decode():
            wanted = block[max(first - position, 0) : last - position]
            position += len(block)
            if len(wanted):
                yield wanted
            if position >= last:
                return
        self.duration = position / SAMPLE_RATE

    def _decode(self) -> Generator[Samples, None, None]:
        if isinstance(self._source, np.ndarray):
            yield self._source.astype(np.float32, copy=False)
            return
        resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, frame_size=SAMPLE_RATE)
        with self._source.open("rb") as file, av.open(file, "r") as container:
            for frame in container.decode(audio=0):
                frame.pts = None
                yield from (np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(frame))
            yield from (np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(None))


def open_audio(
    source: str | os.PathLike[str] | Samples,
    *,
    start: float = 0.0,
    end: float | None = None,
    track: int | None = None,
    channel: int | None = None,
    speech_seconds: Callable[[Samples], float] | None = None,
) -> Audio:
    return Audio(source if isinstance(source, np.ndarray) else Path(source), start, end)
