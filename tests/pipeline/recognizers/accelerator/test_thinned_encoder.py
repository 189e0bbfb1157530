"""A model with a measured shortcut gives the NPU its thinned encoder in place of the exact one."""

from dataclasses import replace

import pytest

from stillvoice import Options
from stillvoice.recognizers.accelerator import self_check
from stillvoice.recognizers.whisper.decoding import plan
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.devices import identity
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.graphs.encoder import EncoderGraph, Shortcuts, Thinning
from stillvoice_models.whisper.model import Dimensions
from tests.support.command_line import names_in, run
from tests.support.npu import PROFILES
from tests.support.windows_of_speech import UNWATCHED, assert_each_window_once, recognize


@pytest.fixture
def thinned(monkeypatch):
    monkeypatch.setitem(plan.BALANCED_SHORTCUTS, "tiny", Shortcuts(int8=True, thinning=Thinning(3)))
    return WhisperRecognizer(open_model("tiny"), Compiler(PROFILES["cpu"]))


def required(recognizer, preset):
    return recognizer.graphs(Options(preset=preset, prompt="Hello."))


def test_only_accurate_needs_the_exact_encoder(thinned):
    fast, balanced, accurate = (required(thinned, preset) for preset in ("fast", "balanced", "accurate"))
    assert fast == balanced and {graph.frames for graph in balanced} == {750}
    assert accurate[0] == EncoderGraph(thinned.model) and {graph.frames for graph in accurate} == {1500}
    graphs = thinned.every_graph()
    assert graphs == balanced + accurate
    assert len({graph.name for graph in graphs}) == len(set(map(identity.digest, graphs))) == 8


def test_turbos_encoder_multiplies_the_share_that_the_manual_states():
    size = Dimensions(128, 1280, 51866, 32, 20, 4, 20)
    turbo = replace(open_model("tiny"), dimensions=size, catalogue_name="large-v3-turbo")

    def products(preset):
        encoder = plan.plan(turbo, PROFILES["npuw"], preset, None, 0).encoder
        thinning, frames = encoder.shortcuts.thinning, encoder.context
        total = 3 * size.width * (2 * frames * size.mel_bins + frames * size.width)
        for layer in range(size.encoder_layers):
            total += 4 * frames * size.width**2 + 2 * frames**2 * size.width
            frames = encoder.frames if thinning and layer == thinning.layer else frames
            total += 8 * frames * size.width**2
        return total + 2 * size.decoder_layers * frames * size.width**2

    assert round(products("balanced") / products("accurate"), 2) == 0.77


@pytest.mark.thorough
def test_models_graphs_writes_both_encoders(thinned, tmp_path):
    assert run("models", "graphs", "tiny", "-o", tmp_path).status == 0
    assert {"encoder-1500.xml", "encoder-1500-to750-layer3.xml"} < set(names_in(tmp_path))
    assert len(names_in(tmp_path)) == 16


@pytest.mark.slow
def test_small_passes_its_self_check(install_model):
    recognizer = WhisperRecognizer(open_model(install_model("small")), Compiler(PROFILES["cpu"]))
    self_check.require_right_text(recognizer, Options(), UNWATCHED)


@pytest.mark.slow
def test_turbo_gives_the_right_text_through_the_npu_plugin(install_model):
    recognizer = WhisperRecognizer(open_model(install_model("large-v3-turbo")), Compiler(PROFILES["npuw"]))
    assert_each_window_once(recognize(recognizer, 1), 1)
