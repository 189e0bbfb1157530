"""Finds what a channel or track only repeats of another: a copy, an echo, or a voice across the room.

Both are called *feeds* here. Levels are in decibels, one for each frame of 40 ms.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import MUTING_FRAME
from stillvoice.speech.channels import SEPARATION
from stillvoice.speech.window import runs
from stillvoice_models.base.arrays import Floats

_SECOND = SAMPLE_RATE // MUTING_FRAME
_SILENCE, _FAINTEST = -100.0, -80.0
#: A feed is loud within this much of its loudest second.
_LOUD = 20.0
#: Bleed varies about its usual level by this much, and own sound must be as far over the noise.
_MARGIN = 7.0
#: Two feeds whose difference in level varies by less hold the same sound.
_ALIKE = 4.0
#: How closely one level must rise and fall with another to be its bleed.
_FOLLOWS = 0.5
#: In frames: an echo on a line comes up to 0.4 s late.
_LAGS = range(-2, 11)
_MOST_SECONDS_COMPARED = 3000
#: What is left of a sound in a room after each further frame. The first allows for its coming a frame early.
_DECAY = (0.0, 0.0, 0.0, -3.0, -6.0, -9.0, -12.0, -15.0, -18.0, -21.0, -24.0)
#: The frames that own sound must last.
_BRIEFEST = 3
#: The frames that are kept on both sides of it.
_HANGOVER = 5
#: Levels that agree this closely for a second are of one sound.
_SAME = 0.98

Muted = NDArray[np.bool_]


@dataclass(frozen=True)
class _Bleed:
    """Where the source alone is heard, the other feed is `gain` louder and `lag` frames later."""

    gain: float
    lag: int


def levels(blocks: Iterable[Floats]) -> Floats:
    rest = np.zeros(0, np.float32)
    powers = [rest]
    for block in blocks:
        samples = np.concatenate([rest, block])
        whole = len(samples) // MUTING_FRAME * MUTING_FRAME
        powers.append(samples[:whole].reshape(-1, MUTING_FRAME).var(axis=1))
        rest = samples[whole:]
    return _decibels(np.concatenate(powers))


def own_sound(feeds: Mapping[int, Floats]) -> dict[int, Muted | None]:
    """Given each feed's levels: those that are neither silent nor a copy, with their frames of mere bleed."""
    length = max(_SECOND, *map(len, feeds.values()))
    heard = {
        feed: np.pad(own, (0, length - len(own)), constant_values=_SILENCE)
        for feed, own in feeds.items()
        if own.max(initial=_SILENCE) > _FAINTEST
    }
    bleeds = {(a, b): found for a, b in permutations(heard, 2) if (found := _bleed(heard[a], heard[b]))}
    for (source, feed), bleed in bleeds.items():
        back = bleeds.get((feed, source))
        if back and -(bleed.gain + back.gain) < _ALIKE and {source, feed} <= heard.keys():
            del heard[feed if bleed.gain < 1 else source]
    result: dict[int, Muted | None] = {}
    for feed, own in heard.items():
        limits = [
            _limit(heard[source], bleeds[source, feed], bleeds.get((feed, source)))
            for source in heard
            if (source, feed) in bleeds
        ]
        muted = _muted(own, np.max(limits, axis=0)) if limits else None
        if muted is None or not muted.all():
            result[feed] = muted
    for a, b in combinations(result, 2):
        _mute_shared(heard, result, a, b)
    return result


def mix_alike(first: Floats, second: Floats) -> bool:
    """Whether one holds the other's sound too strongly for that to be left out as bleed."""
    length = max(_SECOND, len(first), len(second))
    a, b = (np.pad(own, (0, length - len(own)), constant_values=_SILENCE) for own in (first, second))
    gains = [bleed.gain for bleed in (_bleed(a, b), _bleed(b, a)) if bleed]
    return bool(gains) and -sum(gains) < (SEPARATION if len(gains) == 2 else _ALIKE)


