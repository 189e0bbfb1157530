"""A lack of memory or a lost device costs one job its NPU, and nothing more."""

import json
import pickle
import sys
import time
from dataclasses import replace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Options
from stillvoice.errors import DeviceError
from stillvoice.recognizers.accelerator import preparation
from stillvoice.recognizers.accelerator.failures import Declined, failure_of
from stillvoice.recognizers.accelerator.link import failure_of_exit
from stillvoice.recognizers.accelerator.preparation import Preparation
from stillvoice.recognizers.recognizer import JobSpec
from stillvoice_models.base.phrases import phrase_to_dict
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import cache, faults, memory, speeds
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.faults import Fault, FaultRecord
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from tests.support.npu import PROFILES
from tests.support.paths import FORMATS
from tests.support.windows_of_speech import (
    assert_each_window_once,
    device_notices,
    devices,
    opened,
    recognize,
)

DEVICE = Device(PROFILES["cpu"], "Stand-in")
#: Needs one graph more than the warm cache has.
DETECTING = JobSpec(Options(), 60)


@pytest.mark.parametrize(
    ("error", "passing"),
    [
        (MemoryError(), True),
        (RuntimeError("Exception from core.cpp:109:\nstd::bad_alloc"), True),
        (RuntimeError("bad allocation"), True),
        (
            RuntimeError("L0 zeMemAllocHost result: ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY" + " and so on" * 50),
            True,
        ),
        (RuntimeError("L0 zeFenceHostSynchronize result: ZE_RESULT_ERROR_DEVICE_LOST"), True),
        (RuntimeError("[GPU] clFinish, error code: -5 CL_OUT_OF_RESOURCES"), True),
        (FileNotFoundError("model.onnx"), True),
        (RuntimeError("L0 pfnCreate2 result: ZE_RESULT_ERROR_UNSUPPORTED_FEATURE"), False),
        (RuntimeError("Compilation failed"), False),
    ],
)
def test_errors_are_told_apart(error, passing):
    assert failure_of(error, "npu").passing == passing


def test_a_process_that_the_system_starved_has_not_crashed():
    assert all(failure_of_exit(status, "npu").passing for status in (-9, 0xC0000017, -15, 1))
    assert not any(failure_of_exit(status, "npu").passing for status in (-6, -11, 0xC0000005))


def test_the_newer_stored_formats_open():
    reason = "ran out of memory (std::bad_alloc)"
    assert faults.read(FORMATS / "device-fault-2.json") == Fault("small", reason, 0, 2, 1790000000)
    assert speeds.read(FORMATS / "device-speed-1.json") == 1.25


def test_a_remembered_fault_can_be_told_in_another_language():
    record, crash = FaultRecord(DEVICE, "tiny", "f1", beams=False), failure_of_exit(-6, "npu")
    record.remember(crash.reason)
    record.set_unfinished(1)
    with pytest.raises(Declined) as raised:
        Preparation(None, DEVICE).make_ready([], None, record, insist=False)
    told = pickle.loads(pickle.dumps(failure_of(raised.value, "npu"))).reason.values["fault"]
    for reason in (told, faults.read(FORMATS / "device-fault-2-phrase.json").reason):
        assert reason == "The NPU crashed (signal 6)."
        assert phrase_to_dict(reason) == phrase_to_dict(crash.reason)


@given(
    st.dictionaries(
        st.sampled_from(["version", "reason", "phrase", "passing", "when", "seconds"]),
        st.none() | st.integers() | st.just(10**400) | st.floats() | st.text(max_size=3),
    )
)
def test_no_record_can_stop_a_job(tmp_path, changes):
    whole = {**json.loads((FORMATS / "device-fault-2.json").read_bytes()), "passing": 3}
    (path := tmp_path / "record.json").write_text(json.dumps(whole | changes))
    assert not (faults.read(path).lasts and faults.read(path).rests)
    assert (seconds := speeds.read(path)) is None or seconds > 0


def test_three_passing_faults_in_a_row_earn_a_day_of_rest(monkeypatch):
    record = FaultRecord(DEVICE, "tiny", "f1", beams=False)

    def make_ready(insist=False):
        Preparation(None, DEVICE).make_ready([], None, record, insist=insist)

    for succeeds in (False, True, False, False):
        record.remember("ran out of memory", passing=True)
        if succeeds:
            record.note_success()
        make_ready()
    record.remember("ran out of memory", passing=True)
    with pytest.raises(Declined, match="for a day"):
        make_ready()
    make_ready(insist=True)
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    make_ready()

    record.remember("crashed")
    record.remember("ran out of memory", passing=True)
    record.note_success()
    with pytest.raises(Declined, match="earlier failed: “crashed”"):
        make_ready()


