"""Making a route exact. The search knows each offset only to a step or two."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from stillvoice.retiming.evidence import LEAD, Doubles, Speech, SpokenCue
from stillvoice.retiming.search import Route

#: In seconds: how far from the search's guess a cue's speech is looked for, and how closely cues then agree.
_REACH, _SPREAD = 0.8, 0.13
#: A smaller change is no cut or drift, but the error of the measurement.
_NOTICEABLE = 0.35
_STRAY = 2.0
_LONGEST_LEAD = 0.25


@dataclass
class Part:
    """Cues that move together, from one cut to the next."""

    cues: list[SpokenCue]
    offset: float


def fit(cues: Sequence[SpokenCue], route: Route, speech: Speech) -> tuple[float, list[Part]]:
    """The rate, and the parts in order. Cues that the route left out are in none."""
    rate = route.rate
    placed = [(cue, offset) for cue, offset in zip(cues, route.offsets, strict=True) if offset is not None]
    parts: list[Part] = []
    for offset, group in groupby(placed, lambda pair: pair[1]):
        part = Part([cue for cue, _ in group], offset + LEAD)
        _settle(part, rate, speech)
        if parts and not _is_cut(parts[-1], part):
            larger = max(parts[-1], part, key=lambda part: len(part.cues))
            parts[-1] = Part(parts[-1].cues + part.cues, larger.offset)
            _settle(parts[-1], rate, speech)
        else:
            parts.append(part)
    if drift := _drift(parts, rate, speech):
        rate += drift
        for part in parts:
            part.offset -= drift * float(np.mean([cue.start for cue in part.cues]))
            _settle(part, rate, speech)
    lead = _lead(parts, rate, speech)
    return rate, [Part(part.cues, part.offset - lead) for part in parts]


def _is_cut(before: Part, after: Part) -> bool:
    """A cue or two that stray a little from many others were set so by the subtitler."""
    fewer, more = sorted((len(before.cues), len(after.cues)))
    return abs(after.offset - before.offset) >= (_STRAY if fewer <= 2 and more >= 6 else _NOTICEABLE)


def _misses(part: Part, rate: float, speech: Speech) -> tuple[Doubles, Doubles]:
    """Cues' starts, each with how much later some speech starts that may be its own."""
    found = [
        (cue.start, time - start)
        for cue in part.cues
        for start in [cue.start * rate + part.offset]
        for times in (speech.onsets, speech.times.get(cue.stems[0][0], speech.onsets[:0]))
        for time in times[slice(*np.searchsorted(times, [start - _REACH, start + _REACH]))]
    ]
    starts, misses = np.reshape(found, (-1, 2)).T
    return starts, misses


def _settle(part: Part, rate: float, speech: Speech) -> None:
    """Move the part to where most of its cues start with their speech."""
    _, misses = _misses(part, rate, speech)
    shifts = np.arange(-_REACH, _REACH, 0.01)
    votes = np.exp(-0.5 * ((misses[:, None] - shifts) / _SPREAD) ** 2).sum(0)
    # Among equals, the search's own guess wins.
    part.offset += float(shifts[np.argmax((votes + 0.01) * np.exp(-2 * shifts**2))])


def _drift(parts: list[Part], rate: float, speech: Speech) -> float:
    """What the rate is still off by, if that is certain and matters."""
    centred = []
    for part in parts:
        starts, misses = _misses(part, rate, speech)
        if (near := np.abs(misses) < 3 * _SPREAD).any():
            centred.append((starts[near] - starts[near].mean(), misses[near] - misses[near].mean()))
    if not centred:
        return 0.0
    starts, misses = np.concatenate(centred, axis=1)
    if not (weight := float(starts @ starts)):
        return 0.0
    drift = float(starts @ misses) / weight
    return (
        drift if abs(drift) * np.ptp(starts) > _NOTICEABLE and abs(drift) > 5 * _SPREAD / weight**0.5 else 0.0
    )


def _lead(parts: list[Part], rate: float, speech: Speech) -> float:
    """How early the cues were meant to appear. Those that outlast their speech usually precede it too."""
    ends = np.array([cue.end * rate + part.offset for part in parts for cue in part.cues])
    last = speech.endings[np.maximum(0, np.searchsorted(speech.endings, ends + _SPREAD) - 1)]
    spare = (ends - last)[np.abs(ends - last) < 1.5]
    return float(np.clip(np.median(spare) / 3.5, 0, _LONGEST_LEAD)) if len(spare) else 0.0
