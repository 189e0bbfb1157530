"""Parakeet on one window: its sound in, its timed words out."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.recognizers.parakeet.boosting import Booster
from stillvoice.recognizers.parakeet.features import LEAST_FRAMES, features
from stillvoice.recognizers.parakeet.pace import NATURAL, Pace
from stillvoice.recognizers.parakeet.search import greedy_search
from stillvoice.recognizers.parakeet.timing import timed_words
from stillvoice.recognizers.parakeet.transducer import Token, Transducer
from stillvoice.recognizers.parakeet.vocabulary import Vocabulary
from stillvoice.speech.window import Window
from stillvoice.transcript import Word
from stillvoice_models.base.arrays import Floats
from stillvoice_models.parakeet.architecture import MOST_FRAMES, SUBSAMPLING
from stillvoice_models.parakeet.network import Network
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.inference import Check


class Reader:
    """One thread may encode while another searches. Both stop when their `check` raises."""

    def __init__(self, network: Network, pace: Pace = NATURAL) -> None:
        self.network = network
        self._pace = pace
        self._vocabulary = Vocabulary(network.model)
        self._booster = lru_cache(1)(partial(Booster, self._vocabulary))

    def graphs(self) -> list[Graph]:
        """Those that encode a window full of speech."""
        return self.network.encoder_graphs(int((MOST_FRAMES - 1) / self._pace.speech))

    def encode(self, window: Window, check: Check = lambda: None) -> Floats:
        """The `encoder_hidden_states` of up to 30 s."""
        size, places = self.network.model.architecture, self._pace.places(window)
        if len(places) < LEAST_FRAMES:
            return np.zeros((0, size.predictor_width), np.float32)
        return self.network.encode(features(window.samples, places, size.mel_bins), check)

    def tokens(
        self,
        encoded: Floats,
        language: str | None = None,
        glossary: Sequence[str] = (),
        check: Check = lambda: None,
    ) -> list[Token]:
        """A `language` keeps the text in its script, but for the glossary's terms."""
        transducer = Transducer(self.network.stepper, encoded, self._vocabulary.hidden(language), check)
        booster = self._booster(tuple(glossary)) if glossary else None
        return list(greedy_search(transducer, self._vocabulary.pieces, booster))

    def words(
        self,
        window: Window,
        encoded: Floats,
        language: str | None = None,
        glossary: Sequence[str] = (),
        check: Check = lambda: None,
    ) -> list[Word]:
        """In the window's time. `encoded` is what `encode` made of it."""
        edges = np.append(self._pace.places(window)[::SUBSAMPLING] / SAMPLE_RATE, window.seconds)
        return timed_words(window, self.tokens(encoded, language, glossary, check), edges.tolist())
