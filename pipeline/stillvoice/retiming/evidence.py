"""How well a cue fits each moment of a recording: by its words, and by when speech starts and stops.

A score is the logarithm of how much likelier the fit is than chance. So scores add up, and a cue that
says nothing either way scores 0. Subtitles in another language share few words, so the pauses decide.
"""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray

from stillvoice.text.scripts import is_cjk, is_unspaced
from stillvoice.text.words import split_words
from stillvoice.transcript import Segment, Transcript

Doubles = NDArray[np.float64]

#: The seconds between the moments that are scored.
STEP = 0.1
#: How long a cue is usually up before and after its speech.
LEAD, LINGER = 0.1, 0.25
_SHORTEST_PAUSE, _CLEAR_PAUSE = 0.12, 0.6
#: The share of cues that were not heard, or were heard quite wrongly.
_UNHEARD = 0.15
#: The words of a sentence are not independent witnesses, and a long cue's all err in the same way.
_WORD_WEIGHT = 0.7
_MOST_WORDS = 10
_STEM = 6
_NOT_SPEECH = regex.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*")


@dataclass(frozen=True, slots=True)
class SpokenCue:
    start: float
    end: float
    #: The blank time before it.
    gap: float
    #: Each word's stem, with the share of the text that comes before it.
    stems: tuple[tuple[str, float], ...]


def stems_of(text: str) -> Iterator[tuple[str, int]]:
    """What is compared of each word, with its offset. Endings and accents differ too often."""
    for match in _WORD.finditer(_NOT_SPEECH.sub(lambda sound: " " * len(sound[0]), text)):
        is_phrase = not match[0].isascii() and any(map(is_unspaced, match[0]))
        for offset, word in split_words(match[0]) if is_phrase else [(0, match[0])]:
            if stem := "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))[:_STEM]:
                yield stem, match.start() + offset


