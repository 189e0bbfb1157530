"""Audio for the benchmarks, read the same way for every system. Also imported by the peers' Python."""

from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16000


def read_samples(path: Path | str) -> NDArray[np.float32]:
    resampler = av.AudioResampler(format="s16", layout="mono", rate=SAMPLE_RATE)
    with av.open(str(path)) as container:
        blocks = [out.to_ndarray()[0] for f in container.decode(audio=0) for out in resampler.resample(f)]
    blocks += [out.to_ndarray()[0] for out in resampler.resample(None)]
    samples = np.concatenate(blocks, dtype=np.float32)
    samples /= 32768
    return samples
