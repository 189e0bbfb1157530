"""From transformers' tensors to the prepared ones, with all that is constant worked out in advance.

The graphs can then read every weight straight from the mapped file.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from stillvoice_models.base.arrays import Floats, Shape
from stillvoice_models.checkpoints import files
from stillvoice_models.checkpoints.tensors import LazyTensor
from stillvoice_models.parakeet.architecture import MOST_FRAMES, Architecture, block_name

_BATCH_NORM_EPSILON = 1e-5

#: A function, and the names and shapes of the checkpoint's tensors that it takes.
_Recipe = tuple[Callable[..., Floats], dict[str, Shape]]


def folded(size: Architecture, source: Mapping[str, LazyTensor]) -> dict[str, LazyTensor]:
    """The tensors of `Architecture.shapes`. Raises `Unusable` if `source` doesn't fit."""
    shapes = size.shapes()
    recipes: dict[str, _Recipe] = {name: (np.asarray, {name: shape}) for name, shape in shapes.items()}
    name = "encoder.subsampling.linear.weight"
    recipes[name] = (partial(_channels_last, size.channels), {name: shapes[name]})
    for index in range(size.blocks):
        recipes |= _block(size, block_name(index))
    for name in (name for name in shapes if name.startswith("decoder.lstm.")):
        *_, matrix, kind = name.split(".")
        recipes[name] = (np.asarray, {f"decoder.lstm.{kind}_{matrix}": shapes[name]})

    def read(name: str) -> Floats:
        fold, parts = recipes[name]
        with np.errstate(all="ignore"):
            return fold(*(source[part].read() for part in parts)).reshape(shapes[name])

    for _, parts in recipes.values():
        for name, shape in parts.items():
            if name not in source:
                raise files.malformed(f"the tensor {name} is missing")
            if source[name].shape != shape:
                raise files.malformed(f"the tensor {name} has the shape {source[name].shape}, not {shape}")
    return {name: LazyTensor(shape, partial(read, name)) for name, shape in shapes.items()}


def _block(size: Architecture, block: str) -> dict[str, _Recipe]:
    width, head = size.width, size.width // size.heads
    attention, conv = f"{block}.self_attn", f"{block}.conv"

    def scaled(name: str, factor: float, *shape: int) -> dict[str, _Recipe]:
        return {name: (partial(np.multiply, factor), {name: shape})}

    def norm(*parts: str) -> dict[str, Shape]:
        return {f"{conv}.norm.{part}": (width,) for part in parts}

    return {
        # Each feed-forward module adds half of its result.
        **scaled(f"{block}.feed_forward1.linear2.weight", 0.5, width, size.feed_forward),
        **scaled(f"{block}.feed_forward2.linear2.weight", 0.5, width, size.feed_forward),
        # Scaling the queries, and not the scores, keeps the products within float16.
        **scaled(f"{attention}.q_proj.weight", head**-0.5, width, width),
        **scaled(f"{attention}.bias_u", head**-0.5, size.heads, head),
        **scaled(f"{attention}.bias_v", head**-0.5, size.heads, head),
        f"{attention}.positions": (_positions, {f"{attention}.relative_k_proj.weight": (width, width)}),
        **scaled(f"{conv}.pointwise_conv1.weight", 1, 2 * width, width, 1),
        **scaled(f"{conv}.pointwise_conv2.weight", 1, width, width, 1),
        f"{conv}.depthwise_conv.weight": (
            _normalised_kernel,
            {f"{conv}.depthwise_conv.weight": (width, 1, size.kernel), **norm("weight", "running_var")},
        ),
        f"{conv}.depthwise_conv.bias": (
            _normalised_bias,
            norm("bias", "running_mean", "weight", "running_var"),
        ),
    }


def _channels_last(channels: int, weight: Floats) -> Floats:
    """Columns in the order in which the convolutions leave their result in memory."""
    return weight.reshape(len(weight), channels, -1).transpose(0, 2, 1)


def _positions(projection: Floats) -> Floats:
    """The projected sinusoids of each distance between two frames."""
    width = len(projection)
    angles = np.outer(np.arange(MOST_FRAMES, -MOST_FRAMES, -1), 10_000 ** -(np.arange(0, width, 2) / width))
    sinusoids = np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(-1, width)
    # In float64, so that every CPU rounds it to the same weights.
    projected: Floats = (sinusoids @ projection.T).astype(np.float32)
    return projected


def _normalised_kernel(kernel: Floats, gain: Floats, variance: Floats) -> Floats:
    """With the batch normalisation that follows it."""
    factors: Floats = gain / np.sqrt(variance + _BATCH_NORM_EPSILON)
    return kernel * factors[:, None, None]


def _normalised_bias(bias: Floats, mean: Floats, gain: Floats, variance: Floats) -> Floats:
    shift: Floats = mean * gain / np.sqrt(variance + _BATCH_NORM_EPSILON)
    return bias - shift
