"""Who speaks when in a whole recording, from the results of its blocks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from stillvoice.speakers.blocks import (
    BLOCK_CHUNKS,
    CHUNK,
    FRAME_SECONDS,
    HOP,
    PIECE,
    BlockResult,
    Numbers,
    Pieces,
    reliability,
)
from stillvoice.speakers.clustering import find_centroids
from stillvoice.speech.window import runs
from stillvoice_models.base.arrays import Floats

#: A piece helps to find the speakers if words lie in this share of it. Laughter and music have none.
WORDED = 0.4
#: In frames: how far a word may be mistimed, and the pause that ends a turn.
_WORD_MARGIN, _PAUSE_IN_A_TURN = 5, 15
#: Turns a cosine into log odds.
_SHARPNESS = 25.0
#: Against two voices of one chunk being the same speaker, in log odds.
_ONE_VOICE_EACH = 3.0
#: A frame holds a voice if more than this many are expected in it.
_ONE_SPEAKS = 0.6
#: It holds two if more than this many are.
TWO_SPEAK = 1.5
#: Where Whisper heard a word, a trace of a voice is enough.
_SPEAKS_IN_A_WORD = 0.3


class Diarization:
    """Times are seconds from the start of the first block. It holds no voice prints."""

    def __init__(
        self,
        results: Sequence[BlockResult],
        words: Numbers,
        count: int | None = None,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        """`words` holds each word's start and end."""
        self._activity = activity_by_chunk(results)
        self._frames = max(self._activity, default=0) * HOP + CHUNK
        self._worded = np.zeros(self._frames, bool)
        for start, end in (words / FRAME_SECONDS).astype(int).tolist():
            self._worded[max(0, start - _WORD_MARGIN) : max(0, end + _WORD_MARGIN)] = True
        #: For each chunk, its pieces' first frame, stop, voice, and chance of being each speaker.
        self._pieces: dict[int, list[tuple[int, int, int, Floats]]] = defaultdict(list)
        pieces = np.concatenate([np.empty(0, PIECE), *(result.pieces for result in results)])
        self.count = 1
        if len(pieces):
            centroids = find_centroids(pieces, self._telling_seconds(pieces), count, check)
            self.count = len(centroids)
            cosines = np.einsum("pw,sw->ps", pieces["embedding"], centroids, dtype=np.float32)
            # A short piece that fits several is most likely of somebody who says much.
            prior = np.log1p(np.bincount(cosines.argmax(axis=1), pieces["seconds"], self.count))
            odds = cosines * _SHARPNESS * reliability(pieces["seconds"] + 0.1)[:, None] + prior
            edges = np.flatnonzero(np.diff(pieces["chunk"])) + 1
            for own, own_odds in zip(np.split(pieces, edges), np.split(odds, edges), strict=True):
                check()
                places = own[["first", "stop", "voice"]].tolist()
                for place, chances in zip(places, _chances(own, own_odds), strict=True):
                    self._pieces[int(own["chunk"][0])].append((*place, chances))

    def activity(self, first: int, stop: int) -> Floats:
        """[frames, speakers]: the chance that each speaks, as the mean over the chunks that hold a frame."""
        low = max(0, first // HOP - 1)
        chunks = [chunk for chunk in range(low, stop // HOP + 1) if chunk in self._activity]
        sums = np.zeros((stop + CHUNK - low * HOP, self.count), np.float32)
        covering = np.zeros((len(sums), 1), np.float32)
        for chunk in chunks:
            covering[(chunk - low) * HOP :][:CHUNK] += 1
            voices = self._activity[chunk] / np.float32(255)
            for start, end, voice, chances in self._pieces.get(chunk, ()):
                own = voices[start - chunk * HOP : end - chunk * HOP, voice]
                sums[start - low * HOP : end - low * HOP] += own[:, None] * chances
        sums /= np.maximum(covering, 1)
        return sums[first - low * HOP : stop - low * HOP]

    def turns(self) -> Iterator[tuple[float, float, int]]:
        """The start, end and speaker of all speech, also of what has no words. Two turns may overlap."""
        speaks = np.zeros((self._frames, self.count), bool)
        for first in range(0, self._frames, BLOCK_CHUNKS * HOP):
            activity = self.activity(first, min(first + BLOCK_CHUNKS * HOP, self._frames))
            ranks = (-activity).argsort(axis=1).argsort(axis=1)
            total = activity.sum(axis=1, keepdims=True)
            one = total > np.where(self._worded[first:, None][: len(total)], _SPEAKS_IN_A_WORD, _ONE_SPEAKS)
            speaks[first : first + len(total)] = ranks < one.astype(int) + (total > TWO_SPEAK)
        for speaker, frames in enumerate(speaks.T):
            for start, stop in runs(~frames):
                frames[start:stop] = start > 0 and stop < len(frames) and stop - start < _PAUSE_IN_A_TURN
            for start, stop in runs(frames):
                yield start * FRAME_SECONDS, stop * FRAME_SECONDS, speaker

    def _telling_seconds(self, pieces: Pieces) -> Numbers:
        solo = solo_speech(pieces, self._activity)
        return np.array([s if s and self._worded[frames].mean() >= WORDED else 0.0 for frames, s in solo])


def activity_by_chunk(results: Sequence[BlockResult]) -> dict[int, NDArray[np.uint8]]:
    return {
        result.index * BLOCK_CHUNKS + number: activity
        for result in results
        for number, activity in enumerate(result.activity)
    }


def solo_speech(
    pieces: Pieces, activity: dict[int, NDArray[np.uint8]]
) -> Iterator[tuple[NDArray[np.intp], float]]:
    """For each piece: the frames in which nobody else speaks, and the seconds of speech that it adds.

    Most frames lie in two chunks, and must not count twice.
    """
    for first, stop, chunk, voice, seconds in pieces[["first", "stop", "chunk", "voice", "seconds"]].tolist():
        speaks = activity[chunk] > 127
        alone = np.flatnonzero(speaks[:, voice] & (speaks.sum(axis=1) == 1)) + chunk * HOP
        alone = alone[(first <= alone) & (alone < stop)]
        shared = np.where(alone < (chunk + 1) * HOP, chunk - 1 in activity, chunk + 1 in activity)
        yield alone, seconds * (1 - shared.mean() / 2) if len(alone) else 0.0


def _chances(pieces: Pieces, odds: Numbers) -> Floats:
    """[pieces, speakers] for the pieces of one chunk. The longest decide first."""
    chances = np.zeros_like(odds, np.float32)
    for index in np.argsort(-pieces["seconds"], kind="stable"):
        taken = chances[pieces["voice"] != pieces["voice"][index]].max(axis=0, initial=0)
        own = odds[index] - _ONE_VOICE_EACH * taken
        chances[index] = np.exp(own - own.max())
        chances[index] /= chances[index].sum()
    return chances
