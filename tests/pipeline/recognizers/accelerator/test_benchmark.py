"""`stillvoice doctor --benchmark`."""

from pathlib import Path

import pytest

from stillvoice.diagnosis import Benchmark, DeviceReport, GraphReport
from stillvoice.errors import Cancelled
from stillvoice_app.cli.doctor_report import findings, public_name, without_paths
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import cache, faults, speeds
from stillvoice_models.store.opening import open_model
from tests.support.command_line import run


def test_the_report_names_no_folder_and_no_model_of_the_users(home):
    for folder in (home, Path.home()):
        assert without_paths(f"can't open '{folder / 'acme' / 'a.bin'}' (src/core.cpp:9)") == (
            "can't open 'PATH' (src/core.cpp:9)"
        )
    assert public_name("small (accurate)") == "small (accurate)"
    assert "acme" not in public_name("acme/whisper-board-meetings")


def test_the_verdict_tells_a_whole_failure_from_a_partial_one():
    def verdict(*reports):
        return list(findings([DeviceReport("cpu", seconds=3.0), *reports], "tiny", 15))[-1]

    graphs = [GraphReport("prompt-224", None, None)]
    assert "no NPU or GPU" in verdict()
    assert "does not work" in verdict(DeviceReport("npu", graphs, problems=["It crashed."]))
    assert "only in part" in verdict(DeviceReport("npu", graphs, 1.0, problems=["It crashed."]))
    assert "3.0 times as fast" in verdict(DeviceReport("npu", [], 1.0, True))


def test_nothing_is_timed_until_a_background_compile_is_done():
    cache.folder().mkdir(parents=True, exist_ok=True)
    notes, lock = [], cache.compile_lock()

    def watch(progress):
        if progress.phase == "timing":
            assert not cache.is_compiling()
            raise Cancelled
        notes.append(progress.note)
        lock.release()

    with lock, pytest.raises(Cancelled):
        Benchmark(open_model("tiny"), None, Monitor(watch)).try_cpu()
    (note,) = notes
    assert "the timing waits" in note


@pytest.mark.slow
def test_one_command_tries_every_graph_and_a_fall_back(warm_npu, speaker_models, home):
    warm_npu.order(missing="gpu")
    result = run("doctor", "--benchmark", "--model", "tiny")
    print(result.out)
    rows = [line.strip("| ").split(" | ") for line in result.out.splitlines() if line.startswith("| npu")]
    speed, *graphs = rows
    assert result.status == 0 and "NPU: Stand-in, driver 1" in result.out and home.name not in result.out
    assert float(speed[1]) > 0 and speed[3] == "works"
    assert [row[2] == "cached" for row in graphs] == [True] * 2 + [False] * 6
    assert all(row[3] == "same" or row[3].endswith("alike") for row in graphs)
    assert "Verdict: The NPU works:" in result.out
    assert len(list(speeds.folder().iterdir())) == 2
    assert not list(faults.folder().glob("*.json")) and not warm_npu.processes()


@pytest.mark.slow
def test_it_names_the_graphs_that_fail(warm_npu):
    warm_npu.order(fault="exception", at="compile")
    result = run("doctor", "--benchmark", "--model", "tiny")
    assert result.status == 0
    assert (
        "while compiling prompt-224" in result.out and "| npu | encoder-1500 | cached | same |" in result.out
    )
    assert "The NPU works only in part" in result.out and "The GPU does not work" in result.out
