"""A model's tensors, as the graphs read them."""

from typing import Any, Protocol

from numpy.typing import NDArray

from stillvoice_models.base.arrays import Floats


class Weights(Protocol):
    """Tensors by name, such as `encoder.layers.0.fc1.weight`."""

    def tensor(self, name: str) -> NDArray[Any]:
        """The values: float32, or int8 when `scale` gives a scale."""

    def scale(self, name: str) -> Floats | None:
        """For an int8 matrix, the factor of each row, shaped [rows, 1]."""

    def release(self) -> None:
        """Give mapped pages back to the system. Tensors stay valid and are read again on use."""
