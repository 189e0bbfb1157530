"""Compiling as soon as a model is on the computer."""

import pytest

from stillvoice.recognizers.accelerator.ahead import start_compiling
from stillvoice_models.devices import cache, faults, hardware
from tests.support.command_line import run
from tests.support.windows_of_speech import UNWATCHED


def test_without_an_npu_there_is_nothing_to_compile(monkeypatch):
    monkeypatch.setattr(hardware, "npu_chip", lambda: None)
    result = run("models", "download", "tiny", "--compile")
    assert result.status == 0 and "the CPU needs no compile" in result.err


@pytest.mark.slow
def test_a_compile_that_was_left_to_the_background_is_found_done(warm_npu):
    warm_npu.hold_compiles()
    assert start_compiling("tiny", "auto", "balanced", UNWATCHED) == "npu"
    warm_npu.release_compiles()
    warm_npu.wait_until_gone()
    assert [path.suffix for path in cache.entries()] == [".checked"] * 4
    assert start_compiling("tiny", "auto", "balanced", UNWATCHED) is None

    warm_npu.order(missing="gpu")
    result = run("models", "download", "tiny", "--compile", "--device", "fastest")
    assert result.status == 0 and "tiny is ready, and compiled for the NPU." in result.err
    assert [name.partition("-")[0] for name in warm_npu.events("compiling")] == ["detect", "prompt"]


@pytest.mark.thorough
def test_a_compile_that_fails_leaves_the_download(npu):
    npu.order(fault="memory", at="compile")
    result = run("models", "download", "tiny", "--compile")
    (error,) = result.errors
    assert result.status == 1 and "downloaded, but not compiled. The NPU ran out of memory" in error


@pytest.mark.slow
def test_only_a_device_chosen_by_name_is_tried_despite_a_lasting_fault(npu):
    npu.order(fault="exception", at="compile")
    for flags, words, compiles in (
        ((), "The NPU reported an error", 1),
        ((), "The NPU is left out because it earlier", 1),
        (("--device", "npu"), "The NPU reported an error", 2),
    ):
        (error,) = run("models", "download", "tiny", "--compile", *flags).errors
        assert words in error and len(npu.events("compiling")) == compiles
    assert [faults.read(path).lasts for path in faults.folder().glob("*.json")] == [True]
