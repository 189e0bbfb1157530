"""A model compiled for one device: the encoder, its decoders and the rows they work on."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.errors import DeviceError
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.memory import return_freed_memory
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.whisper.decoder_cache import DETECTION_SPANS, DecoderCache
from stillvoice_models.whisper.graphs import DecoderGraph, EncoderGraph
from stillvoice_models.whisper.graphs.layers import HIDDEN
from stillvoice_models.whisper.kv_cache import KVCache

#: Each holds its own copy of the decoder. Two serve a mix of short and long recordings.
_KEPT_STEPPERS = 2
#: From medium on, one encoder pass can take seconds, too long to wait for after a cancel.
_SLOW_ENCODER_WIDTH = 1024
_CHECK_MILLISECONDS = 20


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


class Network:
    """Everything that depends on one encoder graph."""

    def __init__(self, compiler: Compiler, encoder: EncoderGraph, language_tokens: range) -> None:
        self.compiler = compiler
        self.model = compiler.model
        self.encoder = encoder
        hidden_states = (1, encoder.frames, self.model.dimensions.width)
        self.decoders = DecoderCache(compiler, hidden_states, language_tokens)
        self._requests: dict[int, ov.InferRequest] = {}
        self._steppers: dict[StepShape, Stepper] = {}
        #: The log-mel whose keys and values are in `_spare`, or on their way there.
        self._ahead: Floats | None = None
        weights = self.model.weights
        self._embedding = weights.tensor("decoder.embed_tokens.weight")
        self._embedding_scale = weights.scale("decoder.embed_tokens.weight")
        self._positions = weights.tensor("decoder.embed_positions.weight")

    @cached_property
    def _encoder_request(self) -> ov.InferRequest:
        return self.compiler.compile(self.encoder).create_infer_request()

    @cached_property
    def _spare(self) -> dict[str, ov.Tensor]:
        ports = self._encoder_request.model_outputs
        return {port.any_name: ov.Tensor(port.element_type, port.shape) for port in ports}

    def step_graph(self, shape: StepShape) -> DecoderGraph:
        return DecoderGraph("step", self.encoder.frames, shape.beams, shape.rows, shape.slots)

    def stepper(self, shape: StepShape) -> "Stepper":
        kept = self._steppers.pop(shape, None)
        if len(self._steppers) == _KEPT_STEPPERS:
            del self._steppers[next(iter(self._steppers))]
        self._steppers[shape] = kept or Stepper(self, self.compiler.compile(self.step_graph(shape)), shape)
        return self._steppers[shape]

    def embed(self, input_ids: Sequence[int], positions: int | slice) -> Floats:
        ids = list(input_ids)
        rows = self._embedding[ids]
        if self._embedding_scale is not None:
            rows = rows * self._embedding_scale[ids]
        embedded: Floats = rows + self._positions[positions]
        return embedded

    def encode(self, mel: Floats, cache: KVCache, check: Callable[[], None] | None = None) -> None:
        """Put a window's cross-attention keys and values into `cache`. `check` raises to stop it."""
        # On an accelerator each check is a sign of life, so polling would hide a hang.
        slow = self.model.dimensions.width >= _SLOW_ENCODER_WIDTH and self.compiler.profile.compiles_quickly
        request, check = self._encoder_request, check if slow else None
        if self._ahead is not None:
            _wait(request, check)
        if mel is self._ahead:
            for name, tensor in self._spare.items():
                cache.cross[name].data[...] = tensor.data
        else:
            request.get_tensor("mel").data[0] = mel
            _run(request, cache.cross, check)

    def encode_ahead(self, mel: Floats) -> None:
        """Start on `mel` in the background, for a later `encode` of this very array."""
        self.drop_ahead()
        request = self._encoder_request
        request.get_tensor("mel").data[0] = mel
        for name, tensor in self._spare.items():
            request.set_tensor(name, tensor)
        request.start_async()
        self._ahead = mel

    def drop_ahead(self) -> None:
        if self._ahead is not None:
            self._ahead = None
            _stop(self._encoder_request)

    def language_logits(self, cache: KVCache, start_token: int, spans: Sequence[slice]) -> Floats:
        """[spans, languages]: what each span of encoder frames sounds like on its own."""
        request = self._decoder_request(1)
        request.get_tensor("embedded_ids").data[0] = self.embed([start_token] * DETECTION_SPANS, 0)
        mask = request.get_tensor("cross_mask").data[0, 0]
        mask[...] = HIDDEN
        mask[len(spans) :] = 0
        for query, span in enumerate(spans):
            mask[query, span] = 0
        _run(request, cache.cross)
        return _finite(request.get_tensor("logits").data[0, : len(spans)].copy())

    def start_text(self, cache: KVCache, input_ids: Sequence[int]) -> None:
        """Empty `cache` of text, then give it a prompt of no tokens, or of two or more."""
        cache.reset()
        if not (length := len(input_ids)):
            return
        request = self._decoder_request(length)
        embedded = request.get_tensor("embedded_ids").data[0]
        embedded[:length] = self.embed(input_ids, slice(length))
        embedded[length:] = 0
        # The last layer stops at its keys and values, so it has no cross-attention.
        _run(request, dict(list(cache.cross.items())[:-2]))
        cache.fill(*(request.get_tensor(name).data[:, :, :length] for name in ("new_keys", "new_values")))

    def _decoder_request(self, length: int) -> ov.InferRequest:
        padded = self.decoders.padded_length(length)
        if padded not in self._requests:
            self._requests[padded] = self.decoders.get(padded).create_infer_request()
        return self._requests[padded]


