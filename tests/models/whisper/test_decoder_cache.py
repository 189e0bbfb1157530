from dataclasses import replace

import pytest

from stillvoice import Engine, Options
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.decoder_cache import DecoderCache
from stillvoice_models.whisper.graphs.layers import WhisperGraph
from tests.support.clips import clip_path


@pytest.fixture
def compiled(monkeypatch):
    """The role of every graph of Whisper that gets compiled."""
    roles = []
    compile_graph = Compiler.compile

    def counting(self, graph):
        if isinstance(graph, WhisperGraph):
            roles.append(graph.name.split("-")[0])
        return compile_graph(self, graph)

    monkeypatch.setattr(Compiler, "compile", counting)
    return roles


@pytest.fixture
def cache():
    return DecoderCache(Compiler(cpu_profile()), open_model("tiny"), (1, 500, 384), range(50259, 50358))


def test_each_length_compiles_once_and_only_on_request(cache, compiled):
    assert compiled == []
    assert cache.get(1) is cache.get(1)
    assert cache.get(20) is cache.get(64) is not cache.get(65)
    assert compiled == ["detect", "prompt", "prompt"]


def test_the_hidden_states_shape_is_fixed_at_construction(cache):
    decoder = cache.get(20)
    assert all(port.partial_shape.is_static for port in (*decoder.inputs, *decoder.outputs))
    assert decoder.input("cross_values.0").shape[2] == 500
    with pytest.raises(AttributeError):
        cache.encoder_hidden_states_shape = (1, 1500, 384)


@pytest.mark.parametrize("length", [0, 225])
def test_an_impossible_length_is_refused(cache, length):
    with pytest.raises(ValueError, match="1 to 224"):
        cache.get(length)


@pytest.mark.thorough
def test_detection_compiles_only_when_needed_and_a_second_file_compiles_nothing(compiled):
    with Engine("tiny", "cpu") as engine:
        engine.transcribe(clip_path("check_a"), Options(language="en")).result()
        assert sorted(compiled) == ["encoder", "step"]
        engine.transcribe(clip_path("check_b"), Options(language="en")).result()
        assert len(compiled) == 2
        for clip in ("check_a", "check_b"):
            engine.transcribe(clip_path(clip)).result()
        assert compiled[2:] == ["detect"]


def test_tuning_that_openvino_no_longer_knows_is_dropped():
    profile = replace(cpu_profile(), decoder_properties={"NO_SUCH_PROPERTY": "1"})
    cache = DecoderCache(Compiler(profile), open_model("tiny"), (1, 500, 384), range(50259, 50358))
    assert cache.get(1).output("logits").shape[2] == 99
