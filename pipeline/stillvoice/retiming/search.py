"""The best way through a recording for all the cues: one rate, and an offset that changes at a few cuts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stillvoice.errors import OptionError
from stillvoice.retiming.evidence import STEP, Doubles, Speech, SpokenCue
from stillvoice_models.base.phrases import phrase

#: Cues may be this many seconds further off than the difference between their length and the recording's.
MAX_OFFSET = 600.0
_FRAME_RATES = ((24, 24000 / 1001), (25, 24000 / 1001), (25, 24), (30000 / 1001, 25), (30, 25), (30, 24))
_RATES = [ratio for high, low in _FRAME_RATES for ratio in (high / low, low / high)]
_SIMILAR_RATE = 0.005
_MOST_OFFSETS, _MOST_STATES = 2 * 10**6, 10**9
# Costs, on the scale of the scores.
_OTHER_RATE = 3.0
_ODD_RATE = 6.0
_CUT = 4.5
LEFT_OUT = 0.3
#: At a cut, a cue may begin this many seconds before the last one would have ended.
OVERLAP = 0.6


@dataclass(frozen=True)
class Route:
    rate: float
    #: For each cue, what is added to its times after the rate. None where it has no place in the recording.
    offsets: list[float | None]
    #: All the scores, less the costs of the choices.
    score: float


def best_route(cues: Sequence[SpokenCue], speech: Speech, check: Callable[[], None]) -> Route:
    """`check` is called often, and may raise to cancel."""
    costs = {1.0: 0.0} | dict.fromkeys(_RATES, _OTHER_RATE)
    if (guess := _rate_of_rare_words(cues, speech)) is not None:
        costs.setdefault(guess, _ODD_RATE)
    share = speech.share_heard(cues)
    first, *others = sorted(costs, key=lambda rate: abs(rate - (guess or 1)))
    best = _route(cues, speech, first, share, costs[first], check)
    for rate in others:
        if abs(rate - best.rate) < _SIMILAR_RATE or not _holds_for_long(best):
            best = max(
                best, _route(cues, speech, rate, share, costs[rate], check), key=lambda route: route.score
            )
    return best


def _holds_for_long(route: Route) -> bool:
    """Whether it takes a hundred cues from one cut to the next, which a rate that is far off never does."""
    placed = [offset for offset in route.offsets if offset is not None]
    return len(placed) > max(100 * len(set(placed)), 0.8 * len(route.offsets))


def _rate_of_rare_words(cues: Sequence[SpokenCue], speech: Speech) -> float | None:
    """For subtitles of a recording that was sped up by any amount."""
    pairs = [
        (cue.start + share * (cue.end - cue.start), speech.times[stem][0])
        for cue in cues
        for stem, share in cue.stems
        if len(speech.times.get(stem, ())) == 1
    ]
    if len(pairs) < 10:
        return None
    # Near enough that few spans hold a cut, and far enough to be exact.
    apart = min(50, len(pairs) // 4)
    written, heard = (np.array(pairs[apart:]) - np.array(pairs[:-apart])).T
    rate = float(np.median(heard / np.maximum(written, STEP)))
    return rate if 0.5 < rate < 2 else None


def _route(
    cues: Sequence[SpokenCue],
    speech: Speech,
    rate: float,
    share: float,
    cost: float,
    check: Callable[[], None],
) -> Route:
    """Dynamic programming over the cues, in which each state is an offset."""
    starts = [round(cue.start * rate / STEP) for cue in cues]
    ends = [
        max(start, round((cue.end * rate - OVERLAP) / STEP)) for cue, start in zip(cues, starts, strict=True)
    ]
    slack, margin = speech.steps - ends[-1], round(MAX_OFFSET / STEP)
    lowest = max(-starts[-1], min(-starts[0], slack) - margin)
    count = min(speech.steps - starts[0], max(0, slack) + margin) - lowest
    if count > _MOST_OFFSETS or count * len(cues) > _MOST_STATES:
        raise OptionError(
            phrase("The subtitles and the recording differ in length by hours; retime them in parts.")
        )
    # A cut could lead to any offset, and one of many will fit by chance.
    cut = _CUT + math.log(count / 4)

    # The best score with the last cue at each offset, and with room for the next cue to start afresh there.
    placed, free = np.full(count, -np.inf), np.zeros(count)
    trail, endings = [], []
    for index, (cue, start) in enumerate(zip(cues, starts, strict=True)):
        check()
        best = np.maximum.accumulate(placed)
        after_last = _shifted(best, start - ends[index - 1])
        skipping = _shifted(free, start - starts[index - 1]) - LEFT_OUT if index else free
        free = np.maximum(after_last, skipping)
        # Scenes end in pauses.
        afresh = free - (cut - min(1.5, math.log1p(cue.gap)))
        trail.append(np.packbits([afresh > placed, skipping > after_last, placed == best], axis=1))
        scores = np.full(count, -LEFT_OUT)
        first, stop = max(0, start + lowest), min(speech.steps, start + lowest + count)
        if first < stop:
            scores[first - start - lowest : stop - start - lowest] = speech.scores(
                cue, rate, share, first, stop
            )
        placed = np.maximum(placed, afresh) + scores
        endings.append(
            (float(placed.max()) - LEFT_OUT * (len(cues) - 1 - index), index, int(placed.argmax()))
        )
    score, index, state = max(endings)
    states = _retraced(trail, starts, ends, index, state, count)
    offsets = [
        None if state is None or not 0 <= start + lowest + state < speech.steps else (lowest + state) * STEP
        for state, start in zip(states, starts, strict=True)
    ]
    return Route(rate, offsets, score - cost)


def _shifted(values: Doubles, steps: int) -> Doubles:
    """For each offset of a cue, the value at the offset that puts an earlier time at the same moment."""
    steps = min(max(0, steps), len(values))
    return np.concatenate([values[steps:], np.full(steps, values[-1])])


def _retraced(
    trail: list[NDArray[np.uint8]], starts: list[int], ends: list[int], last: int, state: int, count: int
) -> list[int | None]:
    states: list[int | None] = [None] * len(starts)
    is_placed = True
    for index in range(last, -1, -1):
        is_afresh, is_skipping, is_best = np.unpackbits(trail[index], axis=1, count=count)
        states[index] = state if is_placed else None
        if not index or (is_placed and not is_afresh[state]):
            continue
        is_placed = not is_skipping[state]
        state = min(count - 1, state + max(0, starts[index] - (ends if is_placed else starts)[index - 1]))
        if is_placed:
            state = int(np.flatnonzero(is_best[: state + 1])[-1])
    return states
