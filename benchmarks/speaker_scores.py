"""How far speakers that were found agree with the true ones, whatever each is called."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from benchmarks.scoring import Tally

#: Start, end and speaker.
Turn = tuple[float, float, Hashable]

_FRAMES_A_SECOND = 100


def diarization_errors(true: Sequence[Turn], found: Sequence[Turn]) -> Tally:
    """DER: missed, invented and confused speech over all speech. Overlap counts, and there is no collar."""
    frames = round(max(end for _, end, _ in (*true, *found)) * _FRAMES_A_SECOND)
    said, heard = _who_speaks(true, frames), _who_speaks(found, frames)
    errors = np.maximum(said.sum(0), heard.sum(0)).sum() - _best_agreement(said @ heard.T)
    return Tally.of(errors / _FRAMES_A_SECOND, said.sum() / _FRAMES_A_SECOND)


def right_words(true: Sequence[Hashable], found: Sequence[Hashable]) -> Tally:
    """Given the speaker of each word."""
    together = [[0] * len(set(found)) for _ in set(true)]
    for row, column in zip(_numbered(true), _numbered(found), strict=True):
        together[row][column] += 1
    return Tally.of(_best_agreement(np.array(together, ndmin=2)), len(true))


def _numbered(speakers: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(speaker, len(numbers)) for speaker in speakers]


def _who_speaks(turns: Sequence[Turn], frames: int) -> NDArray[np.float32]:
    numbers = _numbered([speaker for _, _, speaker in turns])
    speaks = np.zeros((len(set(numbers)), frames), np.float32)
    for (start, end, _), number in zip(turns, numbers, strict=True):
        speaks[number, round(start * _FRAMES_A_SECOND) : round(end * _FRAMES_A_SECOND)] = 1
    return speaks


def _best_agreement(together: NDArray) -> float:
    """Each speaker that was found stands for at most one true one."""
    return float(together[linear_sum_assignment(together, maximize=True)].sum())
