"""Which language a window is in, and where within it the language changes."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from stillvoice.recognizers.recognizer import Detector, LanguageSpan
from stillvoice.speech.window import Span, Window, overlap

Scores = NDArray[np.float64]

_FLOOR = -8.0
#: The evidence that it takes to change to a language already heard.
_RETURN_COST = 1.2
#: The same for a new one.
_CHANGE_COST = 2.5
_SHORTEST_UTTERANCE = 2.0
#: Utterances only propose a change, which is then checked, so they may count for more.
_UTTERANCE_WEIGHT_SECONDS = 3.0
#: Whisper often hears these in accented English or in noise, having learnt them from mislabelled audio.
OVERHEARD = ("cy", "nn", "la", "haw", "jw", "mi")
_OVERHEARD_PENALTY = 2.0
_UNSURE = 0.8


class LanguageTracker:
    """Follows the language through a recording. Windows must come in order."""

    def __init__(
        self,
        languages: Sequence[str],
        candidates: Sequence[str],
        heard: Iterable[LanguageSpan],
        upcoming: Callable[[], list[Window]],
    ) -> None:
        self._languages = list(languages)
        self._barred = np.array([bool(candidates) and code not in candidates for code in languages])
        self._prior = np.array([-_OVERHEARD_PENALTY * (code in OVERHEARD) for code in languages])
        self._upcoming = upcoming
        self._known: set[str] = set()
        self._current: str | None = None
        self.remember(heard)

    def split(self, detector: Detector, window: Window) -> list[tuple[Window, LanguageSpan]]:
        """The window's parts by language."""
        spans = utterances(window, detector.most_spans)
        whole, *each = self._scores(detector, window, spans)
        if len(each) > 1 and (parts := self._parts(detector, window, spans, each)):
            return parts
        evidence = _evidence(whole, window)
        # A doubtful opening is settled by what follows it.
        if self._current is None and np.exp(whole.max()) < _UNSURE and (upcoming := self._upcoming()):
            evidence += sum(_evidence(self._scores(detector, later)[0], later) for later in upcoming)
        return [(window, self._choose(window, whole, evidence))]

    def _parts(
        self, detector: Detector, window: Window, spans: Sequence[Span], scores: Sequence[Scores]
    ) -> list[tuple[Window, LanguageSpan]] | None:
        evidence = [
            _evidence(score, window.part(*span), _UTTERANCE_WEIGHT_SECONDS)
            for score, span in zip(scores, spans, strict=True)
        ]
        path = _steadiest_path(evidence)
        cuts = [spans[place][0] for place in range(1, len(path)) if path[place] != path[place - 1]]
        if not cuts:
            return None
        # The encoder mixed the whole window into every frame, so each part is heard again alone.
        chosen = []
        for start, end in pairwise([0.0, *cuts, window.seconds]):
            part = window.part(start, end)
            alone = self._scores(detector, part)[0]
            chosen.append((start, end, self._choose(part, alone, _evidence(alone, part))))
        parts = []
        for language, group in groupby(chosen, lambda choice: choice[2].language):
            starts, ends, heard = zip(*group, strict=True)
            joined = LanguageSpan(language, sum(h.seconds for h in heard), max(h.probability for h in heard))
            parts.append((window.part(starts[0], ends[-1]), joined))
        return parts

    def _choose(self, window: Window, scores: Scores, evidence: Scores) -> LanguageSpan:
        costs = [
            0.0 if self._current in (code, None) else _RETURN_COST if code in self._known else _CHANGE_COST
            for code in self._languages
        ]
        best = int(np.where(self._barred, -np.inf, evidence - costs).argmax())
        heard = LanguageSpan(self._languages[best], window.speech_seconds, float(np.exp(scores[best])))
        self.remember([heard])
        return heard

    def remember(self, heard: Iterable[LanguageSpan]) -> None:
        for stretch in heard:
            self._current = stretch.language
            self._known.add(stretch.language)

    def _scores(self, detector: Detector, window: Window, spans: Sequence[Span] = ()) -> list[Scores]:
        """Log-probabilities of the languages, for the whole window and then for each span."""
        logits = detector.logits(window, spans)
        allowed = np.where(self._barred, -np.inf, logits[:, : len(self._languages)] + self._prior)
        return list(allowed - np.logaddexp.reduce(allowed, axis=1, keepdims=True))


def _evidence(scores: Scores, window: Window, full_weight_seconds: float = 8.0) -> Scores:
    """Log-probabilities relative to the best, weighted down when there is little speech."""
    weight = min(1.0, max(0.01, window.speech_seconds / full_weight_seconds))
    evidence: Scores = weight * np.maximum(scores - scores.max(), _FLOOR)
    return evidence


def utterances(window: Window, most: int) -> list[Span]:
    """The window cut in its longest pauses, into parts that each have enough speech to judge."""
    cuts = [0.0, window.seconds]
    pauses = [(after[0] - before[1], (before[1] + after[0]) / 2) for before, after in pairwise(window.speech)]
    for _, cut in sorted(pauses, reverse=True):
        trial = sorted([*cuts, cut])
        long_enough = all(overlap(window.speech, *span) >= _SHORTEST_UTTERANCE for span in pairwise(trial))
        if long_enough and len(trial) - 1 <= most:
            cuts = trial
    return list(pairwise(cuts))


def _steadiest_path(evidence: Sequence[Scores]) -> list[int]:
    """The likeliest language of each utterance, when every change has a price (Viterbi)."""
    totals = evidence[0]
    paths = [[language] for language in range(len(totals))]
    for utterance in evidence[1:]:
        best = int(totals.argmax())
        changed = totals[best] - _RETURN_COST
        paths = [[*paths[best if changed > total else code], code] for code, total in enumerate(totals)]
        totals = np.maximum(totals, changed) + utterance
    return paths[int(totals.argmax())]
