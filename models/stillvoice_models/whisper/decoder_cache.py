"""Compiled decoders, keyed by the length of `input_ids`."""

from functools import partial

from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.whisper.graphs.decoder import DecoderGraph
from stillvoice_models.whisper.model import Model

#: Parts of one window whose language is detected in one pass.
DETECTION_SPANS = 8


class DecoderCache:
    """The decoders that fit one shape of `encoder_hidden_states`. Each compiles on first request.

    Length 1 detects the language. Longer inputs are prompts, padded to one of a few lengths because
    compiled models share no weights and an NPU compile can take minutes.
    """

    def __init__(
        self,
        compiler: Compiler,
        model: Model,
        encoder_hidden_states_shape: tuple[int, int, int],
        language_tokens: range,
        int8_cache: bool = False,
    ) -> None:
        self._compiler = compiler
        self._model = model
        self._shape = encoder_hidden_states_shape
        self._language_tokens = language_tokens
        self._int8_cache = int8_cache
        self._compiled: dict[int, ov.CompiledModel] = {}
        longest = model.dimensions.text_positions // 2
        self.lengths = (1, 64, longest) if compiler.profile.compiles_quickly else (1, longest)

    @property
    def encoder_hidden_states_shape(self) -> tuple[int, int, int]:
        return self._shape

    def padded_length(self, length: int) -> int:
        if not 1 <= length <= self.lengths[-1]:
            raise ValueError(f"input_ids must have 1 to {self.lengths[-1]} tokens, not {length}.")
        return next(padded for padded in self.lengths if padded >= length)

    def graph(self, length: int) -> DecoderGraph:
        graph = partial(DecoderGraph, self._model, frames=self._shape[1], int8_cache=self._int8_cache)
        if length == 1:
            return graph("detect", queries=DETECTION_SPANS, language_tokens=self._language_tokens)
        return graph("prompt", queries=self.padded_length(length))

    def get(self, length: int) -> ov.CompiledModel:
        padded = self.padded_length(length)
        if padded not in self._compiled:
            self._compiled[padded] = self._compiler.compile(self.graph(padded))
        return self._compiled[padded]
