"""Finds the track that holds the speech, by listening to a few stretches of each."""

import contextlib
import math
from collections.abc import Callable, Iterator

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.arrays import ArrayTrack
from stillvoice.audio.damage import Damage
from stillvoice.audio.mixing import Mixer
from stillvoice.audio.track import Track
from stillvoice.transcript import Notice
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase

_STRETCHES, _STRETCH_SECONDS = 6, 10
#: How far in to listen where a stretch can be reached only by reading up to it.
_UNSEEKABLE_SPAN = 300.0
#: A commentary talks more than the film does, so the file's own first choice wins unless it is far behind.
_FAIR_SHARE = 0.25
_AUDIBLE = 0.002
_FRAME = SAMPLE_RATE // 50


def choose_track(tracks: list[Track], speech_seconds: Callable[[Floats], float] | None) -> Track:
    """Judges the whole file, so that every time range of it gets the same track."""
    if len(tracks) == 1:
        return tracks[0]
    ranked = sorted(tracks, key=lambda track: not track.default)
    speech, sound = [0.0] * len(ranked), [0.0] * len(ranked)
    for index, track in enumerate(ranked):
        for stretch in stretches(track):
            audible = _audible_seconds(stretch)
            sound[index] += audible
            if speech_seconds and stretch.any():
                speech[index] += speech_seconds(stretch)
    for scores in (speech, sound):
        if best := max(scores):
            return next(t for t, score in zip(ranked, scores, strict=True) if score >= _FAIR_SHARE * best)
    return next(filter(_has_any_sound, ranked), ranked[0])


def track_notice(track: Track, count: int) -> Notice:
    if track.label:
        message = phrase(
            "Used audio track {number} ({label}) of {total}; choose a track to hear another.",
            number=track.number,
            label=track.label,
            total=count,
        )
    else:
        message = phrase(
            "Used audio track {number} of {total}; choose a track to hear another.",
            number=track.number,
            total=count,
        )
    return Notice("track", message)


def stretches(
    track: Track | ArrayTrack, channel: int | None = None, low: float = 0.0, high: float = math.inf
) -> Iterator[Floats]:
    """A few, spread from `low` to `high` seconds."""
    high = min(high, track.duration or _UNSEEKABLE_SPAN, math.inf if track.seekable else _UNSEEKABLE_SPAN)
    for start in np.arange(low, high, max((high - low) / _STRETCHES, _STRETCH_SECONDS)):
        first, last = round(start * SAMPLE_RATE), round(min(start + _STRETCH_SECONDS, high) * SAMPLE_RATE)
        mixer, blocks = Mixer(channel), []
        with contextlib.closing(track.read(float(start), Damage())) as sounds:
            for position, sound in sounds:
                if position >= last:
                    break
                if len(sound.samples):
                    blocks.append(mixer.mix(sound)[max(first - position, 0) : last - position])
        if sum(map(len, blocks)):
            yield np.concatenate(blocks)


def _audible_seconds(samples: Floats) -> float:
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    return int((frames.std(axis=1) > _AUDIBLE).sum()) * _FRAME / SAMPLE_RATE


def _has_any_sound(track: Track) -> bool:
    with contextlib.closing(track.read(0.0, Damage())) as sounds:
        return any((np.abs(sound.samples) > _AUDIBLE).any() for _, sound in sounds)
