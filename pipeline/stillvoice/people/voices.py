"""The voice print of each speaker, from the pieces that the speaker models found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stillvoice.speakers.blocks import CHUNK, FRAME_SECONDS, HOP, PIECE, BlockResult, Numbers, Pieces
from stillvoice.speakers.clustering import find_centroids
from stillvoice.speakers.diarization import WORDED, activity_by_chunk, solo_speech
from stillvoice_models.base.arrays import Floats

#: A piece is a speaker's if this share of the words in it are.
_OWN = 0.9
#: So many pieces tell whether they are all of one voice.
_COMPARED = 200
#: In seconds. Less is often a cough, or a few words in another tone.
_SECOND_VOICE = 2.5
#: A speaker of a transcript may have this share of other people's words.
STRAYS = 0.15
_NOBODY = -1


@dataclass(frozen=True, eq=False)
class Voice:
    """Personal data, which lasts only as long as the work that needs it."""

    pieces: Pieces = field(repr=False)
    #: The speech that each piece adds.
    weights: Numbers = field(repr=False)

    @property
    def seconds(self) -> float:
        return float(self.weights.sum())

    @property
    def narrow(self) -> bool:
        return bool(self.weights[self.pieces["narrow"]].sum() > self.seconds / 2)

    @property
    def vector(self) -> Floats:
        """Short pieces are noisy, and count for less than their length."""
        weights = self.weights * np.minimum(1, self.pieces["seconds"] / 2)
        return unit(np.einsum("p,pw->w", weights, self.pieces["embedding"], dtype=float))

    def is_one(self, strays: float = STRAYS) -> bool:
        """Whether other people say no more than that share of it."""
        others = sum(part.seconds for part in self._parts[1:] if part.seconds >= _SECOND_VOICE)
        return others <= strays * self.seconds

    @property
    def main(self) -> "Voice":
        """Only the person who says most."""
        return self._parts[0]

    @cached_property
    def _parts(self) -> list["Voice"]:
        return self.parts(None)

    def parts(self, count: int | None) -> list["Voice"]:
        """From the one who says most. With a `count`, voices that are more alike are told apart too."""
        few = slice(None, None, len(self.pieces) // _COMPARED + 1)
        centroids = find_centroids(self.pieces[few], self.weights[few], count, lambda: None)
        owners = np.einsum("pw,sw->ps", self.pieces["embedding"], centroids, dtype=np.float32).argmax(axis=1)
        parts = (Voice(self.pieces[owners == n], self.weights[owners == n]) for n in np.unique(owners))
        return sorted(parts, key=lambda part: -part.seconds)


def unit(vector: Numbers) -> Floats:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9), np.float32)


def voices_in(results: Sequence[BlockResult], spans: dict[str, Numbers]) -> dict[str, Voice]:
    """`spans` are the starts and ends of each speaker's speech, in seconds from the start of the first block.

    A speaker who is never heard alone has no voice.
    """
    activity = activity_by_chunk(results)
    owners = np.full(max(activity, default=0) * HOP + CHUNK, _NOBODY, np.int32)
    for number, own in enumerate(spans.values()):
        for start, end in (np.maximum(own, 0) / FRAME_SECONDS).astype(int).tolist():
            owners[start : end + 1] = number
    pieces = np.concatenate([np.empty(0, PIECE), *(result.pieces for result in results)])
    speakers, weights = np.full(len(pieces), _NOBODY), np.zeros(len(pieces))
    for index, (frames, seconds) in enumerate(solo_speech(pieces, activity)):
        counts = np.bincount(owners[frames] + 1, minlength=2)[1:]
        if seconds and counts.max() >= max(WORDED * len(frames), _OWN * counts.sum()):
            speakers[index], weights[index] = counts.argmax(), seconds
    chosen = {name: speakers == number for number, name in enumerate(spans)}
    return {name: Voice(pieces[own], weights[own]) for name, own in chosen.items() if own.any()}
