import numpy as np
import pytest

from stillvoice import Options
from stillvoice.recognizers.recognizer import JobSpec
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.runtime.openvino import core, ops, ov
from stillvoice_models.store.opening import open_model
from tests.support.windows_of_speech import assert_each_window_once, recognize

fp16 = pytest.importorskip("benchmarks.fp16", reason="The benchmarks' packages are not installed.")


def test_the_simulation_rounds_between_operations_as_float16_does():
    random = np.random.default_rng(0)
    values = (random.standard_normal(4096) * 10.0 ** random.uniform(-8, 3, 4096)).astype(np.float32)
    x = ops.parameter([4096], np.float32)
    narrow = ops.convert(x, "f16")
    product = ops.multiply(narrow, ops.constant(np.float16(1.7)))
    graph = ov.Model([ops.convert(ops.add(product, narrow), "f32")], [x])
    kinds = fp16.instrument(graph)
    result = core().compile_model(graph, "CPU", {**fp16.NPU_ON_CPU.properties, "SNIPPETS_MODE": "DISABLE"})(
        values
    )

    halves = values.astype(np.float16)
    expected = halves * np.float16(1.7) + halves
    # Exact ties may go either way.
    assert np.mean(result[0] == expected) > 0.99
    assert np.array_equal(result[0], result[0].astype(np.float16))
    assert kinds == ["Convert", "Multiply", "Add"]
    assert result["peaks"][0] == pytest.approx(np.abs(values).max(), rel=1e-3)


@pytest.mark.slow
def test_the_text_holds_in_float16_and_nothing_nears_overflow():
    recognizer = WhisperRecognizer(open_model("tiny"), compiler := fp16.RoundingCompiler())
    assert_each_window_once(recognize(recognizer, 2, JobSpec(Options(), 60)), 2)
    assert len(compiler.peaks) == 3
    assert all(1 < max(peaks.values()) < fp16.LARGEST / 10 for peaks in compiler.peaks.values())
