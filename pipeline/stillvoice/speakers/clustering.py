"""Groups the pieces of a whole recording into speakers, and so counts them.

The figures were tuned with `python -m benchmarks.speakers --part tuning`, but those for a voice that is
put on with the held-out part, which has the reader who does so.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stillvoice.speakers.blocks import Numbers, Pieces, reliability
from stillvoice_models.base.arrays import Floats

#: Groups whose likeness is over this are one speaker.
_SAME = 0.52
#: To reach a given count, that is raised as far as this. Beyond it one voice would be cut in two.
_SURELY_SAME = 0.72
#: A group with less than this share of the speech may be an aside of another speaker.
_ASIDE_SHARE = 0.03
#: The likeness from which it joins a larger group.
_ASIDE = 0.4
#: A voice that is put on has fewer seconds than this, and less than this share of its owner's.
_PUT_ON_SECONDS = 20.0
_PUT_ON_SHARE = 0.5
#: A telephone makes all voices more alike by about this much.
_TELEPHONE = 0.1
#: The weight of the segmentation model's having heard two groups as different voices, and its limit.
_APART, _MOST_APART = 0.3, 0.2
#: Shorter pieces are given a speaker, but don't help to find them.
_SHORTEST_PIECE = 0.75
#: Shorter pieces count for less towards a speaker of their own, as their words make them alike.
_FLUENT_PIECE = 2.0
#: A speaker needs this many fluent seconds, times the square root of all the seconds of speech.
_GROWTH = 0.18
#: The fewest fluent seconds that make a speaker, however short the recording.
_FEWEST = 0.7
#: Over hours, grunts add up to that too. A group under this share of the speech may be only grunts.
_SLIGHT_SHARE = 0.01
#: It is a speaker only if this share of its own speech is fluent.
_FLUENT_SHARE = 0.7
#: Pieces join in batches, and only so many groups go on to the next. That keeps the time linear.
_BATCH, _KEPT = 300, 300

#: Of a merge, given the likeness of two groups and the seconds of each.
Merit = Callable[[Numbers, Numbers, Numbers], Numbers]


def find_centroids(pieces: Pieces, seconds: Numbers, count: int | None, check: Callable[[], None]) -> Floats:
    """A unit vector for each speaker. There are fewer than `count` if the voices are fewer.

    `seconds` is the speech that each piece adds. Pieces with none are used only if there are no others.
    """
    choices = (seconds > 0) & (pieces["seconds"] >= _SHORTEST_PIECE), seconds > 0, seconds == 0
    usable = next(filter(np.any, choices))
    groups = _gather(pieces[usable], np.maximum(seconds[usable], 0.01), check)
    total = groups.seconds.sum()

    def as_an_aside(likeness: Numbers, a: Numbers, b: Numbers) -> Numbers:
        """In a long talk, somebody's mumbling or mimicry adds up to a small group rather like them."""
        return np.where((a < _ASIDE_SHARE * total) != (b < _ASIDE_SHARE * total), likeness, -1)

    speakers = groups.merged(_SAME).merged(_ASIDE, as_an_aside)
    scraps = speakers.fluent < _FLUENT_SHARE * speakers.seconds
    scraps &= speakers.seconds < min(_SLIGHT_SHARE * total, speakers.seconds.max())
    speakers = speakers.only(np.flatnonzero(~scraps)).speaking_for(max(_GROWTH * np.sqrt(total), _FEWEST))
    # By telephone two people are too often that much alike, and it is seldom one who reads.
    if count is None and pieces["narrow"].mean() < 0.5:
        speakers = speakers.by_voice_alone().merged(_SAME, _as_put_on)
    if count is not None:
        for same in np.arange(_SAME, _SURELY_SAME, 0.03):
            check()
            if len(speakers) < count:
                speakers = max(speakers, groups.merged(float(same)).speaking_for(_FEWEST), key=len)
        speakers = speakers.merged(-np.inf, _least_harm, count)
    units = speakers.vectors / np.linalg.norm(speakers.vectors, axis=1, keepdims=True)
    return np.asarray(units, np.float32)


def _gather(pieces: Pieces, seconds: Numbers, check: Callable[[], None]) -> "_Groups":
    """At most a few hundred groups, each of which is one speaker."""
    groups = _Groups.of(pieces[:_BATCH], seconds[:_BATCH])
    for first in range(_BATCH, len(pieces), _BATCH):
        check()
        groups = groups.merged(_SURELY_SAME).merged(_SAME, fewest=_KEPT)
        groups = groups.only(np.argsort(-groups.seconds, kind="stable")[:_KEPT])
        groups = groups.beside(_Groups.of(pieces[first : first + _BATCH], seconds[first : first + _BATCH]))
    return groups


