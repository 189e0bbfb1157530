"""Mixes channels down to mono without losing speech that a plain average would cancel or bury."""

from collections.abc import Iterator, Sequence

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.resampling import Sound
from stillvoice_models.base.arrays import Floats

_STEP = SAMPLE_RATE // 4
_FADE = SAMPLE_RATE // 100
#: A channel 40 dB under the loudest is still mixed in, but doesn't dilute the others.
_IDLE_POWER = 1e-4
_SILENT_POWER = 1e-10
_BESIDE_CENTRE = 0.3
#: Correlations at which a channel is turned over, and back. Between them it stays as it was.
_OPPOSED, _ALIKE = -0.6, 0.2
#: Float recordings may pass 1.0, but nothing this large is sound.
_LARGEST_SAMPLE = 1e5


def sane(samples: Floats) -> Floats:
    """Silences NaN, infinite and absurd samples, one of which would spoil a whole window."""
    good = np.abs(samples) <= _LARGEST_SAMPLE
    return samples if good.all() else np.where(good, samples, np.float32(0))


class Mixer:
    def __init__(self, channel: int | None = None, *, strict: bool = False) -> None:
        """Where the sound lacks `channel`, a `strict` one is silent, so that no speech is heard twice."""
        self._strict = strict
        #: How long channels have been cancelling each other.
        self.opposed_seconds = 0.0
        self._channel = channel
        self._signs = self._weights = np.ones(0, np.float32)

    def mix(self, sound: Sound) -> Floats:
        samples = sane(sound.samples)
        count = samples.shape[1]
        if self._strict and (self._channel or 0) > count:
            return np.zeros(len(samples), np.float32)
        if count == 1:
            return samples[:, 0]
        if self._channel is not None and self._channel <= count:
            return np.ascontiguousarray(samples[:, self._channel - 1])
        shares = np.ones(count, np.float32)
        if sound.centre is not None:
            shares[np.arange(count) != sound.centre] = _BESIDE_CENTRE
        steps = np.array_split(samples, max(len(samples) // _STEP, 1))
        return np.concatenate([self._mix_step(step, shares) for step in steps])

    def _mix_step(self, samples: Floats, shares: Floats) -> Floats:
        before = self._weights
        if len(before) != len(shares):
            self._signs, self._weights = np.ones_like(shares), shares / shares.sum()
        # einsum keeps these small sums away from BLAS, whose threads would compete with the model's.
        channels = np.ascontiguousarray(samples.T)
        covariance = np.einsum("in,jn->ij", channels, channels) / len(samples)
        power = covariance.diagonal()
        if power.max() > _SILENT_POWER:
            active = power > _IDLE_POWER * power.max()
            self._align_phases(covariance, shares * active)
            self._weights = self._signs * shares / shares[active].sum()
            if (self._signs[active] < 0).any():
                self.opposed_seconds += len(samples) / SAMPLE_RATE
        mono: Floats = np.einsum("i,in->n", self._weights, channels)
        if len(before) == len(shares) and (before != self._weights).any():
            head = channels[:, :_FADE]
            fading = np.linspace(1, 0, head.shape[1], dtype=np.float32)
            mono[:_FADE] += fading * np.einsum("i,in->n", before - self._weights, head)
        return mono

    def _align_phases(self, covariance: Floats, shares: Floats) -> None:
        """Gives each active channel the sign in which it adds to those before it."""
        mixed = np.zeros(len(shares))
        for channel in np.flatnonzero(shares):
            scale = np.sqrt(max(mixed @ covariance @ mixed, 0) * covariance[channel, channel])
            correlation = mixed @ covariance[channel] / scale if scale else 1.0
            if not _OPPOSED < correlation < _ALIKE:
                self._signs[channel] = np.sign(correlation)
            mixed[channel] = self._signs[channel] * shares[channel]


def together(tracks: Sequence[Iterator[Floats]], rate: int) -> Iterator[Floats]:
    """Their sum, a second at a time."""
    held = [np.zeros(0, np.float32) for _ in tracks]
    while True:
        second, length = np.zeros(rate, np.float32), 0
        for index, blocks in enumerate(tracks):
            while len(held[index]) < rate and (block := next(blocks, None)) is not None:
                held[index] = np.concatenate([held[index], block])
            own, held[index] = np.split(held[index], [rate])
            second[: len(own)] += own
            length = max(length, len(own))
        if not length:
            return
        yield second[:length]
