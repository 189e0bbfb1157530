"""Parakeet in the engine and on the stand-in NPU, with random weights where the words don't matter."""

import pytest

import stillvoice
from stillvoice import Engine, Options
from stillvoice.errors import OptionError
from stillvoice_models.store import managing
from tests.support.clips import clip_path, clip_text, word_error_rate
from tests.support.command_line import names_in, run
from tests.support.npu import standing_in


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"translate": True}, "translate"),
        ({"prompt": "Hello."}, "no prompt"),
        ({"language": "ja"}, "Japanese"),
    ],
)
def test_what_it_cannot_do_is_refused_with_the_reason(random_parakeet, options, reason):
    with pytest.raises(OptionError, match=reason):
        stillvoice.transcribe(clip_path("check_a"), model=random_parakeet, **options)


def test_it_aligns_no_text(random_parakeet):
    with Engine(random_parakeet) as engine, pytest.raises(OptionError, match="can't align"):
        engine.align(clip_path("check_a"), clip_text("check_a"))


def test_text_that_it_is_unsure_of_is_flagged(random_parakeet):
    transcript = stillvoice.transcribe(clip_path("sample"), model=random_parakeet, language="en")
    assert transcript.segments and all(s.flags == ("low_confidence",) for s in transcript.segments)
    assert "language" in [notice.kind for notice in transcript.notices]


def test_without_a_detector_the_text_has_no_language_and_a_notice(random_parakeet, monkeypatch, tmp_path):
    managing.remove("tiny")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    transcript = stillvoice.transcribe(clip_path("sample"), model=random_parakeet)
    assert transcript.text and transcript.language is None
    assert any("name it" in notice.message for notice in transcript.notices)


def test_its_graphs_for_the_npu_are_written(random_parakeet, tmp_path):
    assert run("models", "graphs", random_parakeet, "-o", tmp_path / "graphs").status == 0
    assert len(names_in(tmp_path / "graphs")) == 4


@pytest.mark.thorough
def test_the_npu_compiles_it_once_and_checks_it(random_parakeet, tmp_path_factory):
    def transcribe(device):
        return stillvoice.transcribe(
            clip_path("check_a"), model=random_parakeet, device=device, language="en"
        )

    with standing_in(tmp_path_factory.mktemp("npu")) as npu:
        first, second = transcribe("npu"), transcribe("npu")
        assert (len(npu.events("compiling")), len(npu.events("checking"))) == (2, 1)
    assert (first.device, first.text) == ("npu", second.text)


@pytest.mark.thorough
def test_the_cpu_takes_over_from_an_npu_that_fails(random_parakeet, tmp_path_factory):
    with standing_in(tmp_path_factory.mktemp("npu")) as npu:
        npu.order(fault="abort", at="compile")
        with Engine(random_parakeet) as engine:
            transcript = engine.transcribe(clip_path("numbered"), Options(language="en")).result()
    assert transcript.device == "cpu" and transcript.segments[-1].end > 50


@pytest.mark.slow
def test_the_real_weights_give_the_right_text_through_the_npu_plugin(parakeet, tmp_path_factory):
    with standing_in(tmp_path_factory.mktemp("npu")) as npu:
        npu.order(through="npuw")
        transcript = stillvoice.transcribe(clip_path("sample"), model=parakeet, device="npu")
    assert (transcript.device, word_error_rate(clip_text("sample"), transcript.text)) == ("npu", 0)
