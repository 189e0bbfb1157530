from dataclasses import replace

import pytest

from stillvoice import Options, static
from stillvoice.presets import plan
from stillvoice_models.graphs import EncoderGraph
from stillvoice_models.network import Network
from stillvoice_models.profiles import NPU, REFERENCE_CPU
from stillvoice_models.store import open_model
from tests.support.clips import clip_path, clip_text, word_error_rate

EXACT = EncoderGraph(int8=False)


@pytest.fixture
def contexts(monkeypatch):
    """The encoder context of each pass."""
    used, encode = [], Network.encode

    def noting(network, *arguments):
        used.append(network.encoder.context)
        encode(network, *arguments)

    monkeypatch.setattr(Network, "encode", noting)
    return used


@pytest.mark.parametrize(
    ("name", "profile", "preset"),
    [("base", REFERENCE_CPU, "accurate"), (None, REFERENCE_CPU, "balanced"), ("base", NPU, "fast")],
)
def test_what_stays_exact(name, profile, preset):
    chosen = plan(replace(open_model("tiny"), catalogue_name=name), profile, preset, 3.0, 0)
    assert (chosen.encoder, chosen.short_encoder) == (EXACT, None)


def test_fast_merges_frames_and_keeps_the_text(run):
    assert plan(open_model("tiny"), REFERENCE_CPU, "fast", 600, 0).encoder.frames == 750
    transcript = run(clip_path("sample"), preset="fast", language="en")
    assert word_error_rate(clip_text("sample"), transcript.text) < 0.1
    assert transcript.segments[-1].end == pytest.approx(8.6, abs=0.2)


def test_a_short_clip_takes_the_short_context(base_engine, contexts):
    transcript = base_engine.transcribe(clip_path("check_a"), Options(language="en")).result()
    assert contexts == [500]
    assert word_error_rate(clip_text("check_a"), transcript.text) == 0


def test_a_doubtful_short_result_is_redone_at_full_context(base_engine, contexts, monkeypatch):
    monkeypatch.setattr(static, "_SHORT_CONTEXT_LOGPROB", 0.0)
    transcript = base_engine.transcribe(clip_path("check_a"), Options(language="en")).result()
    assert contexts == [500, 1500]
    assert word_error_rate(clip_text("check_a"), transcript.text) == 0
