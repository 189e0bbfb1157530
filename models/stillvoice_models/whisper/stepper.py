"""The compiled step graph, which writes one token in each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler, return_freed_memory
from stillvoice_models.runtime.graphs.layers import HIDDEN
from stillvoice_models.runtime.graphs.weights import Weights
from stillvoice_models.whisper.graphs.decoder import DecoderGraph
from stillvoice_models.whisper.kv_cache import KVCache


@dataclass(frozen=True)
class StepShape:
    rows: int = 1
    beams: int = 1
    slots: int = 448


class Prediction(NamedTuple):
    #: [beams, vocabulary]. The caller may change it; the next step overwrites it.
    logits: Floats
    #: [alignment heads, beams, frames], also overwritten by the next step.
    alignment: Floats


class Embedding:
    """Looks tokens up on the host. In the graph, that would store the vocabulary twice."""

    def __init__(self, weights: Weights) -> None:
        self._tokens = weights.tensor("decoder.embed_tokens.weight")
        self._scale = weights.scale("decoder.embed_tokens.weight")
        self._positions = weights.tensor("decoder.embed_positions.weight")

    def of(self, input_ids: Sequence[int], positions: int | slice) -> Floats:
        ids = list(input_ids)
        rows = self._tokens[ids] if self._scale is None else self._tokens[ids] * self._scale[ids]
        embedded: Floats = rows + self._positions[positions]
        return embedded


class Stepper:
    """Advances several windows by one token at once. Each row has its own position."""

    def __init__(self, compiler: Compiler, graph: DecoderGraph) -> None:
        self._embedding = Embedding(graph.model.weights)
        self._request = request = compiler.compile(graph).create_infer_request()
        if compiler.profile.warms_up:
            inference.run(request, {})
            return_freed_memory()
        layers = graph.model.dimensions.decoder_layers
        self.caches = [KVCache(request, row, layers) for row in range(graph.rows)]
        self._embedded = request.get_tensor("embedded_ids").data
        self._embedded[...] = 0
        mask = request.get_tensor("self_mask").data[:, 0]
        mask[...] = HIDDEN
        mask[:, :, graph.slots :] = (1 - np.eye(graph.queries)) * HIDDEN
        self._past_mask = mask[:, :, : graph.slots]
        self._logits = request.get_tensor("logits").data
        self._alignment = request.get_tensor("alignment").data
        self._new_keys, self._new_values = (
            data.reshape(layers, graph.rows, *data.shape[1:])
            for data in (request.get_tensor(name).data for name in ("new_keys", "new_values"))
        )

    def step(self, feeds: Mapping[KVCache, Sequence[int]]) -> dict[KVCache, Prediction]:
        """Feed each cache one token for each of its live beams."""
        for cache, tokens in feeds.items():
            self._embedded[cache.row, : len(tokens)] = self._embedding.of(tokens, cache.position)
            self._past_mask[cache.row, : len(tokens)] = np.where(cache.visible, 0, HIDDEN)
        inference.run(self._request, {})
        predictions = {}
        for cache, tokens in feeds.items():
            cache.append(self._new_keys[:, cache.row], self._new_values[:, cache.row])
            logits = inference.finite(self._logits[cache.row, : len(tokens)])
            predictions[cache] = Prediction(logits, self._alignment[cache.row])
        return predictions
