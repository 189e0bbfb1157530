"""Gives each word a speaker. Where the sound leaves a choice, speakers change between sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from stillvoice.speakers.blocks import BLOCK_CHUNKS, FRAME_SECONDS, HOP, Numbers
from stillvoice.speakers.diarization import TWO_SPEAK, Diarization
from stillvoice.transcript import Word
from stillvoice.words.segments import opens_sentence

#: What a change of speaker costs, in log odds.
_BETWEEN_SENTENCES, _BETWEEN_CLAUSES, _WITHIN_A_CLAUSE = 0.2, 2.0, 5.0
#: A pause this long makes any place as good as a sentence's end.
_FREE_PAUSE = 0.6
#: The chance that a word's time is so wrong that its speaker is not heard there.
_ASTRAY = 0.05
#: A word weighs by its length over the usual one, within limits: a short one is easily mistimed.
_USUAL_SECONDS = 0.25
_WEIGHTS = (0.3, 2.0)
#: Only the first 30 s count of a segment that has no word times.
_LONGEST_FRAMES = 1500


@dataclass(frozen=True)
class Assignment:
    """An item for each word."""

    speakers: NDArray[np.intp]
    #: That speaker's share of the voices heard during the word, where overlap takes nothing away.
    support: Numbers
    overlapped: NDArray[np.bool_]


def assign(
    segments: Sequence[Sequence[Word]],
    origin: float | Numbers,
    diarization: Diarization,
    check: Callable[[], None],
) -> Assignment:
    """`origin` is the time in the recording at which `diarization` starts, or a column of one a word."""
    words = [word for segment in segments for word in segment]
    times = np.array([(word.start, word.end) for word in words]) - origin
    heard = _heard(times, diarization, check)
    weights = np.clip(np.diff(times) / _USUAL_SECONDS, *_WEIGHTS)
    starts = set(accumulate(map(len, segments)))
    costs = [
        _cost(*pair, place in starts or opens_sentence(words, place))
        for place, pair in enumerate(pairwise(words), 1)
    ]
    speakers = _best_path(np.log(heard + _ASTRAY) * weights, costs)
    total, own = heard.sum(axis=1), heard[np.arange(len(words)), speakers]
    # Where nobody is heard, the neighbours' speaker is an even bet, unless there is no other.
    support = np.minimum(1, (own + 0.02) / (np.minimum(total, 1) + 0.02 * min(2, diarization.count)))
    return Assignment(speakers, support, total > TWO_SPEAK)


def _heard(times: Numbers, diarization: Diarization, check: Callable[[], None]) -> Numbers:
    """[words, speakers]: the share of each word during which each speaks."""
    firsts = np.maximum(0, times[:, 0] // FRAME_SECONDS).astype(np.intp)
    stops = np.clip(times[:, 1] // FRAME_SECONDS + 1, firsts + 1, firsts + _LONGEST_FRAMES).astype(np.intp)
    heard = np.zeros((len(times), diarization.count), np.float32)
    blocks = firsts // (BLOCK_CHUNKS * HOP)
    for _, together in groupby(np.argsort(blocks).tolist(), blocks.__getitem__):
        check()
        chosen = list(together)
        first, stop = firsts[chosen], stops[chosen]
        low = int(first.min())
        sums = np.pad(diarization.activity(low, int(stop.max())), ((1, 0), (0, 0))).cumsum(
            axis=0, dtype=float
        )
        heard[chosen] = (sums[stop - low] - sums[first - low]) / (stop - first)[:, None]
    return heard


def _cost(word: Word, following: Word, between_sentences: bool) -> float:
    if between_sentences:
        return _BETWEEN_SENTENCES
    cost = _WITHIN_A_CLAUSE if word.word[-1:].isalnum() else _BETWEEN_CLAUSES
    pause = min(1.0, max(0.0, following.start - word.end) / _FREE_PAUSE)
    return cost + pause * (_BETWEEN_SENTENCES - cost)


def _best_path(scores: Numbers, costs: Sequence[float]) -> NDArray[np.intp]:
    """The Viterbi algorithm, for changes whose cost does not depend on who speaks."""
    stays, leaders = np.zeros(scores.shape, bool), np.zeros(len(scores), np.intp)
    totals = scores[0].astype(np.float64)
    for index, cost in enumerate(costs, 1):
        leaders[index] = totals.argmax()
        changed = totals[leaders[index]] - cost
        stays[index] = totals >= changed
        totals = np.maximum(totals, changed) + scores[index]
    path = np.full(len(scores), totals.argmax())
    for index in range(len(scores) - 1, 0, -1):
        path[index - 1] = path[index] if stays[index, path[index]] else leaders[index]
    return path
