"""The NPU profile's graphs, run in this process on the CPU."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from stillvoice import Options
from stillvoice.errors import DeviceError
from stillvoice.recognizers.accelerator import self_check
from stillvoice.recognizers.recognizer import JobSpec
from stillvoice.recognizers.whisper.decoding.row import DecoderRow
from stillvoice.recognizers.whisper.decoding.style import PUNCTUATED_LINES
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.openvino import core, ov
from stillvoice_models.store.opening import open_model
from tests.support.command_line import names_in, run
from tests.support.compiling import NotingCompiler
from tests.support.npu import PROFILES
from tests.support.windows_of_speech import UNWATCHED, assert_each_window_once, recognize


@pytest.fixture(scope="module")
def npu_graphs(home_with_tiny):
    return WhisperRecognizer(open_model("tiny"), Compiler(PROFILES["cpu"]))


@pytest.mark.thorough
def test_a_job_compiles_exactly_the_graphs_that_its_check_runs(npu_graphs):
    recognizer = WhisperRecognizer(npu_graphs.model, NotingCompiler(PROFILES["npuw"]))
    options = Options(
        prompt="So, let us hear once more what they had to say about all of that yesterday evening, "
        "before the rain set in and everybody went home."
    )
    assert_each_window_once(recognize(recognizer, 2, JobSpec(options, 3600)), 2)
    trial = recognizer.trial_options(options)
    assert (
        set(recognizer.compiler.history) == set(recognizer.graphs(options)) == set(recognizer.graphs(trial))
    )
    assert recognizer.trial_options(trial) == trial
    assert len(recognizer.previous_tokens(trial)[0]) > DecoderRow.longest_stepped_prompt


def test_every_job_is_served_by_five_graphs(npu_graphs):
    graphs = npu_graphs.every_graph()
    assert len(graphs) == 5
    for preset in ("fast", "balanced", "accurate"):
        for seconds in (None, 2, 3600):
            options = Options(preset=preset, language="de")
            plan = npu_graphs.plan(JobSpec(options, seconds))
            used = [plan.encoder, npu_graphs.network(plan.encoder).step_graph(plan.step)]
            assert used == npu_graphs.graphs(options)
            assert set(used) < set(graphs)


def test_a_job_without_a_prompt_never_needs_the_prompt_graph(npu_graphs):
    longest = max(len(npu_graphs.vocabulary.encode(line)) for line in PUNCTUATED_LINES.values())
    assert 1 + longest <= DecoderRow.longest_stepped_prompt


def test_no_large_tensor_is_copied_for_a_token(npu_graphs, monkeypatch):
    plan = npu_graphs.plan(JobSpec(Options()))
    network = npu_graphs.network(plan.encoder)
    stepper = network.stepper(plan.step)
    (cache,), request = stepper.caches, stepper._request
    network.encoder.encode(np.zeros((80, 3000), np.float32), cache)

    def addresses():
        ports = [*request.model_inputs, *request.model_outputs]
        return {port.any_name: request.get_tensor(port).data.ctypes.data for port in ports}

    before = addresses()
    for name in cache.cross:
        assert network.encoder._stages[0].request.get_tensor(name).data.ctypes.data == before[name]
        assert request.get_tensor(name).element_type == ov.Type.f16

    stepper.step({cache: [1]})
    monkeypatch.setattr(ov.InferRequest, "set_tensor", lambda *_: pytest.fail("a tensor was set for a token"))
    tracemalloc.start()
    try:
        stepper.step({cache: [2]})
        allocated = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert addresses() == before
    # One layer's cached keys are 344 kB, and the logits 207 kB.
    assert allocated < 50_000
    assert sum(tensor.byte_size for tensor in request.output_tensors) < 300_000


def test_waiting_for_a_large_encoder_is_no_sign_of_life(npu_graphs, monkeypatch):
    """The child's check tells the parent that it lives, so polling it would hide a hung NPU."""
    monkeypatch.setattr("stillvoice_models.whisper.encoder._SLOW_WIDTH", 0)
    monkeypatch.setattr("stillvoice_models.runtime.inference._CHECK_MILLISECONDS", 1)
    npu_graphs = WhisperRecognizer(npu_graphs.model, npu_graphs.compiler)
    plan, checks = npu_graphs.plan(JobSpec(Options())), []
    network = npu_graphs.network(plan.encoder)
    (cache,) = network.stepper(plan.step).caches
    network.encoder.encode(np.zeros((80, 3000), np.float32), cache, lambda: checks.append(1))
    assert not checks


def test_models_graphs_writes_static_ir_with_the_vocabulary_stored_once(npu_graphs, tmp_path):
    folder = tmp_path / "Šimon 田中"
    result = run("models", "graphs", "tiny", "--device", "npu", "-o", folder)
    names = [graph.name for graph in npu_graphs.every_graph()]
    assert result.status == 0 and len(result.out.splitlines()) == 5
    assert names_in(folder) == sorted(f"{name}.{suffix}" for name in names for suffix in ("bin", "xml"))
    for name in names:
        graph = core().read_model(folder / f"{name}.xml")
        assert not graph.is_dynamic()
        assert (folder / f"{name}.bin").stat().st_size < 30e6

    (error,) = run("models", "graphs", "tiny", "-o", folder).errors
    assert "--overwrite" in error
    (error,) = run("models", "graphs", "tiny", "-o", folder / f"{names[0]}.xml").errors
    assert "Can't write" in error


class Retuned:
    """Weights of a model that hears well but writes other words: some of its vocabulary is swapped."""

    def __init__(self, weights, ours, theirs):
        self._weights, self.release = weights, weights.release
        self._places, self._sources = [*ours, *theirs], [*theirs, *ours]

    def tensor(self, name):
        return self._swapped(name, self._weights.tensor(name))

    def scale(self, name):
        return self._swapped(name, self._weights.scale(name))

    def _swapped(self, name, rows):
        if name == "decoder.embed_tokens.weight":
            rows = rows.copy()
            rows[self._places] = rows[self._sources]
        return rows


@pytest.mark.slow
def test_a_model_that_fails_the_clips_everywhere_is_judged_against_the_cpu(npu_graphs, monkeypatch):
    words = map(npu_graphs.vocabulary.encode, (" garden table", " und nicht"))
    model = replace(npu_graphs.model, weights=Retuned(npu_graphs.model.weights, *words))
    recognizer, options = WhisperRecognizer(model, Compiler(PROFILES["cpu"])), Options(language="en")
    with pytest.raises(AssertionError):
        assert_each_window_once(recognize(recognizer, 1), 1)
    self_check.require_right_text(recognizer, options, UNWATCHED)

    encoder = recognizer.network(recognizer.plan(JobSpec(options)).encoder).encoder
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda mel, *rest: encode(mel[:, ::-1], *rest))
    with pytest.raises(DeviceError, match="wrong text"):
        self_check.require_right_text(recognizer, options, UNWATCHED)
