"""This CPU's matrix-multiply limit through OpenVINO, and the encoder time that it allows at best."""

import argparse
import time
from typing import Any

import numpy as np

from benchmarks import report
from stillvoice_models.runtime.openvino import core, ops, ov

FRAMES = 1500
#: Width and layers.
ENCODERS = {"base": (512, 6), "small": (768, 12)}
#: Rows and width of square products; the limit is the best of them.
SHAPES = ((FRAMES, 512), (FRAMES, 768), (2048, 1024), (2048, 2048))
# A chain of products, so that copying and converting the input and output count for little.
DEPTH = 8
PRECISIONS = ("f32", "bf16", "int8", "int8 convolution")


def chain(rows: int, width: int, precision: str) -> Any:
    random = np.random.default_rng(0)
    node = source = ops.parameter([rows, width], np.float32)
    if precision == "int8 convolution":
        node = ops.transpose(ops.reshape(node, [1, 1, rows, width], False), [0, 3, 1, 2])
    for _ in range(DEPTH):
        values = random.integers(-127, 128, (width, width), dtype=np.int8)
        scale = np.full((width, 1), 1 / (73 * width**0.5), np.float32)  # keeps the activations' spread at 1
        if precision == "int8 convolution":
            low, high = ops.constant(np.float32(0)), ops.constant(np.float32(4))
            kernel = ops.convert(ops.constant(values[..., None, None]), np.float32)
            kernel = ops.multiply(kernel, ops.constant(scale[..., None, None]))
            node = ops.fake_quantize(node, low, high, low, high, 256)
            node = ops.convolution(node, kernel, [1, 1], [0, 0], [0, 0], [1, 1])
            continue
        if precision == "int8":
            low, high = ops.constant(np.float32(-4)), ops.constant(np.float32(4 * 127 / 128))
            node = ops.fake_quantize(node, low, high, low, high, 256)
            weights = ops.multiply(ops.convert(ops.constant(values), np.float32), ops.constant(scale))
        else:
            weights = ops.constant(values * scale)
        node = ops.matmul(node, weights, False, True)
    return ov.Model([node], [source])


def operations_per_second(rows: int, width: int, precision: str, seconds: float) -> tuple[float, str]:
    """The best rate seen, and the kernel that OpenVINO chose."""
    hint = "bf16" if precision == "bf16" else "f32"
    compiled = core().compile_model(chain(rows, width, precision), "CPU", {"INFERENCE_PRECISION_HINT": hint})
    request = compiled.create_infer_request()
    request.get_input_tensor().data[:] = np.random.default_rng(1).standard_normal((rows, width))
    times: list[float] = []
    while sum(times) < seconds or len(times) < 3:
        began = time.perf_counter()
        request.infer(share_outputs=True)
        times.append(time.perf_counter() - began)
    infos = [node.get_rt_info() for node in compiled.get_runtime_model().get_ordered_ops()]
    products = ("FullyConnected", "Convolution")
    kernel = next(i["primitiveType"].astype(str) for i in infos if i["layerType"].astype(str) in products)
    return 2 * DEPTH * rows * width**2 / min(times), kernel


def encoder_operations(width: int, layers: int) -> float:
    """Of one exact 30 s window: both convolutions, the layers, and the decoder's cross-attention K and V."""
    convolutions = 2 * FRAMES * 3 * 80 * width + FRAMES * 3 * width**2
    layer = (12 + 2) * FRAMES * width**2 + 2 * FRAMES**2 * width
    return 2.0 * (convolutions + layers * layer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1.0, help="time spent on each shape and precision")
    args = parser.parse_args()

    capabilities = core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    rows = []
    for precision in PRECISIONS:
        if precision == "bf16" and "BF16" not in capabilities:
            continue
        rate, kernel = max(operations_per_second(*shape, precision, args.seconds) for shape in SHAPES)
        floors = [f"{1000 * encoder_operations(*size) / rate:.0f}" for size in ENCODERS.values()]
        rows.append([precision, kernel, f"{rate / 1e9:,.0f}", *floors])
    report.print_setup()
    print("The last columns give the least time for one exact window's products at that rate.\n")
    encoders = [
        f"{name} encoder ({encoder_operations(*size) / 1e9:.0f} GOP), ms" for name, size in ENCODERS.items()
    ]
    report.print_table(["Precision", "Kernel", "GOP/s", *encoders], rows)


if __name__ == "__main__":
    main()
