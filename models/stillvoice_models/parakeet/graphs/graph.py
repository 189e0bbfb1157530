"""What Parakeet's graphs have in common."""

import math
from dataclasses import dataclass

from stillvoice_models.parakeet.model import Model
from stillvoice_models.runtime.graph import Graph


@dataclass(frozen=True)
class ParakeetGraph(Graph):
    model: Model

    def weights_under(self, *prefixes: str) -> int:
        shapes = self.model.architecture.shapes()
        return sum(math.prod(shape) for name, shape in shapes.items() if name.startswith(prefixes))
