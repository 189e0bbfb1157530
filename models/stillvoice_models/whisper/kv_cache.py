"""One window's keys and values: its row of the step graph's input tensors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stillvoice_models.runtime.openvino import ov


class AudioCache:
    """The keys and values of the audio alone, which are all that detection needs."""

    def __init__(self, decoder: ov.InferRequest, row: int) -> None:
        names = [port.any_name for port in decoder.model_inputs]
        #: The encoder writes into these, and every decoder reads them in place.
        self.cross = {
            name: _row_of(decoder.get_tensor(name), row)
            for name in names
            if name.startswith("cross_") and name != "cross_mask"
        }


class KVCache(AudioCache):
    """Beams share one pool of slots and differ only in which they see, so reordering copies nothing."""

    def __init__(self, step: ov.InferRequest, row: int, layers: int) -> None:
        super().__init__(step, row)
        self.row = row
        self._keys = [step.get_tensor(f"self_keys.{layer}").data[row] for layer in range(layers)]
        self._values = [step.get_tensor(f"self_values.{layer}").data[row] for layer in range(layers)]
        self.beams: int = step.get_tensor("embedded_ids").shape[1]
        self.slots: int = self._values[0].shape[1]
        self.visible: NDArray[np.bool_] = np.zeros((1, self.slots), bool)
        self.position = 0
        for tensor in self.cross.values():
            tensor.data[...] = 0
        self.reset()

    def reset(self) -> None:
        """Forget the text and keep the audio. Zeroed, because a mask can't hide a stale NaN."""
        for buffer in (*self._keys, *self._values):
            buffer[...] = 0
        self.visible = np.zeros((1, self.slots), bool)
        self.position = 0

    def has_room(self, parents: Sequence[int]) -> bool:
        """Whether each of these beams can take one more token."""
        return int(self.visible[list(parents)].any(0).sum()) + len(parents) <= self.slots

    def follow(self, parents: Sequence[int]) -> None:
        """Make beam i the continuation of beam `parents[i]`."""
        self.visible = self.visible[list(parents)]

    def append(self, keys: NDArray[Any], values: NDArray[Any]) -> None:
        """Store each beam's new token, given as [layers, heads, beams, size]."""
        free = np.flatnonzero(~self.visible.any(0))
        for beam, slot in enumerate(free[: len(self.visible)].tolist()):
            self.visible[beam, slot] = True
            for layer, (past_keys, past_values) in enumerate(zip(self._keys, self._values, strict=True)):
                past_keys[:, :, slot] = keys[layer, :, beam]
                past_values[:, slot] = values[layer, :, beam]
        self.position += 1

    def fill(self, keys: NDArray[Any], values: NDArray[Any]) -> None:
        """Store a prompt, given as [layers, heads, tokens, size], in an empty cache."""
        self.position = length = keys.shape[2]
        self.visible[:, :length] = True
        for layer, (past_keys, past_values) in enumerate(zip(self._keys, self._values, strict=True)):
            past_keys[:, :, :length] = keys[layer].swapaxes(1, 2)
            past_values[:, :length] = values[layer]


def _row_of(tensor: ov.Tensor, row: int) -> ov.Tensor:
    rows, *shape = tensor.shape
    if rows == 1:
        return tensor
    return ov.Tensor(tensor.data[row : row + 1], ov.Shape([1, *shape]), tensor.element_type)