class Stepper:
    """Advances several windows by one token at once. Each row has its own position."""

    def __init__(self, network: Network, compiled: ov.CompiledModel, shape: StepShape) -> None:
        # Weak, so that dropping a network frees its memory at once and not at some later collection.
        self._network = weakref.proxy(network)
        self._request = request = compiled.create_infer_request()
        if network.compiler.profile.compiles_quickly:
            # The CPU plugin holds a second set of input buffers until it has run once.
            _run(request, {})
            return_freed_memory()
        layers = network.model.dimensions.decoder_layers
        self.caches = [KVCache(request, row, layers) for row in range(shape.rows)]
        self._embedded = request.get_tensor("embedded_ids").data
        self._embedded[...] = 0
        mask = request.get_tensor("self_mask").data[:, 0]
        mask[...] = HIDDEN
        mask[:, :, shape.slots :] = (1 - np.eye(shape.beams)) * HIDDEN
        self._past_mask = mask[:, :, : shape.slots]
        self._logits = request.get_tensor("logits").data
        self._alignment = request.get_tensor("alignment").data
        self._new_keys, self._new_values = (
            data.reshape(layers, shape.rows, *data.shape[1:])
            for data in (request.get_tensor(name).data for name in ("new_keys", "new_values"))
        )

    def step(self, feeds: Mapping[KVCache, Sequence[int]]) -> dict[KVCache, Prediction]:
        """Feed each cache one token for each of its live beams."""
        for cache, tokens in feeds.items():
            self._embedded[cache.row, : len(tokens)] = self._network.embed(tokens, cache.position)
            self._past_mask[cache.row, : len(tokens)] = np.where(cache.visible, 0, HIDDEN)
        _run(self._request, {})
        predictions = {}
        for cache, tokens in feeds.items():
            cache.append(self._new_keys[:, cache.row], self._new_values[:, cache.row])
            logits = _finite(self._logits[cache.row, : len(tokens)])
            predictions[cache] = Prediction(logits, self._alignment[cache.row])
        return predictions


def _run(
    request: ov.InferRequest, bound: Mapping[str, ov.Tensor], check: Callable[[], None] | None = None
) -> None:
    for name, tensor in bound.items():
        request.set_tensor(name, tensor)
    if check is None:
        request.infer(share_outputs=True)
        return
    request.start_async()
    _wait(request, check)


def _wait(request: ov.InferRequest, check: Callable[[], None] | None) -> None:
    try:
        while check and not request.wait_for(_CHECK_MILLISECONDS):
            check()
        request.wait()
    except BaseException:
        _stop(request)
        raise


def _stop(request: ov.InferRequest) -> None:
    request.cancel()
    with suppress(RuntimeError):
        request.wait()


def _finite(logits: Floats) -> Floats:
    if not np.isfinite(logits.sum()):
        raise DeviceError("The device gave numbers that are not finite; use another device or model.")
    return logits
