"""Word times from the decoder's cross-attention and the sound's own pauses.

The window's time is shared, in order, among the spoken tokens and an optional gap before each word.
A token scores where the decoder listened while choosing it; a gap scores where it is quiet.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stillvoice.speech.window import Window
from stillvoice.transcript import Word
from stillvoice.words.dtw import best_edges
from stillvoice.words.quiet import TICK, quietness
from stillvoice.words.segments import letters
from stillvoice.words.spelling import Spelling
from stillvoice_models.base.arrays import Floats
from stillvoice_models.whisper.graphs.encoder import EncoderGraph

_TINY_WIDTH = 384
#: Attention well below this counts for little.
_FAINT = 0.01
#: Attention marks a token's onset, so a fading share of it is held for the sound that follows.
_HELD_SHARE = 0.5
_HELD_TICKS = 30
#: The share of attention that goes to a gap: from punctuation, and from a word awaited in silence.
_GAP_SHARE = 0.55


def time_words(
    window: Window,
    words: Sequence[Spelling],
    attention: Sequence[Floats],
    logprobs: Sequence[float],
    encoder: EncoderGraph,
) -> list[Word]:
    """Words in the window's time. `attention` has a weight for each frame, for each token."""
    if not words:
        return []
    ticks = max(int(window.seconds / TICK), sum(len(word.spoken) for word in words))
    focus = _focus(attention, ticks, encoder)
    held, quiet = _held(focus), quietness(window, ticks)

    states: list[Floats] = []
    gaps = []
    unused = 0
    for word in words:
        punctuation = focus[unused : word.spoken[0]].max(0, initial=0)
        awaited = focus[word.spoken[0]] * np.minimum(1, quiet)
        gaps.append(len(states))
        states += [quiet + _GAP_SHARE * (punctuation + awaited), *held[word.spoken]]
        unused = word.spoken[-1] + 1
    gaps.append(len(states))
    states.append(quiet)
    edges = best_edges(np.array(states), [int(state not in gaps) for state in range(len(states))])

    timed = []
    for word, (before, after) in zip(words, pairwise(gaps), strict=True):
        start, stop = _plausible(edges[before + 1], edges[after], held[word.spoken].max(0), word.text)
        probability = math.exp(sum(logprobs[place] for place in word.spoken))
        timed.append(Word(word.text, start * TICK, stop * TICK, probability))
    return timed


def _focus(attention: Sequence[Floats], ticks: int, encoder: EncoderGraph) -> Floats:
    """[tokens, ticks]."""
    # Seconds that attention runs ahead of the sound, measured against reference word times. Tiny's is late.
    lead = -0.07 if encoder.model.dimensions.width == _TINY_WIDTH else 0.01
    # The frames that thinning keeps lie half a tick before the middle of the time that they stand for.
    lead -= TICK / 2 * bool(encoder.shortcuts.thinning)
    agreed = np.stack(attention) * (TICK / encoder.frame_seconds)
    last = agreed.shape[1] - 1
    place = np.clip(((np.arange(ticks) + 0.5) * TICK - lead) / encoder.frame_seconds - 0.5, 0, last)
    low, share = place.astype(int), (place % 1).astype(np.float32)
    resampled = agreed[:, low] * (1 - share) + agreed[:, np.minimum(low + 1, last)] * share
    focus: Floats = np.log1p(resampled / _FAINT)
    return focus


def _held(focus: Floats) -> Floats:
    held = focus.copy()
    for delay in range(2, _HELD_TICKS, 2):
        faded = focus[:, :-delay] * (_HELD_SHARE * (1 - delay / _HELD_TICKS))
        np.maximum(held[:, delay:], faded, out=held[:, delay:])
    return held


def _plausible(start: int, stop: int, focus: Floats, text: str) -> tuple[int, int]:
    """A word next to speech that the decoder skipped would stretch over it and hide the hole."""
    length = len(text.strip().encode()) + 3 * sum(map(str.isdigit, text))
    drawn_out = letters(text) in ("um", "uh")
    longest = round((0.4 + 0.07 * length + 0.4 * drawn_out) / TICK)
    if stop - start <= longest:
        return start, stop
    start += int(np.convolve(focus[start:stop], np.ones(longest), "valid").argmax())
    return start, start + longest
