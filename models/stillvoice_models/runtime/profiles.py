"""All that differs between devices: rows, port types, weight form and compile properties."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

import numpy as np

from stillvoice_models.runtime.openvino import core, ops, ov

_MANY_THREADS, _MOST_ROWS = 8, 8


@dataclass(frozen=True)
class Profile:
    #: The name users see: cpu, gpu or npu.
    name: str
    #: The OpenVINO device that compiles the graphs.
    plugin: str
    #: The most windows that are decoded together.
    rows: int = 1
    #: For the keys and values of all rows together. Beyond it, a row costs more memory than it is worth.
    cache_bytes: float = 400e6
    #: Element type of keys and values, at ports and in attention.
    cache_type: str = "f32"
    #: Element type of everything else in the graphs.
    compute_type: str = "f32"
    #: The operation through which a graph gains from multiplying in int8, if any.
    int8_products: Literal["matmul", "convolution"] | None = None
    #: Whether a compile is quick enough to fit graphs to the job. If not, few graphs serve all jobs.
    compiles_quickly: bool = False
    #: Whether it has a kernel for an LSTM. Without one, the compiler writes out every step.
    runs_lstm: bool = True
    #: Whether a slow inference is polled for a cancel. Under supervision that would hide a hang.
    polls: bool = False
    #: Whether the plugin holds a second set of input buffers until a graph has run once.
    warms_up: bool = False
    properties: Mapping[str, Any] = field(default_factory=dict)
    decoder_properties: Mapping[str, Any] = field(default_factory=dict)

    @property
    def limits_threads(self) -> bool:
        return "INFERENCE_NUM_THREADS" in self.properties

    def with_threads(self, threads: int | None) -> "Profile":
        """For the CPU. None leaves it every core."""
        limited = replace(self, properties={**self.properties, **thread_limit(threads)})
        if min(threads or _MANY_THREADS, os.cpu_count() or 1) < _MANY_THREADS:
            return limited
        # Cores speed up the encoder, while a step waits for memory. More rows share its read of the weights.
        return replace(limited, rows=max(self.rows, _MOST_ROWS), cache_bytes=2 * self.cache_bytes)


def thread_limit(threads: int | None) -> dict[str, Any]:
    return {"INFERENCE_NUM_THREADS": threads} if threads else {}


NPU = Profile("npu", "NPU", cache_type="f16", compute_type="f16")
GPU = Profile("gpu", "GPU", cache_type="f16", compute_type="f16")

#: Plain float32 arithmetic, the same on every CPU.
REFERENCE_CPU = Profile(
    "cpu",
    "CPU",
    rows=_MOST_ROWS,
    compiles_quickly=True,
    polls=True,
    warms_up=True,
    properties={
        "INFERENCE_PRECISION_HINT": "f32",
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0,
        # Pinned threads stall whenever another program wants their core.
        "ENABLE_CPU_PINNING": False,
    },
    # The plugin's fused attention is tiled for many queries and is slow for one.
    decoder_properties={"SNIPPETS_MODE": "DISABLE"},
)


@cache
def cpu_profile() -> Profile:
    """The fastest arithmetic that this CPU does well."""
    profile = REFERENCE_CPU
    if _multiplies_int8_exactly():
        grouped = {**profile.decoder_properties, "DYNAMIC_QUANTIZATION_GROUP_SIZE": 64}
        profile = replace(profile, int8_products="matmul", decoder_properties=grouped)
    else:
        # Here OpenVINO's int8 MatMul is no faster than float32, but its int8 convolution is twice as fast.
        # The decoder's kernels take four rows at a time, so more rows would only cost memory.
        profile = replace(profile, int8_products="convolution", rows=4)
    if "BF16" in core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        # The decoder stays in float32 outside attention: only then does it get the int8 kernels.
        profile = replace(
            profile,
            cache_type="bf16",
            properties={**profile.properties, "INFERENCE_PRECISION_HINT": "bf16"},
            decoder_properties={**profile.decoder_properties, "INFERENCE_PRECISION_HINT": "f32"},
        )
    return profile


def _multiplies_int8_exactly() -> bool:
    """True with VNNI or the like. Older CPUs saturate the largest int8 sums."""
    size = 64
    values = ops.parameter([size, size], np.float32)
    low, high = ops.constant(np.float32(-128)), ops.constant(np.float32(127))
    weights = ops.convert(ops.constant(np.full((size, size), 127, np.int8)), "f32")
    weights = ops.multiply(weights, ops.constant(np.full((size, 1), 0.5, np.float32)))
    product = ops.matmul(ops.fake_quantize(values, low, high, low, high, 256), weights, False, True)
    compiled = core().compile_model(ov.Model([product], [values]), "CPU", dict(REFERENCE_CPU.properties))
    result = compiled(np.full((size, size), 127, np.float32))[0]
    return bool(np.all(result == size * 127 * 127 / 2))
