"""Whisper as a detector of languages."""

from collections.abc import Sequence

import numpy as np

from stillvoice.recognizers.language import OVERHEARD
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps, mel_for
from stillvoice.speech.window import Span, Window
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor
from stillvoice_models.whisper.decoder_cache import DETECTION_SPANS
from stillvoice_models.whisper.kv_cache import AudioCache
from stillvoice_models.whisper.network import Network

#: A given language is plainly wrong when, in enough speech, it is unlikely and another is likely.
_ENOUGH_SECONDS = 3.0
_UNLIKELY = 0.02
_LIKELY = 0.8
#: Whisper can't tell these apart, and writes each well when told to.
_CLOSE = ({"no", "nn"}, {"hi", "ur"}, {"sr", "hr", "bs"}, {"ms", "id"}, {"zh", "yue"})


class RowDetector:
    """Its first use compiles the detection graph."""

    most_spans = DETECTION_SPANS - 1

    def __init__(self, row: DecoderRow, encoded: Window) -> None:
        """`encoded` is the window that `row` holds."""
        self._row = row
        self._encoded = encoded

    def encode(self, window: Window) -> None:
        if window is not self._encoded:
            self._row.encode(window)
            self._encoded = window

    def logits(self, window: Window, spans: Sequence[Span]) -> Floats:
        self.encode(window)
        return _logits(self._row.network, self._row.cache, self._row.vocabulary.start, spans)


class LoneDetector:
    """Detects for another model. Its encoder and its detection graph compile side by side."""

    most_spans = RowDetector.most_spans

    def __init__(self, network: Network, start_token: int, monitor: Monitor) -> None:
        self._network = network
        self._start_token = start_token
        self._monitor = monitor
        self._encoded: Window | None = None

    def logits(self, window: Window, spans: Sequence[Span]) -> Floats:
        network = self._network
        if window is not self._encoded:
            network.encoder.start_ahead(mel_for(network, window))
            try:
                network.encoder.take_ahead(network.detection_cache(), self._monitor.check)
            finally:
                network.encoder.drop_ahead()
            self._encoded = window
        return _logits(network, network.detection_cache(), self._start_token, spans)


def _logits(network: Network, cache: AudioCache, start_token: int, spans: Sequence[Span]) -> Floats:
    seconds = network.encoder.graph.frame_seconds
    frames = [slice(int(start / seconds), int(end / seconds) + 1) for start, end in spans]
    return network.language_logits(cache, start_token, [slice(None), *frames])


def plainly_other_language(row: DecoderRow, window: Window, given: str) -> Steps[str | None]:
    """The language heard instead of `given`. One ordinary step tells, so detection is not compiled."""
    if not row.network.model.multilingual or window.speech_seconds < _ENOUGH_SECONDS or window.is_unclear:
        return None
    row.cache.reset()
    prediction = yield [row.vocabulary.start]
    logits = prediction.logits[0, list(row.vocabulary.languages.values())]
    chances = dict(zip(row.vocabulary.languages, np.exp(logits - np.logaddexp.reduce(logits)), strict=True))
    heard = max(chances, key=chances.__getitem__)
    excused = heard in OVERHEARD or any({heard, given} <= group for group in _CLOSE)
    return heard if chances[heard] >= _LIKELY and chances[given] <= _UNLIKELY and not excused else None
