"""The compiled encoder, which writes a window's keys and values straight into a row's cache."""

from functools import cached_property

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from stillvoice_models.whisper.kv_cache import KVCache

#: From medium on, one pass can take seconds, too long to wait for after a cancel.
_SLOW_WIDTH = 1024


class Encoder:
    def __init__(self, compiler: Compiler, graph: EncoderGraph) -> None:
        self.graph = graph
        #: Whether a window's keys and values are in the spare tensors, or on their way there.
        self.is_ahead = False
        self._compiler = compiler
        self._polls = compiler.profile.polls and graph.model.dimensions.width >= _SLOW_WIDTH

    @cached_property
    def _request(self) -> ov.InferRequest:
        return self._compiler.compile(self.graph).create_infer_request()

    @cached_property
    def _spare(self) -> dict[str, ov.Tensor]:
        return {
            port.any_name: ov.Tensor(port.element_type, port.shape) for port in self._request.model_outputs
        }

    def compile(self) -> None:
        """Needs as much memory again as the weights, for a moment."""
        _ = self._request

    def encode(self, mel: Floats, cache: KVCache, check: inference.Check | None = None) -> None:
        self._wait(check)
        self._request.get_tensor("mel").data[0] = mel
        inference.run(self._request, cache.cross, check if self._polls else None)

    def start_ahead(self, mel: Floats) -> None:
        """Encode in the background, for `take_ahead`."""
        self._request.get_tensor("mel").data[0] = mel
        for name, tensor in self._spare.items():
            self._request.set_tensor(name, tensor)
        self._request.start_async()
        self.is_ahead = True

    def take_ahead(self, cache: KVCache, check: inference.Check) -> None:
        self._wait(check)
        self.is_ahead = False
        for name, tensor in self._spare.items():
            cache.cross[name].data[...] = tensor.data

    def drop_ahead(self) -> None:
        if self.is_ahead:
            self.is_ahead = False
            inference.stop(self._request)

    def _wait(self, check: inference.Check | None) -> None:
        if self.is_ahead:
            inference.wait(self._request, check if self._polls else None)
