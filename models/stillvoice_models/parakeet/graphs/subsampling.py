"""The encoder's front: log-mel frames of 10 ms in, frames of 80 ms out."""

from dataclasses import dataclass

from stillvoice_models.parakeet.architecture import SUBSAMPLING
from stillvoice_models.parakeet.graphs.graph import ParakeetGraph
from stillvoice_models.runtime.graphs.layers import Layers, Node, Operand, assemble, cast, port, reshape
from stillvoice_models.runtime.openvino import ops, ov
from stillvoice_models.runtime.profiles import Profile

#: The frames that one inference gives. A whole window at once would take 100 MB, and miss the CPU's cache.
CHUNK = 47
#: With the frame before them, which is all that the convolutions look back on.
MEL_FRAMES = (1 + CHUNK) * SUBSAMPLING

_NAME = "encoder.subsampling"


@dataclass(frozen=True)
class SubsamplingGraph(ParakeetGraph):
    """`mask` is 1 for the mel frames that hold sound, and 0 for padding."""

    @property
    def name(self) -> str:
        return "subsampling"

    @property
    def weight_count(self) -> int:
        return self.weights_under(_NAME)

    def build(self, profile: Profile) -> ov.Model:
        size = self.model.architecture
        layers = Layers(self.model.weights, profile, size.heads)
        mel = port("mel", [1, 1, MEL_FRAMES, size.mel_bins], "f32")
        mask = port("mask", [1, 1, MEL_FRAMES, 1], "f32")

        x = ops.relu(_convolve(layers, cast(mel, profile.compute_type), 0, stride=2))
        for depthwise in (2, 5):
            every = MEL_FRAMES // x.shape[2]
            x = ops.multiply(x, ops.slice(cast(mask, profile.compute_type), [0], [MEL_FRAMES], [every], [2]))
            x = _convolve(layers, x, depthwise, stride=2)
            x = ops.relu(_convolve(layers, x, depthwise + 1, stride=1))
        x = reshape(ops.transpose(x, [0, 2, 3, 1]), [1, 1 + CHUNK, -1])
        x = layers.linear(Operand(ops.slice(x, [1], [1 + CHUNK], [1], [1])), f"{_NAME}.linear")
        return assemble(self.name, [mel, mask], {"subsampled": cast(x, "f32")})


def _convolve(layers: Layers, x: Node, index: int, stride: int) -> Node:
    """Over [1, channels, frames, bins]."""
    kernel = layers.weights.tensor(f"{_NAME}.layers.{index}.weight")
    bias = layers.weights.tensor(f"{_NAME}.layers.{index}.bias").reshape(1, -1, 1, 1)
    padding = [kernel.shape[2] // 2] * 2
    if kernel.shape[1] == x.shape[1]:
        y = ops.convolution(x, layers.constant(kernel), [stride] * 2, padding, padding, [1, 1])
    else:
        y = ops.group_convolution(x, layers.constant(kernel[:, None]), [stride] * 2, padding, padding, [1, 1])
    return ops.add(y, layers.constant(bias))
