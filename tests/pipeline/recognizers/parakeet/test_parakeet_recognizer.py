"""Parakeet in the engine and on the stand-in NPU, with random weights where the words don't matter."""

import threading
from contextlib import closing

import pytest

import stillvoice
from stillvoice import Engine, Options
from stillvoice.errors import OptionError
from stillvoice.recognizers.families import recognizer_for
from stillvoice.recognizers.recognizer import JobSpec
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.store import managing
from stillvoice_models.store.opening import open_model
from tests.support.clips import clip_path, clip_text, word_error_rate
from tests.support.command_line import names_in, run
from tests.support.compiling import NotingCompiler
from tests.support.npu import standing_in
from tests.support.windows_of_speech import ENGLISH, UNWATCHED, recognize, window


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


def test_without_a_detector_nonsense_gives_way_to_a_message(random_parakeet, monkeypatch, tmp_path):
    managing.remove("tiny")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    transcript = stillvoice.transcribe(clip_path("sample"), model=random_parakeet)
    assert (transcript.text, transcript.language) == ("", None)
    assert any("models download small" in notice.message for notice in transcript.notices)


@pytest.mark.thorough
def test_windows_side_by_side_share_their_encoders_and_give_the_results_of_one_at_a_time(random_parakeet):
    model, compiler = open_model(random_parakeet), NotingCompiler(REFERENCE_CPU)
    one_at_a_time = recognizer_for(model, Compiler(REFERENCE_CPU.with_threads(1)))
    assert recognize(recognizer_for(model, compiler), 8) == recognize(one_at_a_time, 8)
    encoders = [graph for graph in compiler.history if graph.name != "step"]
    assert len(set(encoders)) == len(encoders) > 0


@pytest.mark.thorough
def test_no_window_is_worked_on_once_a_job_is_left(random_parakeet):
    recognizer, before = (
        recognizer_for(open_model(random_parakeet), Compiler(REFERENCE_CPU)),
        threading.enumerate(),
    )
    with closing(recognizer.recognize(ENGLISH, map(window, range(1000)), UNWATCHED)) as results:
        first = next(results)
    assert set(threading.enumerate()) <= set(before)
    assert recognize(recognizer, 1) == [first]


@pytest.mark.thorough
def test_fast_takes_a_shorter_encoder_and_each_preset_keeps_its_own_result(random_parakeet):
    recognizer = recognizer_for(open_model(random_parakeet), Compiler(REFERENCE_CPU))
    balanced, fast = (Options(language="en", preset=preset) for preset in ("balanced", "fast"))
    assert recognizer.graphs(fast)[-1].frames < recognizer.graphs(balanced)[-1].frames
    first, hurried, again = (recognize(recognizer, 1, JobSpec(each)) for each in (balanced, fast, balanced))
    assert first == again != hurried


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


@pytest.mark.slow
def test_the_doctor_tries_its_graphs_and_a_fall_back(parakeet, tmp_path_factory):
    with standing_in(tmp_path_factory.mktemp("npu")) as npu:
        npu.order(missing="gpu")
        report = run("doctor", "--benchmark", "--model", parakeet).out
    print(report)
    rows = [line.strip("| ").split(" | ") for line in report.splitlines() if line.startswith("| npu")]
    assert rows[0][3] == "works" and [row[3] for row in rows[1:]] == ["same", "same"]
    assert "hold 28 s of speech" in report and "Verdict: The NPU works:" in report
