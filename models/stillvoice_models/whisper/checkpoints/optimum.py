"""Recovers the weights from a folder written by `optimum-cli export openvino`."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from stillvoice_models.base.arrays import Floats, Shape
from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.checkpoints import files
from stillvoice_models.checkpoints.openvino_ir import Graph, Layer, reshaped
from stillvoice_models.checkpoints.tensors import LazyTensor
from stillvoice_models.whisper.architecture import AUDIO_POSITIONS, TOKEN_EMBEDDING
from stillvoice_models.whisper.checkpoints import huggingface
from stillvoice_models.whisper.checkpoints.checkpoint import OUTPUT_PROJECTION, WhisperCheckpoint

# Such as `self.model.decoder.layers.0.fc1.weight` or `__module.layers.0.fc1/aten::linear/MatMul`.
_MODULE = re.compile(
    r"(?:self|__module)\.(?:(?:_?model|encoder|decoder)\.)*([\w.]+?)(?:\.weight(?:_compressed)?)?(?:/|$)"
)
_STEPS_TO_ATTENTION = 12

Named = Iterator[tuple[str, LazyTensor]]


def read_folder(folder: Path) -> WhisperCheckpoint:
    """The two graphs that every export has, stateful or not, hold all the weights between them."""
    architecture = huggingface.read_architecture(folder)
    size, shapes = architecture.dimensions, architecture.shapes()
    tensors: dict[str, LazyTensor] = {}
    for stack, heads in (("encoder", size.encoder_heads), ("decoder", size.decoder_heads)):
        graph = Graph(folder / f"openvino_{stack}_model.xml")
        is_static = any(layer.type == "FakeQuantize" for layer in graph.layers)
        if is_static or graph.has_type("u4", "i4", "nf4", "f4", "f8"):
            raise Unusable(phrase("Only exports with --weight-format fp32, fp16 or int8 are supported."))
        for name, tensor in _tensors(graph, stack, shapes, size.width // heads):
            tensors.setdefault(name, tensor)
    return huggingface.checkpoint(folder, architecture, tensors)


def _tensors(graph: Graph, stack: str, shapes: dict[str, Shape], head_size: int) -> Named:
    for layer, source, values in _uses_of_constants(graph):
        if layer.type == "Add":
            if stack == "encoder" and values.shape[-2:] == shapes[AUDIO_POSITIONS]:
                yield AUDIO_POSITIONS, reshaped(values, shapes[AUDIO_POSITIONS])
            continue
        if layer.type == "MatMul" and layer.settings.get("transpose_b") != "true":
            continue
        modules = _modules(layer, source)
        if "proj_out" in modules and values.shape == shapes[TOKEN_EMBEDDING]:
            yield OUTPUT_PROJECTION, values
        for name in (f"{stack}.{module}" for module in modules):
            shape = shapes.get(f"{name}.weight")
            if shape is None or (weight := reshaped(values, shape)).shape != shape:
                continue
            if name.endswith("q_proj"):
                weight, bias = _query_projection(graph, layer, weight, head_size)
            else:
                bias = _bias_after(graph, layer)
            yield f"{name}.weight", weight
            if bias:
                yield f"{name}.bias", reshaped(bias, shape[:1])


def _uses_of_constants(graph: Graph) -> Iterator[tuple[Layer, Layer, LazyTensor]]:
    for layer in graph.layers:
        if not graph.constant(layer):
            for source in layer.inputs.values():
                if values := graph.constant(source):
                    yield layer, source, values


def _modules(layer: Layer, source: Layer) -> list[str]:
    """Constants that an export reshaped lose their names, so each is also known by the layer that uses it."""
    while source.type != "Const":
        source = source.inputs[0]
    return [match[1] for name in (layer.name, source.name) if (match := _MODULE.match(name))]


def _bias_after(graph: Graph, layer: Layer) -> LazyTensor | None:
    additions = (consumer for consumer in layer.consumers if consumer.type == "Add")
    return next(filter(None, (graph.constant(addition.inputs.get(1)) for addition in additions)), None)


def _query_projection(
    graph: Graph, layer: Layer, weight: LazyTensor, head_size: int
) -> tuple[LazyTensor, LazyTensor | None]:
    """Exports move the attention's scale about, even into the weights or the bias. Take it back out."""
    bias, before_bias, after_bias = None, 1.0, 1.0
    for _ in range(_STEPS_TO_ATTENTION):
        onward = [consumer for consumer in layer.consumers if consumer.type != "ShapeOf"]
        if len(onward) != 1:
            break
        layer = onward[0]
        if layer.type == "Add" and bias is None:
            bias, before_bias, after_bias = graph.constant(layer.inputs.get(1)), after_bias, 1.0
        elif layer.type == "Multiply":
            after_bias *= _scalar(graph, layer.inputs.get(1))
        elif layer.type in ("ScaledDotProductAttention", "MatMul"):
            if layer.type != "MatMul":
                after_bias *= _scalar(graph, layer.inputs[4]) if 4 in layer.inputs else head_size**-0.5
            factor = after_bias * head_size**0.5
            return _scaled(weight, before_bias * factor), bias and _scaled(bias, factor)
        elif layer.type not in ("Reshape", "Transpose", "Convert"):
            break
    raise files.malformed("its attention is laid out in an unknown way")


def _scalar(graph: Graph, layer: Layer | None) -> float:
    values = graph.constant(layer)
    if values is None or math.prod(values.shape) != 1:
        raise files.malformed("its attention is scaled in an unknown way")
    return float(values.read().item())


def _scaled(tensor: LazyTensor, factor: float) -> LazyTensor:
    def read() -> Floats:
        with np.errstate(all="ignore"):
            return tensor.read() * np.float32(factor)

    return LazyTensor(tensor.shape, read)
