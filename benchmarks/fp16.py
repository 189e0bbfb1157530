"""Whether the NPU's graphs survive float16: each tensor's range, and the text with every result rounded.

The graphs run on the CPU, rounded to float16 between operations. Sums inside one operation stay float32.
"""

import argparse
from collections import defaultdict
from typing import Any

import numpy as np

from benchmarks import npu_accuracy, report
from benchmarks.npu_accuracy import NPU_ON_CPU
from stillvoice import Options
from stillvoice.recognizers.families import recognizer_for
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import core, ops, ov
from stillvoice_models.store.opening import open_model

LARGEST = float(np.finfo(np.float16).max)
_SMALLEST_NORMAL, _SUBNORMAL_STEP = 2.0**-14, 2.0**-24
#: float32 has 13 more bits of precision.
_SPLITTER = 2.0**13 + 1
_ONLY_MOVE_VALUES = {
    "Parameter",
    "Result",
    "Reshape",
    "Transpose",
    "Concat",
    "Split",
    "VariadicSplit",
    "Gather",
}


def rounded(x: Any) -> Any:
    """float32 values at float16's precision. The CPU plugin would optimise a pair of Converts away."""

    def number(value: float) -> Any:
        return ops.constant(np.float32(value))

    # Veltkamp's splitting.
    spread = ops.multiply(x, number(_SPLITTER))
    normal = ops.subtract(spread, ops.subtract(spread, x))
    steps = ops.round(ops.multiply(x, number(1 / _SUBNORMAL_STEP)), "half_to_even")
    subnormal = ops.multiply(steps, number(_SUBNORMAL_STEP))
    return ops.select(ops.less(ops.abs(x), number(_SMALLEST_NORMAL)), subnormal, normal)


def instrument(graph: ov.Model) -> list[str]:
    """Round every float16 result and add the output `peaks`. Returns what kind of tensor each peak is of."""
    varying, kinds, peaks = set(), [], []
    for node in graph.get_ordered_ops():
        kind = node.get_type_name()
        if kind != "Parameter" and not any(v.get_node().get_name() in varying for v in node.input_values()):
            continue
        varying.add(node.get_name())
        if kind in _ONLY_MOVE_VALUES or node.get_output_element_type(0) != ov.Type.f16:
            continue
        readers = list(node.output(0).get_target_inputs())
        wide = ops.convert(node, "f32")
        if not _holds_mask(node, readers):
            kinds.append(kind)
            peaks.append(ops.reduce_max(ops.reshape(ops.abs(wide), [-1], False), [0], True))
            # This changes no value. Without it the peaks are taken last, and every tensor is kept till then.
            wide = ops.minimum(wide, peaks[-1])
        narrow = ops.convert(rounded(wide), "f16")
        varying.add(narrow.get_name())
        for reader in readers:
            reader.replace_source_output(narrow.output(0))
    result = ops.result(ops.concat(peaks, 0))
    result.output(0).set_names({"peaks"})
    graph.add_results([result])
    return kinds


def _holds_mask(node: Any, readers: list[Any]) -> bool:
    """A mask's -10,000 is there on purpose, and would hide the peaks of what it is added to."""
    if node.get_friendly_name().endswith("_masked"):
        return True
    if node.get_type_name() == "Convert":
        return bool(node.input_value(0).get_node().get_friendly_name().endswith("_mask"))
    return node.get_type_name() == "Add" and any(r.get_node().get_type_name() == "Softmax" for r in readers)


class RoundingCompiler(Compiler):
    def __init__(self) -> None:
        super().__init__(NPU_ON_CPU)
        #: The largest magnitude so far, by graph and kind of operation.
        self.peaks: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def compile(self, graph: Graph) -> Any:
        built = graph.build(self.profile)
        kinds = instrument(built)
        compiled = core().compile_model(built, "CPU", {**self.profile.properties, "SNIPPETS_MODE": "DISABLE"})
        return _Watched(compiled.create_infer_request(), kinds, self.peaks[graph.name])


class _Watched:
    """Stands for a compiled model and its one request, and notes the peaks of each inference."""

    def __init__(self, request: ov.InferRequest, kinds: list[str], peaks: dict[str, float]) -> None:
        self._request, self._kinds, self._peaks = request, kinds, peaks
        self.get_tensor, self.set_tensor = request.get_tensor, request.set_tensor
        self.model_inputs = request.model_inputs
        self.model_outputs = [port for port in request.model_outputs if "peaks" not in port.names]

    def create_infer_request(self) -> "_Watched":
        return self

    def infer(self, **settings: Any) -> None:
        self._request.infer(**settings)
        for kind, peak in zip(self._kinds, self.get_tensor("peaks").data.tolist(), strict=True):
            self._peaks[kind] = max(self._peaks[kind], peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    npu_accuracy.add_arguments(parser, minutes=4)
    args = parser.parse_args()
    model, recordings = open_model(args.model), npu_accuracy.chosen_speech(args)
    rounding = recognizer_for(model, compiler := RoundingCompiler())
    options, results = rounding.trial_options(Options(prompt="Any prompt")), {}
    for name, recognizer in (
        ("float32", recognizer_for(model, Compiler(NPU_ON_CPU))),
        ("rounded to float16", rounding),
    ):
        report.progress(name)
        results[name] = npu_accuracy.texts(recognizer, recordings, options)
        recognizer.close()

    report.print_setup()
    kinds = sorted({kind for peaks in compiler.peaks.values() for kind in peaks})
    print(f"{model.name}: the largest magnitudes, where float16 holds {LARGEST:.0f}.\n")
    rows = [
        [graph, *(f"{peaks[kind]:.0f}" if kind in peaks else "" for kind in kinds)]
        for graph, peaks in compiler.peaks.items()
    ]
    report.print_table(["graph", *kinds], rows)
    npu_accuracy.print_comparison(recordings, results)
    if max(max(peaks.values()) for peaks in compiler.peaks.values()) > LARGEST:
        raise SystemExit("A tensor overflows float16.")


if __name__ == "__main__":
    main()
