"""What the compiler takes: any statically shaped graph, together with its weights."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from stillvoice_models.runtime.openvino import ov
from stillvoice_models.runtime.profiles import Profile


class Graph(ABC):
    """Subclasses are frozen dataclasses.

    What an accelerator compiles is stored under the graph's `repr`, which must hold the fingerprint of its
    weights, and under a digest of the code in `runtime/graphs` and in its own family's `graphs` folder.
    """

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def weight_count(self) -> int:
        """Roughly. The memory that a compile needs follows from it."""

    @property
    def encoder_layers(self) -> int:
        """0 unless it is a speech model's encoder."""
        return 0

    @abstractmethod
    def build(self, profile: Profile) -> ov.Model: ...

    def tuning(self, profile: Profile) -> Mapping[str, Any]:
        """Compile properties that only make it faster."""
        return {}

    def release_weights(self) -> None:  # noqa: B027
        """Called once the compiled graph has its own copy."""