def _most_alike(likeness: Numbers, a: Numbers, b: Numbers) -> Numbers:
    return likeness


def _as_put_on(likeness: Numbers, a: Numbers, b: Numbers) -> Numbers:
    is_brief = np.minimum(a, b) < np.minimum(_PUT_ON_SECONDS, _PUT_ON_SHARE * np.maximum(a, b))
    return np.where(is_brief, likeness, -1)


def _least_harm(likeness: Numbers, a: Numbers, b: Numbers) -> Numbers:
    """Ward's criterion. It never spends a speaker on an outlier at the cost of merging two who say much."""
    return (likeness - 1) * a * b / (a + b)


@dataclass(frozen=True)
class _Groups:
    """All is summed over pieces, so that two groups merge by adding."""

    #: For each group: its seconds, its fluent seconds, its seconds by telephone, and then its embedding.
    sums: Numbers
    #: For each pair: the seconds for which they were different voices of one chunk.
    apart: Numbers

    @classmethod
    def of(cls, pieces: Pieces, seconds: Numbers) -> "_Groups":
        fluent = np.minimum(1, pieces["seconds"] / _FLUENT_PIECE)
        facts = np.column_stack([np.ones(len(pieces)), fluent, pieces["narrow"], pieces["embedding"]])
        chunks, voices = pieces["chunk"], pieces["voice"]
        apart = (chunks[:, None] == chunks) & (voices[:, None] != voices)
        return cls(facts * seconds[:, None], apart * np.minimum(seconds[:, None], seconds))

    def __len__(self) -> int:
        return len(self.sums)

    @property
    def seconds(self) -> Numbers:
        return self.sums[:, 0]

    @property
    def fluent(self) -> Numbers:
        return self.sums[:, 1]

    @property
    def vectors(self) -> Numbers:
        return self.sums[:, 3:]

    def only(self, chosen: NDArray[np.intp]) -> "_Groups":
        return _Groups(self.sums[chosen], self.apart[np.ix_(chosen, chosen)])

    def beside(self, others: "_Groups") -> "_Groups":
        apart = np.pad(self.apart, (0, len(others)))
        apart[len(self) :, len(self) :] = others.apart
        return _Groups(np.concatenate([self.sums, others.sums]), apart)

    def by_voice_alone(self) -> "_Groups":
        """The segmentation model hears a voice that is put on as somebody else's."""
        return _Groups(self.sums, np.zeros_like(self.apart))

    def speaking_for(self, fluent_seconds: float) -> "_Groups":
        """At least one."""
        return self.only(np.flatnonzero(self.fluent >= min(fluent_seconds, self.fluent.max())))

    def merged(self, least: float, merit: Merit = _most_alike, fewest: int = 1) -> "_Groups":
        """Repeats the best merge until its merit is under `least`, or `fewest` groups are left."""
        groups, alive = _Groups(self.sums.copy(), self.apart.copy()), np.ones(len(self), bool)
        products = groups.vectors @ groups.vectors.T

        def merits(index: int) -> Numbers:
            row = merit(groups._likeness(index, products), groups.seconds[index], groups.seconds)
            row[~alive] = row[index] = -np.inf
            return row

        table = np.array([merits(index) for index in range(len(self))])
        for _ in range(len(self) - fewest):
            kept, gone = divmod(int(table.argmax()), len(table))
            if table[kept, gone] < least:
                break
            groups.sums[kept] += groups.sums[gone]
            for pairs in (products, groups.apart):
                pairs[kept] += pairs[gone]
                pairs[:, kept] += pairs[:, gone]
            alive[gone] = False
            table[gone] = table[:, gone] = -np.inf
            table[kept] = table[:, kept] = merits(kept)
        return groups.only(np.flatnonzero(alive))

    def _likeness(self, index: int, products: Numbers) -> Numbers:
        """The cosine that one group would have with each, if both had spoken for long and on a clear line."""
        seconds, narrow = self.seconds, self.sums[:, 2] / self.seconds
        lengths = np.sqrt(products.diagonal()) * reliability(np.maximum(seconds, 0.5))
        apart = self.apart[index] / (np.minimum(seconds[index], seconds) + 2)
        cosines: Numbers = products[index] / (lengths[index] * lengths)
        cosines -= _TELEPHONE * np.minimum(narrow[index], narrow) + np.minimum(_APART * apart, _MOST_APART)
        return cosines