def _mute_shared(heard: Mapping[int, Floats], muted: dict[int, Muted | None], a: int, b: int) -> None:
    """A passage that is on both, such as a jingle or a voice in the middle, stays on the louder."""
    seconds = sliding_window_view(np.arange(len(heard[a])), _SECOND)[::_HANGOVER]
    shared = np.zeros(len(heard[a]), bool)
    for some in np.array_split(seconds, len(seconds) // _MOST_SECONDS_COMPARED + 1):
        shared[some[_correlations(heard[a][some], heard[b][some]) > _SAME]] = True
    masks = {n: np.zeros_like(shared) if (own := muted[n]) is None else own for n in (a, b)}
    both = shared & ~masks[a] & ~masks[b]
    for start, stop in runs(shared):
        # Brief ones are the edges of bleed that is muted already.
        if both[start:stop].mean() > 0.5:
            softer = a if heard[a][start:stop].max() < heard[b][start:stop].max() - 1 else b
            masks[softer][start:stop] |= both[start:stop]
            muted[softer] = masks[softer]


def _decibels(power: Floats) -> Floats:
    return np.log10(np.maximum(power, np.float32(10 ** (_SILENCE / 10)))) * np.float32(10)


def _bleed(source: Floats, feed: Floats) -> _Bleed | None:
    """Judged by the seconds in which the source is loud and the feed is at its lowest beside it."""
    seconds = sliding_window_view(np.arange(len(source)), _SECOND)[:: _SECOND // 2]
    loudness = _mean_level(source[seconds])
    seconds = seconds[loudness > loudness.max() - _LOUD]
    seconds = seconds[:: len(seconds) // _MOST_SECONDS_COMPARED + 1]
    original = source[seconds]
    lag = max(_LAGS, key=lambda lag: _correlations(original, feed.take(seconds + lag, mode="clip")).mean())
    repeated = feed.take(seconds + lag, mode="clip")
    gains = _mean_level(repeated) - _mean_level(original)
    # Not from the very lowest, which may be a knock on the source's microphone.
    low = gains < np.sort(gains)[min(len(gains) // 20, 5)] + _MARGIN
    # A few seconds can agree by chance.
    if (
        np.median(_correlations(original[low], repeated[low]))
        < _FOLLOWS + (0.95 - _FOLLOWS) / low.sum() ** 0.5
    ):
        return None
    return _Bleed(float(np.median(gains[low])), lag)


def _mean_level(seconds: Floats) -> Floats:
    return _decibels(np.mean(10 ** (seconds / 10), axis=1))


def _correlations(first: Floats, second: Floats) -> NDArray[np.float64]:
    """Of the amplitudes within each row."""
    a, b = (10 ** (rows.astype(np.float64) / 20) for rows in (first, second))
    a, b = a - a.mean(axis=1, keepdims=True), b - b.mean(axis=1, keepdims=True)
    return np.asarray((a * b).sum(axis=1) / np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1) + 1e-40))


def _limit(source: Floats, bleed: _Bleed, back: _Bleed | None) -> Floats:
    """The level up to which the source explains the feed. No sound is ever explained away on both."""
    gain = bleed.gain + (min(_MARGIN, -(bleed.gain + back.gain) / 3) if back else _MARGIN)
    limit = np.full_like(source, _SILENCE)
    for late, decay in enumerate(_DECAY, bleed.lag - 1):
        np.maximum(limit, np.roll(source, late) + np.float32(gain + decay), out=limit)
    return limit


def _muted(feed: Floats, limit: Floats) -> Muted:
    own = feed > np.maximum(limit, np.percentile(feed, 5) + _MARGIN)
    lasting = np.convolve(own, np.ones(_BRIEFEST + 2, np.int8), "same") >= _BRIEFEST
    muted: Muted = np.convolve(lasting, np.ones(2 * _HANGOVER + 1, np.int8), "same") == 0
    return muted
