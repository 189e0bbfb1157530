"""This CPU's limits for products and for reading memory, and the encoder time that they allow at best."""

import argparse
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from benchmarks import machine, report
from stillvoice.recognizers.whisper.decoding.plan import plan
from stillvoice_models.runtime.openvino import core, ops, ov
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.graphs.encoder import EncoderGraph

FRAMES = 1500
#: Rows and width of square products; the limit is the best of them.
SHAPES = ((FRAMES, 512), (FRAMES, 768), (FRAMES, 1280), (2048, 1024), (2048, 2048))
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


def bytes_per_second() -> float:
    """The best rate at which all cores together read more memory than any cache holds."""
    shares = np.ones((machine.cores(), 400_000_000 // machine.cores()), np.uint8)
    with ThreadPoolExecutor(len(shares)) as threads:
        return shares.size / min(timeit.repeat(lambda: list(threads.map(np.max, shares)), number=1))


def encoder_operations(graph: EncoderGraph) -> tuple[float, float]:
    """Of one window: those with the layers' weights, and those of attention and the two convolutions."""
    size, thinning = graph.model.dimensions, graph.shortcuts.thinning
    width, frames = size.width, graph.context
    linear, other = 0, 3 * frames * width * (2 * size.mel_bins + width)
    for layer in range(size.encoder_layers):
        linear += 4 * frames * width**2
        other += 2 * frames**2 * width
        if thinning and layer == thinning.layer:
            frames = graph.frames
        linear += 8 * frames * width**2
    linear += 2 * size.decoder_layers * frames * width**2
    return 2.0 * linear, 2.0 * other


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--seconds", type=float, default=1.0, help="time spent on each shape and precision")
    args = parser.parse_args()

    profile = cpu_profile()
    limits = {
        precision: max(operations_per_second(*shape, precision, args.seconds) for shape in SHAPES)
        for precision in PRECISIONS
        if precision != "bf16" or profile.cache_type == "bf16"
    }
    report.print_setup()
    rows = [[precision, kernel, f"{rate / 1e9:,.0f}"] for precision, (rate, kernel) in limits.items()]
    report.print_table(["Precision", "Kernel", "GOP/s"], rows)
    print(f"Memory is read at {bytes_per_second() / 1e9:.0f} GB/s.")

    encoder = plan(open_model(args.model), profile, "balanced", None, 0).encoder
    linear, other = encoder_operations(encoder)
    float_rate = limits[profile.cache_type][0]
    int8_rate = max(limits["int8"], limits["int8 convolution"])[0]
    least = linear / (int8_rate if encoder.shortcuts.int8 else float_rate) + other / float_rate
    print(f"{args.model}'s default encoder has {linear / 1e9:,.0f} GOP in its linear layers", end=" ")
    print(f"and {other / 1e9:,.0f} in the rest. At these rates they take {least:.2f} s a window.")


if __name__ == "__main__":
    main()
