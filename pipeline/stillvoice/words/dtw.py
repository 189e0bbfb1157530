"""Dynamic time warping, in the form where every frame belongs to exactly one state."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def best_edges(scores: NDArray[np.floating], shortest: Sequence[int]) -> list[int]:
    """Share the frames of [states, frames] among the states, in order, for the highest total score.

    State i gets frames edges[i] to edges[i + 1], at least `shortest[i]` of them.
    """
    states, frames = scores.shape
    if sum(shortest) > frames:
        raise ValueError("The states need more frames than there are.")
    sums = np.pad(np.cumsum(scores, axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    columns = np.arange(frames + 1)
    entered = np.zeros((states, frames + 1), np.intp)
    total = np.where(columns == 0, 0.0, -np.inf)
    for state, length in enumerate(shortest):
        # Entering at i and leaving at j scores entry[i] + sums[j], so a running maximum finds i.
        entry = (total - sums[state])[: frames + 1 - length]
        best = np.maximum.accumulate(entry)
        entered[state, length:] = np.maximum.accumulate(np.where(entry == best, columns[: len(entry)], 0))
        total = np.concatenate([np.full(length, -np.inf), best + sums[state, length:]])

    edges = [frames]
    for state in reversed(range(states)):
        edges.append(int(entered[state, edges[-1]]))
    return edges[::-1]
