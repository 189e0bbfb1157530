"""Dynamic time warping."""

import numpy as np
from numpy.typing import NDArray


def first_frames(cost: NDArray[np.floating]) -> NDArray[np.intp]:
    """The frame where each token starts, on the cheapest forward path through [tokens, frames].

    The path runs from the first cell to the last, by a frame, a token or both at each step.
    """
    tokens, frames = cost.shape
    sums = np.cumsum(cost, axis=1, dtype=np.float64)
    entered = np.zeros((tokens, frames), np.intp)
    diagonal = np.zeros((tokens, frames), bool)
    columns = np.arange(frames)
    total = sums[0]
    for token in range(1, tokens):
        shifted = np.concatenate([[np.inf], total[:-1]])
        diagonal[token] = shifted <= total
        # Entering at frame i and staying until j costs entry[i] + sums[j]: a running minimum finds i.
        entry = np.minimum(total, shifted) + cost[token] - sums[token]
        cheapest = np.minimum.accumulate(entry)
        entered[token] = np.maximum.accumulate(np.where(entry == cheapest, columns, 0))
        total = cheapest + sums[token]

    starts = np.zeros(tokens, np.intp)
    frame = frames - 1
    for token in range(tokens - 1, 0, -1):
        starts[token] = entered[token, frame]
        frame = starts[token] - diagonal[token, starts[token]]
    return starts
