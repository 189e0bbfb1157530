"""A model compiled for one device: the encoder, its decoders and the rows they work on."""

from collections.abc import Sequence

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graphs.layers import HIDDEN
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.whisper.decoder_cache import DETECTION_SPANS, DecoderCache
from stillvoice_models.whisper.encoder import Encoder
from stillvoice_models.whisper.graphs.decoder import DecoderGraph
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from stillvoice_models.whisper.kv_cache import AudioCache, KVCache
from stillvoice_models.whisper.stepper import Embedding, Stepper, StepShape

#: Each holds its own copy of the decoder. Two serve a mix of short and long recordings.
_KEPT_STEPPERS = 2
#: With fewer tokens in a step, int8 saves less than the second that it adds to the compile.
_INT8_FROM_TOKENS = 4


class Network:
    """Everything that depends on one encoder graph."""

    def __init__(self, compiler: Compiler, graph: EncoderGraph, language_tokens: range) -> None:
        self.compiler = compiler
        self.model = model = graph.model
        self.encoder = Encoder(compiler, graph)
        encoder_hidden_states = (1, graph.frames, model.dimensions.width)
        self.decoders = DecoderCache(
            compiler, model, encoder_hidden_states, language_tokens, graph.shortcuts.int8_cache
        )
        self._embedding = Embedding(model.weights)
        self._requests: dict[int, ov.InferRequest] = {}
        self._steppers: dict[StepShape, Stepper] = {}

    def step_graph(self, shape: StepShape) -> DecoderGraph:
        encoder = self.encoder.graph
        int8 = encoder.shortcuts.int8 and shape.rows * shape.beams >= _INT8_FROM_TOKENS
        return DecoderGraph(
            self.model,
            "step",
            encoder.frames,
            shape.beams,
            shape.rows,
            shape.slots,
            int8=int8,
            int8_cache=encoder.shortcuts.int8_cache,
        )

    def has_stepper(self, shape: StepShape) -> bool:
        return shape in self._steppers

    def stepper(self, shape: StepShape) -> Stepper:
        kept = self._steppers.pop(shape, None)
        if len(self._steppers) == _KEPT_STEPPERS:
            del self._steppers[next(iter(self._steppers))]
        self._steppers[shape] = kept or Stepper(self.compiler, self.step_graph(shape))
        return self._steppers[shape]

    def detection_cache(self) -> AudioCache:
        """The detection graph's own inputs, for a model that only detects and so needs no step graph."""
        return AudioCache(self._decoder_request(1), 0)

    def language_logits(self, cache: AudioCache, start_token: int, spans: Sequence[slice]) -> Floats:
        """[spans, languages]: what each span of encoder frames sounds like on its own."""
        request = self._decoder_request(1)
        request.get_tensor("embedded_ids").data[0] = self._embedding.of([start_token] * DETECTION_SPANS, 0)
        mask = request.get_tensor("cross_mask").data[0, 0]
        mask[...] = HIDDEN
        mask[len(spans) :] = 0
        for query, span in enumerate(spans):
            mask[query, span] = 0
        inference.run(request, cache.cross)
        return inference.finite(request.get_tensor("logits").data[0, : len(spans)].copy())

    def start_text(self, cache: KVCache, input_ids: Sequence[int]) -> None:
        """Empty `cache` of text, then give it a prompt of no tokens, or of two or more."""
        cache.reset()
        if not (length := len(input_ids)):
            return
        request = self._decoder_request(length)
        embedded = request.get_tensor("embedded_ids").data[0]
        embedded[:length] = self._embedding.of(input_ids, slice(length))
        embedded[length:] = 0
        # The last layer stops at its keys and values, so it has no cross-attention.
        last = f".{self.model.dimensions.decoder_layers - 1}"
        inference.run(
            request, {name: tensor for name, tensor in cache.cross.items() if not name.endswith(last)}
        )
        cache.fill(*(request.get_tensor(name).data[:, :, :length] for name in ("new_keys", "new_values")))

    def _decoder_request(self, length: int) -> ov.InferRequest:
        padded = self.decoders.padded_length(length)
        if padded not in self._requests:
            self._requests[padded] = self.decoders.get(padded).create_infer_request()
        return self._requests[padded]
