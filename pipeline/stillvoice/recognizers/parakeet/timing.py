"""Word times from the frames at which the tokens were written, and from the sound itself.

The model paces its tokens evenly, so their frames are only a first guess. The window's time is shared, in
order, among the words' sounds and an optional gap before each word. A sound scores near its token, where the
audio resembles it; a gap scores where it is quiet.
"""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from stillvoice.recognizers.parakeet.transducer import Token
from stillvoice.recognizers.parakeet.vocabulary import without_unknowns
from stillvoice.speech.window import Window
from stillvoice.transcript import Word
from stillvoice.words.dtw import best_edges
from stillvoice.words.quiet import TICK, quietness
from stillvoice.words.sounds import resemblances, sound_of
from stillvoice.words.spelling import spell

#: What a sound loses for each second between it and its token. So no word stretches over missed speech.
_DISTANCE_COST = 4.0


def timed_words(window: Window, tokens: Sequence[Token], frame_edges: Sequence[float]) -> list[Word]:
    """In the window's time, as are the edges of the encoder's frames."""
    texts = without_unknowns([token.text for token in tokens])
    if not (words := spell([text.encode() for text in texts])):
        return []
    ticks = max(int(window.seconds / TICK), sum(map(len, texts)))
    times = (np.arange(ticks) + 0.5) * TICK
    resembles, gap = resemblances(window, ticks), quietness(window, ticks)

    states, gaps = [gap], [0]
    for word in words:
        letters = [(sound_of(letter), tokens[at]) for at in word.spoken for letter in texts[at].strip()]
        for sound, run in groupby(letters, lambda letter: letter[0]):
            spelt = [token for _, token in run]
            stop = min(spelt[-1].frame + max(1, spelt[-1].duration), len(frame_edges) - 1)
            distance = np.maximum(frame_edges[spelt[0].frame] - times, times - frame_edges[stop]).clip(0)
            states.append(resembles[sound] - _DISTANCE_COST * distance)
        gaps.append(len(states))
        states.append(gap)
    shortest = np.ones(len(states), int)
    shortest[gaps] = 0
    edges = np.array(best_edges(np.array(states), shortest.tolist())) * min(TICK, window.seconds / ticks)

    timed = []
    for word, (before, after) in zip(words, pairwise(gaps), strict=True):
        probability = math.exp(sum(tokens[at].logprob for at in word.spoken))
        timed.append(Word(word.text, float(edges[before + 1]), float(edges[after]), probability))
    return timed
