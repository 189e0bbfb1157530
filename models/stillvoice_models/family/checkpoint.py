"""A model before it is prepared: which tensors the store keeps of it, and where they are read from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from stillvoice_models.base.arrays import Floats, Shape
from stillvoice_models.checkpoints import files
from stillvoice_models.checkpoints.tensors import LazyTensor


class StoredTensor(NamedTuple):
    shape: Shape
    #: Symmetric int8 with a scale for each row, which takes a matrix. Otherwise float32.
    int8: bool = False
    #: False for a table that follows from a formula. A source may leave it out, or round it differently.
    trained: bool = True


class Architecture(Protocol):
    """A frozen dataclass, which raises `Unusable` for sizes that its family can't run."""

    def sizes(self) -> dict[str, int]:
        """For the manifest."""

    def layout(self) -> dict[str, StoredTensor]:
        """The order is that of the prepared weights file: never change it."""


@dataclass(frozen=True)
class Checkpoint:
    architecture: Architecture
    #: Under the names and in the shapes of the layout. Others are ignored.
    tensors: Mapping[str, LazyTensor]
    #: The content of tokenizer.json, if the source came with a tokenizer.
    tokenizer: bytes | None = None

    def __post_init__(self) -> None:
        for name, (shape, _, trained) in self.architecture.layout().items():
            if name not in self.tensors:
                if trained:
                    raise files.malformed(f"the tensor {name} is missing")
            elif self.tensors[name].shape != shape:
                raise files.malformed(
                    f"the tensor {name} has the shape {self.tensors[name].shape}, not {shape}"
                )

    def read(self, name: str) -> Floats:
        values = self.tensors[name].read()
        if not (np.isfinite(values.min()) and np.isfinite(values.max())):
            raise files.malformed(f"the tensor {name} holds values that are not numbers")
        return values
