"""Each way in which an NPU can fail, forced."""

import pytest

from stillvoice.errors import DeviceError
from stillvoice_models.devices import cache, faults
from tests.support.command_line import run
from tests.support.windows_of_speech import (
    assert_each_window_once,
    device_notices,
    devices,
    opened,
    recognize,
)


def remembered():
    return [fault.reason for fault in map(faults.read, faults.folder().glob("*.json")) if fault.reason]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("exception", "ZE_RESULT_ERROR_UNKNOWN"),
        ("nan", "gave numbers that are not finite"),
        ("hang", "stopped answering"),
        ("abort", "crashed"),
    ],
)
@pytest.mark.thorough
def test_a_fault_during_a_job_moves_it_to_the_cpu(warm_npu, fault, words):
    warm_npu.order(fault=fault, at="window 2")
    with opened("auto") as recognizer:
        results = recognize(recognizer, 3)
        assert recognizer.device == "cpu"
        assert not warm_npu.processes()
    assert_each_window_once(results, 3)
    assert devices(results) == ["npu", "cpu", "cpu"]
    (notice,) = device_notices(results[1:2])
    assert words in notice and "CPU" in notice and "\n" not in notice
    (reason,) = remembered()
    assert words in reason


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("garbage", "wrong text"),
        ("leak", "two ways"),
        pytest.param("nan", "not finite", marks=pytest.mark.slow),
    ],
)
@pytest.mark.thorough
def test_graphs_that_fail_the_self_check_get_no_window_and_are_dropped(unchecked_npu, fault, words):
    unchecked_npu.order(fault=fault, at="check")
    with opened("npu") as recognizer, pytest.raises(DeviceError, match=words):
        recognize(recognizer, 1)
    assert not unchecked_npu.events("heard")
    assert not cache.entries()
    assert words in remembered()[0]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("abort", "crashed"),
        pytest.param("exception", "ERROR_UNKNOWN", marks=pytest.mark.slow),
        pytest.param("hang", "stopped answering", marks=pytest.mark.slow),
    ],
)
def test_a_fault_in_the_compiler_leaves_the_cpu_working(npu, fault, words):
    npu.order(fault=fault, at="compile")
    results = []

    def told():
        results.extend(recognize(recognizer, 1))
        return any(words in notice for notice in device_notices(results))

    with opened("auto") as recognizer:
        npu.wait_for(told)
    assert set(devices(results)) == {"cpu"}
    assert words in remembered()[0]


@pytest.mark.parametrize("fault", ["abort", pytest.param("hang", marks=pytest.mark.slow)])
def test_a_driver_that_fails_when_loaded_is_an_error_for_npu(npu, fault):
    npu.order(fault=fault, at="discovery")
    with pytest.raises(DeviceError, match=r"The NPU (crashed|stopped answering).*Use the CPU"):
        opened("npu")


@pytest.mark.thorough
def test_a_fault_is_remembered_until_the_driver_changes(warm_npu):
    warm_npu.order(fault="exception", at="window 1")
    with opened("npu") as recognizer, pytest.raises(DeviceError, match="ERROR_UNKNOWN"):
        recognize(recognizer, 1)

    warm_npu.order()
    with opened("auto") as recognizer:
        results = recognize(recognizer, 1)
    assert devices(results) == ["cpu"]
    assert "earlier failed: “The NPU reported an error" in device_notices(results)[0]

    warm_npu.order(driver="2")
    warm_npu.hold_compiles()
    with opened("auto") as recognizer:
        assert "being compiled" in device_notices(recognize(recognizer, 1))[0]
    warm_npu.wait_for(lambda: warm_npu.events("compiling"))
    assert not cache.entries(), "the old driver's graphs are stale"


@pytest.mark.slow
def test_asking_for_the_npu_or_clearing_the_cache_gives_it_another_try(warm_npu):
    warm_npu.order(fault="abort", at="window 1")
    with opened("npu") as recognizer:
        with pytest.raises(DeviceError, match="crashed"):
            recognize(recognizer, 1)
        warm_npu.order()
        assert devices(recognize(recognizer, 1)) == ["npu"]
    assert "With tiny: “The NPU crashed" in run("doctor").out
    assert "crashed" not in run("doctor", "--clear-cache").out
    assert not remembered() and not cache.entries()


@pytest.mark.slow
def test_compiles_that_keep_vanishing_in_the_background_are_given_up(npu):
    npu.order(fault="abort", at="compile")
    for attempt in (1, 2):
        npu.hold_compiles()
        with opened("auto") as recognizer:
            recognize(recognizer, 1)
        npu.wait_for(lambda attempt=attempt: len(npu.events("compiling")) == attempt)
        npu.release_compiles()
        npu.wait_until_gone()
        assert not remembered()
    with opened("auto") as recognizer:
        recognize(recognizer, 1)
    npu.wait_until_gone()
    assert remembered() == ["The NPU stopped twice while compiling in the background."]
    assert len(npu.events("compiling")) == 2


@pytest.mark.slow
def test_a_child_that_is_ended_between_jobs_is_replaced_and_not_blamed(warm_npu):
    with opened("auto") as recognizer:
        recognize(recognizer, 1)
        warm_npu.processes()[0].kill()
        warm_npu.wait_for(lambda: recognizer._accelerators.supervisors[0].remote.lapsed)
        results = recognize(recognizer, 1)
    assert devices(results) == ["npu"]
    assert not device_notices(results) and not remembered()