def test_compiles_that_vanish_earn_a_rest_and_no_ban():
    record, graphs = FaultRecord(DEVICE, "tiny", "f1", beams=False), [EncoderGraph(open_model("tiny"))]
    for count in (1, 2, 3):
        record.set_unfinished(2)
        with pytest.raises(Declined, match="stopped twice") as raised:
            Preparation(Mock(), DEVICE).make_ready(graphs, None, record, insist=False)
        fault = record.recall()
        assert raised.value.passing and (fault.passing, fault.unfinished) == (count, 0)
    assert fault.rests and not fault.lasts


def test_the_memory_of_the_cpus_job_is_not_given_to_the_compile_too(monkeypatch):
    graph, parent = EncoderGraph(open_model("tiny")), Mock(gone=False)
    monkeypatch.setattr(preparation, "MEMORY_WAIT_SECONDS", 0.2)
    monkeypatch.setattr(preparation, "_RETRY_SECONDS", 0.01)
    # The job starts when it hears of the compile.
    monkeypatch.setattr(memory, "free_bytes", lambda: 0.3e9 if parent.promise.called else 1.3e9)
    with pytest.raises(Declined, match=r"0\.3 GB is free"):
        Preparation(parent, DEVICE)._before_compile(graph)
    # One that has its memory already is not counted twice.
    monkeypatch.setattr(memory, "free_bytes", lambda: 1.3e9)
    Preparation(parent, DEVICE)._before_compile(graph)
    assert parent.promise.call_args.kwargs["graph"] == graph.name


def test_the_estimate_of_memory_fits_the_measured_compile():
    tiny = open_model("tiny")
    turbo = replace(tiny, dimensions=replace(tiny.dimensions, width=1280, encoder_layers=32))
    assert memory.compile_bytes(EncoderGraph(turbo, 1500)) == pytest.approx(3.67e9, rel=0.05)
    assert memory.compile_bytes(EncoderGraph(tiny, 1500)) < 0.6e9


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("lost", "DEVICE_LOST"),
        pytest.param(
            "killed",
            "lack of memory",
            marks=[
                pytest.mark.slow,
                pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGKILL."),
            ],
        ),
    ],
)
def test_the_cpu_finishes_and_the_next_job_is_on_the_npu_again(warm_npu, fault, words):
    warm_npu.order(fault=fault, at="window 2")
    with opened("auto") as recognizer:
        results = recognize(recognizer, 2)
        assert_each_window_once(results, 2)
        assert devices(results) == ["npu", "cpu"]
        (notice,) = device_notices(results)
        assert words in notice and "tries the NPU again" in notice
        assert [faults.read(path).passing for path in faults.folder().iterdir()] == [1]
        warm_npu.order()
        later = recognize(recognizer, 1)
    assert devices(later) == ["npu"] and not device_notices(later)
    assert not warm_npu.events("compiling") and not warm_npu.events("checking")
    assert not list(faults.folder().iterdir())


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("fault", "at", "words", "kept"),
    [
        ("exception", "compile", "while compiling detect-1", [".checked"] * 2),
        ("memory", "check", "ran out of memory", [".checked"] * 2 + [".unchecked"]),
    ],
)
def test_checked_graphs_outlast_a_fault_with_another(warm_npu, fault, at, words, kept):
    warm_npu.order(fault=fault, at=at)
    with opened("npu") as recognizer, pytest.raises(DeviceError, match=words):
        recognize(recognizer, 1, DETECTING)
    assert sorted(path.suffix for path in cache.entries()) == kept


@pytest.mark.thorough
def test_a_compile_says_that_it_waits_for_memory_and_starts_when_there_is_some(npu):
    notes = []

    def close_programs(progress):
        if progress.note:
            notes.append(progress.note)
            assert not npu.events("compiling")
            npu.leave_memory(enough=True)

    npu.leave_memory(enough=False)
    npu.order(fault="exception", at="compile")
    with opened("npu") as recognizer, pytest.raises(DeviceError, match="while compiling"):
        recognize(recognizer, 1, monitor=Monitor(close_programs))
    (note,) = notes
    assert "0.5 GB of memory to compile, and 0.1 GB is free" in note


@pytest.mark.thorough
def test_without_the_memory_auto_leaves_the_compile_to_a_later_job(npu):
    npu.leave_memory(enough=False)
    npu.order(memory_wait=0)
    results = []

    def told():
        results.extend(recognize(recognizer, 1))
        return any(
            "GB is free. Instead, the CPU does the work" in notice for notice in device_notices(results)
        )

    with opened("auto") as recognizer:
        npu.wait_for(told)
    assert set(devices(results)) == {"cpu"}
    assert not npu.events("compiling") and not list(faults.folder().glob("*.json"))
