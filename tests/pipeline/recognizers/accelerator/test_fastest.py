"""`--device fastest`, with the CPU in the place of the NPU and of the GPU."""

import json

import pytest

from stillvoice.recognizers.accelerator import choice, trials
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import speeds
from tests.support.windows_of_speech import (
    assert_each_window_once,
    device_notices,
    devices,
    opened,
    recognize,
)


def job(recognizer):
    """The devices that were timed, the one that did the work, and the notices."""
    progress = []
    results = recognize(recognizer, 1, monitor=Monitor(progress.append))
    assert_each_window_once(results, 1)
    timed = [each.device for each in progress if each.phase == "timing"]
    return timed, *devices(results), device_notices(results)


def records():
    return {path.name.partition("-")[0]: path for path in speeds.folder().iterdir()}


def rank(*order):
    for place, name in enumerate(order):
        records()[name].write_text(json.dumps({"version": 1, "seconds": place + 1.0}))


@pytest.mark.thorough
def test_each_device_is_timed_once_and_the_fastest_works(warm_npu, monkeypatch):
    monkeypatch.setattr(trials, "_TIMED_WINDOWS", 1)
    warm_npu.order(missing="gpu")
    with opened("fastest") as recognizer:
        timed, device, notices = job(recognizer)
        assert (timed, notices) == (["cpu", "npu"], [])
        assert device == min(timed, key=lambda name: speeds.read(records()[name]))
        rank("cpu", "npu")
        assert job(recognizer) == ([], "cpu", [])
        assert not warm_npu.processes()
        rank("npu", "cpu")
        assert job(recognizer) == ([], "npu", [])


@pytest.mark.slow
def test_no_job_waits_for_the_npu_and_a_device_that_fails_is_passed_over(npu, monkeypatch):
    monkeypatch.setitem(choice.COMPILE_WAIT_SECONDS, "gpu", 300)
    with opened("fastest") as recognizer:
        timed, _, notices = job(recognizer)
    assert timed == ["cpu", "gpu"]
    assert "being compiled for the NPU" in notices[0] and "NPU can't be timed" in notices[1]
    npu.wait_until_gone()

    rank("gpu", "cpu")
    npu.order(fault="nan", at="window 1")
    with opened("fastest") as recognizer:
        timed, device, notices = job(recognizer)
        assert (timed, device) == (["npu"], "cpu") and "npu" not in records()
        assert [notice[:7] for notice in notices] == ["The NPU", "The GPU"]
        assert job(recognizer) == ([], "cpu", [])
