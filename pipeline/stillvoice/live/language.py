"""The language of a stream: guessed from its first words, and settled once there are enough."""

from collections.abc import Sequence

import numpy as np

from stillvoice_models.base.arrays import Floats

#: Seconds of speech, and the probability that settles the language with that much.
_ENOUGH = ((1.5, 0.97), (3.0, 0.8), (6.0, 0.7), (30.0, 0.0))
_FULL_WEIGHT_SECONDS = 3.0


class LanguageGuess:
    def __init__(self, languages: Sequence[str], candidates: Sequence[str], given: str | None) -> None:
        self.code = given or "en"
        self.settled = given is not None
        #: None when the language was given, or nothing has been heard.
        self.probability: float | None = None
        self._languages = languages
        self._barred = np.array([bool(candidates) and code not in candidates for code in languages])
        self._earlier = self._evidence = np.zeros(len(languages))
        self._earlier_seconds = self._seconds = 0.0

    def hear(self, logits: Floats, speech_seconds: float) -> None:
        """Take the newest verdict on the current audio in place of the one before."""
        self._seconds = self._earlier_seconds + speech_seconds
        weight = min(1.0, max(0.01, speech_seconds / _FULL_WEIGHT_SECONDS))
        self._evidence = self._earlier + weight * logits[: len(self._languages)]
        total_weight = min(1.0, max(0.01, self._seconds / _FULL_WEIGHT_SECONDS))
        scores = np.where(self._barred, -np.inf, self._evidence / total_weight)
        self.code = self._languages[int(scores.argmax())]
        self.probability = probability = float(1 / np.exp(scores - scores.max()).sum())
        self.settled = any(self._seconds >= seconds and probability >= sure for seconds, sure in _ENOUGH)

    def keep_verdict(self) -> None:
        """The audio that it came from is about to be dropped."""
        self._earlier, self._earlier_seconds = self._evidence, self._seconds