class Speech:
    """What was heard in a recording, and when."""

    def __init__(self, heard: Transcript) -> None:
        times = defaultdict(list)
        for segment in heard.segments:
            for stem, time in _timed_stems(segment):
                times[stem].append(time)
        self.times = {stem: np.sort(found) for stem, found in times.items()}
        self.seconds = max([heard.duration, *(segment.end for segment in heard.segments)])
        self.steps = math.ceil(self.seconds / STEP) + 1
        starts, ends = _stretches(heard)
        self._edges = np.column_stack([starts, ends]).ravel()
        self._said = np.repeat(np.cumsum(np.concatenate([[0], ends - starts])), 2)[1:-1]
        clearness = np.minimum(1, np.concatenate([[np.inf], starts[1:] - ends[:-1], [np.inf]]) / _CLEAR_PAUSE)
        sentences = np.array([(segment.start, segment.end) for segment in heard.segments]).T
        weights = np.full(sentences.shape[1], 0.5)
        self.onsets, self.endings = np.union1d(starts, sentences[0]), np.union1d(ends, sentences[1])
        self._opening = self._likelihood([starts, sentences[0]], [clearness[:-1], weights], -LEAD, 0.16)
        self._closing = self._likelihood([ends, sentences[1]], [clearness[1:], weights], LINGER, 0.3)
        self._said_by_step = self.said_by(np.arange(self.steps, dtype=np.float64) * STEP)

    def said_by(self, times: Doubles | Sequence[float]) -> Doubles:
        """The seconds of speech before each of these times."""
        return np.asarray(np.interp(times, self._edges, self._said))

    def share_heard(self, cues: Iterable[SpokenCue]) -> float:
        """The share of the cues' words that were said anywhere."""
        return float(np.mean([stem in self.times for cue in cues for stem, _ in cue.stems]))

    def scores(self, cue: SpokenCue, rate: float, share_heard: float, first: int, stop: int) -> Doubles:
        """For the cue starting at each step from `first` up to `stop`, which lie within the recording."""
        length = (cue.end - cue.start) * rate
        words = self._word_scores(cue, length, min(0.7, 0.75 * share_heard), first, stop)
        # Most moments match no word, and need no logarithm of their own.
        matched = np.flatnonzero(words > (lowest := words.min()))
        scores = np.full(stop - first, np.logaddexp(math.log(_UNHEARD), math.log1p(-_UNHEARD) + lowest))
        scores[matched] = np.logaddexp(math.log(_UNHEARD), math.log1p(-_UNHEARD) + words[matched])
        scores += self._activity_scores(length, cue.gap * rate, first, stop)
        return scores

    def _activity_scores(self, length: float, gap: float, first: int, stop: int) -> Doubles:
        def later(values: Doubles, seconds: float) -> Doubles:
            shift = round(seconds / STEP)
            return values.take(np.arange(first + shift, stop + shift), mode="clip")

        spoken = max(2 * STEP, length - LINGER)
        share = (later(self._said_by_step, spoken) - later(self._said_by_step, LEAD)) / (spoken - LEAD)
        fit = self._opening[first:stop] * later(self._closing, length) * (0.08 + np.minimum(share, 0.9) ** 2)
        if gap > 2 * STEP:
            unshown = later(self._said_by_step, -STEP) - later(self._said_by_step, -min(gap, 3.0))
            fit *= 0.2 + 1 / (1 + 3 * unshown) ** 2
        return np.asarray(np.log(0.05 + 0.95 * fit / fit.mean()))

    def _word_scores(self, cue: SpokenCue, length: float, chance: float, first: int, stop: int) -> Doubles:
        """`chance` is that of a word being heard where its cue has it."""
        weight = _WORD_WEIGHT * min(1.0, _MOST_WORDS / len(cue.stems))
        scores = np.full(stop - first, weight * len(cue.stems) * math.log1p(-chance))
        spoken = max(0.0, length - LEAD - LINGER)
        for stem, share in cue.stems:
            if (times := self.times.get(stem)) is None:
                continue
            # Where a word lies in its cue is a guess, and less sure the further in it is.
            spread = (0.25 + 0.12 * spoken * min(1.0, 3 * share)) / STEP
            reach = np.arange(-round(3 * spread), round(3 * spread) + 1)
            density = np.exp(-0.5 * (reach / spread) ** 2) / (2.507 * spread * STEP)
            gains = weight * np.log1p(chance / (1 - chance) * density / self._frequency(stem))
            centres = np.rint((times - LEAD - share * spoken) / STEP).astype(int) - first
            places = centres[(centres > reach[0]) & (centres < len(scores) + reach[-1]), None] + reach
            inside = (places >= 0) & (places < len(scores))
            np.add.at(scores, places[inside], np.broadcast_to(gains, places.shape)[inside])
        return scores

    def _frequency(self, stem: str) -> float:
        """How often a second it is said. Where a recording is too short to tell, short words are common."""
        usual = 0.3 * 0.45 ** (len(stem) * (2.5 if is_cjk(stem[0]) else 1))
        return float((len(self.times[stem]) + 120 * usual) / (self.seconds + 120))

    def _likelihood(
        self, times: list[Doubles], weights: list[Doubles], shift: float, spread: float
    ) -> Doubles:
        """How much likelier than elsewhere a cue's edge is at each step, if most lie near these times."""
        steps = np.rint((np.concatenate(times) + shift) / STEP).astype(int).clip(0, self.steps - 1)
        bell = np.exp(-0.5 * (np.arange(-10, 11) * STEP / spread) ** 2)
        near = np.convolve(np.bincount(steps, np.concatenate(weights), self.steps), bell)[10:-10]
        return np.asarray(0.4 + 0.6 * near / near.mean())


def _timed_stems(segment: Segment) -> Iterator[tuple[str, float]]:
    offsets = list(accumulate((len(word.word) for word in segment.words), initial=0))
    # A word is said from its first letter on, after the space that it carries.
    knots = [
        (place, time)
        for word, offset in zip(segment.words, offsets, strict=False)
        for place, time in (
            (offset + word.word[:1].isspace(), word.start),
            (offset + len(word.word) - 0.5, word.end),
        )
    ] or [(1, segment.start), (len(segment.text), segment.end)]
    places, seconds = np.array(knots).T
    stems = list(stems_of(segment.text))
    times = np.interp([offset for _, offset in stems], places, seconds)
    return zip((stem for stem, _ in stems), times.tolist(), strict=True)


def _stretches(heard: Transcript) -> tuple[Doubles, Doubles]:
    """The starts and ends of unbroken speech."""
    spans = [(item.start, item.end) for segment in heard.segments for item in segment.words or [segment]]
    missed = (notice for notice in heard.notices if notice.kind == "missed_speech")
    spans += [(notice.start or 0.0, notice.end or 0.0) for notice in missed]
    starts, ends = np.array(sorted(spans)).T
    ends = np.maximum.accumulate(np.maximum(starts, ends))
    pauses = np.flatnonzero(starts[1:] - ends[:-1] > _SHORTEST_PAUSE)
    return starts[[0, *pauses + 1]], ends[[*pauses, -1]]
