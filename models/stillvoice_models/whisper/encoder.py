"""The compiled encoder, which writes a window's keys and values straight into a row's cache."""

import threading
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, wait
from functools import cache, cached_property
from typing import NamedTuple

from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.errors import Cancelled
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.graphs.streamed import block_inputs
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from stillvoice_models.whisper.graphs.encoder_parts import EncoderPart, hidden_state_parts
from stillvoice_models.whisper.kv_cache import AudioCache

#: From medium on, one pass can take seconds, too long to wait for after a cancel.
_SLOW_WIDTH = 1024
_CHECK_SECONDS = 0.02

Tensors = Mapping[str, ov.Tensor]


class _Stage(NamedTuple):
    request: ov.InferRequest
    inputs: Tensors
    #: The name in the cache for each of its outputs that belongs there.
    outputs: Mapping[str, str]


class Encoder:
    """With VNNI an int8 encoder is *streamed*: a few small graphs, run with each layer's weights in turn."""

    def __init__(self, compiler: Compiler, graph: EncoderGraph) -> None:
        self.graph = graph
        self._compiler = compiler
        self._streams = graph.shortcuts.int8 and compiler.profile.int8_products == "matmul"
        is_slow = not self._streams and graph.model.dimensions.width >= _SLOW_WIDTH
        self._polls = compiler.profile.polls and is_slow
        self._ahead: deque[Future[Tensors]] = deque()
        self._dropped = threading.Event()
        self._spare: deque[Tensors] = deque(maxlen=1)

    @property
    def ahead(self) -> int:
        """How many windows are in spare tensors, or on their way there."""
        return len(self._ahead)

    def compile(self) -> None:
        """Unless it is streamed, this needs as much memory again as the weights, for a moment."""
        _ = self._stages

    def encode(self, mel: Floats, cache: AudioCache, check: inference.Check | None = None) -> None:
        self.wait(check)
        self._run(mel, cache.cross, check)

    def start_ahead(self, mel: Floats) -> None:
        """Encode in the background, for `take_ahead`. The first window compiles the encoder there."""
        earlier, done = list(self._ahead), Future[Tensors]()

        def work() -> None:
            wait(earlier)
            try:
                done.set_result(self._run_ahead(mel))
            except BaseException as error:
                done.set_exception(error)

        # Not an executor, which takes no work once a program's main thread has ended.
        threading.Thread(target=work, name="encoder").start()
        self._ahead.append(done)

    def take_ahead(self, cache: AudioCache, check: inference.Check) -> None:
        """Gives `cache` the earliest window that was started."""
        _wait(self._ahead[0], check)
        tensors = self._ahead.popleft().result()
        for name, tensor in tensors.items():
            cache.cross[name].data[...] = tensor.data
        self._spare.append(tensors)

    def drop_ahead(self) -> None:
        self._dropped.set()
        self.wait(None)
        self._ahead.clear()
        self._dropped.clear()

    def wait(self, check: inference.Check | None) -> None:
        """Until the work in the background is done."""
        if self._ahead:
            _wait(self._ahead[-1], check)

    def _run(self, mel: Floats, into: Tensors, check: inference.Check | None) -> None:
        self._stages[0].request.get_tensor("mel").data[0] = mel
        for request, inputs, outputs in self._stages:
            if check and self._streams:
                check()
            bound = {**inputs, **{output: into[name] for output, name in outputs.items()}}
            inference.run(request, bound, check if self._polls else None)

    def _run_ahead(self, mel: Floats) -> Tensors:
        def check() -> None:
            if self._dropped.is_set():
                raise Cancelled

        check()
        tensors = self._spare.pop() if self._spare else self._new_tensors()
        self._run(mel, tensors, check)
        return tensors

    def _new_tensors(self) -> Tensors:
        return {
            outputs[port.any_name]: ov.Tensor(port.element_type, port.shape)
            for request, _, outputs in self._stages
            for port in request.model_outputs
            if outputs
        }

    @cached_property
    def _stages(self) -> list[_Stage]:
        @cache
        def request_for(graph: Graph) -> ov.InferRequest:
            return self._compiler.compile(graph).create_infer_request()

        def outputs(request: ov.InferRequest, suffix: str = "") -> dict[str, str]:
            return {port.any_name: port.any_name + suffix for port in request.model_outputs}

        if not self._streams:
            return [_Stage(request := request_for(self.graph), {}, outputs(request))]
        model, stages = self.graph.model, []
        hidden: Tensors = {}
        for part, block in hidden_state_parts(self.graph):
            request = request_for(part)
            stages.append(_Stage(request, {**hidden, **block_inputs(request, model.weights, block)}, {}))
            hidden = {"input": request.get_tensor("output")}
        request = request_for(EncoderPart(self.graph, "cross", self.graph.frames))
        for index in range(model.dimensions.decoder_layers):
            weights = block_inputs(request, model.weights, f"decoder.layers.{index}")
            stages.append(_Stage(request, {**hidden, **weights}, outputs(request, f".{index}")))
        return stages


def _wait(work: Future[Tensors], check: inference.Check | None) -> None:
    while not wait([work], _CHECK_SECONDS).done:
        if check:
            check()
