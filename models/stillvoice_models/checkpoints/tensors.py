"""Tensors that are read only when asked for, so that preparing a model holds one at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from stillvoice_models.base.arrays import Floats, Shape


@dataclass(frozen=True)
class LazyTensor:
    shape: Shape
    #: Returns a new array each time, which the caller may overwrite.
    read: Callable[[], Floats]
