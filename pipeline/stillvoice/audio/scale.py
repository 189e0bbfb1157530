"""Float samples that were cast from integers without being scaled to between -1 and 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

#: Recorders that write floats may pass 1, but not this far for this much of the time.
_MEDIAN_LIMIT, _LOUD_LIMIT = 4.0, 100.0
_INTEGER_SCALES = (2.0**15, 2.0**23, 2.0**31)


def float_scale(samples: NDArray[Any]) -> float:
    """The value that stands for full scale, judged from samples taken all over a recording."""
    sounding = np.abs(samples[np.isfinite(samples) & (samples != 0)], dtype=np.float64)
    if not sounding.size:
        return 1.0
    median, loud = np.percentile(sounding, [50, 90])
    if median <= _MEDIAN_LIMIT and loud <= _LOUD_LIMIT:
        return 1.0
    return next((scale for scale in _INTEGER_SCALES if loud <= 2 * scale), _INTEGER_SCALES[0])
