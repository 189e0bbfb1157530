"""Reads the layers and constants of an OpenVINO .xml and .bin pair.

OpenVINO's own reader is not used: a damaged file could abort it, and it has failed on non-ASCII paths.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from stillvoice_models.base.arrays import Floats, Shape
from stillvoice_models.base.errors import Unusable
from stillvoice_models.checkpoints import files
from stillvoice_models.checkpoints.tensors import LazyTensor

# Compressed weights are a constant, a conversion, a zero point, a scale and another conversion.
_LONGEST_CHAIN = 6
_ARITHMETIC: dict[str, np.ufunc] = {"Subtract": np.subtract, "Multiply": np.multiply}


@dataclass(eq=False, repr=False)
class Layer:
    name: str
    type: str
    settings: dict[str, str]
    inputs: dict[int, "Layer"] = field(default_factory=dict)
    consumers: list["Layer"] = field(default_factory=list)


class Graph:
    def __init__(self, path: Path) -> None:
        self._path, self._data = path, path.with_suffix(".bin")
        if not self._data.is_file():
            raise files.missing(self._data.name)
        try:
            text = files.read_description(path).decode()
            if "<!DOCTYPE" in text:  # The only way to define entities, which can expand without bound.
                raise ValueError
            root = ElementTree.fromstring(text)
            layers = {}
            for element in root.iterfind("layers/layer"):
                data = element.find("data")
                settings = {} if data is None else data.attrib
                layers[element.attrib["id"]] = Layer(element.attrib["name"], element.attrib["type"], settings)
            for edge in root.iterfind("edges/edge"):
                source, target = layers[edge.attrib["from-layer"]], layers[edge.attrib["to-layer"]]
                target.inputs[int(edge.attrib["to-port"])] = source
                source.consumers.append(target)
        except Unusable:
            raise
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise files.damaged(path.name) from error
        self.layers = list(layers.values())

    def constant(self, layer: Layer | None, depth: int = 0) -> LazyTensor | None:
        """The layer's output as floats, if it depends on no input of the graph."""
        if layer is None or depth > _LONGEST_CHAIN:
            return None
        if layer.type == "Const":
            return self._stored(layer)
        if layer.type not in ("Convert", *_ARITHMETIC):
            return None
        values = self.constant(layer.inputs.get(0), depth + 1)
        if values is None or layer.type == "Convert":
            return values
        operand = self.constant(layer.inputs.get(1), depth + 1)
        if operand is None:
            return None
        sizes = zip(reversed(operand.shape), reversed(values.shape), strict=False)
        if len(operand.shape) > len(values.shape) or any(own not in (1, full) for own, full in sizes):
            return None
        return LazyTensor(values.shape, partial(_apply, _ARITHMETIC[layer.type], values.read, operand.read))

    def has_type(self, *element_types: str) -> bool:
        stored = (layer for layer in self.layers if layer.type == "Const")
        return any(layer.settings.get("element_type", "").startswith(element_types) for layer in stored)

    def _stored(self, layer: Layer) -> LazyTensor | None:
        kind = layer.settings.get("element_type", "")
        if kind not in files.STORED_TYPES:
            return None
        try:
            lengths = [int(length) for length in layer.settings["shape"].split(",") if length]
            place = [int(layer.settings["offset"]), int(layer.settings["size"])]
        except (KeyError, ValueError):
            raise files.damaged(self._path.name) from None
        shape, (offset, size) = files.counts(lengths, self._path.name), files.counts(place, self._path.name)
        if size != files.byte_size(kind, shape):
            raise files.damaged(self._path.name)
        return LazyTensor(shape, partial(files.read_floats, self._data, offset, kind, shape))


def reshaped(tensor: LazyTensor, shape: Shape) -> LazyTensor:
    """Without the axes of length 1 that an export adds for broadcasting."""
    if [n for n in tensor.shape if n > 1] != list(shape):
        return tensor
    return LazyTensor(shape, lambda: tensor.read().reshape(shape))


def _apply(operation: np.ufunc, read: Callable[[], Floats], read_operand: Callable[[], Floats]) -> Floats:
    values = read()
    with np.errstate(all="ignore"):
        operation(values, read_operand(), out=values)
    return values
