"""A healthy NPU: the first compile, the handover, and the child's life."""

import threading
from itertools import count

import pytest

import stillvoice
from stillvoice import Options
from stillvoice.errors import Cancelled
from stillvoice.recognizers.recognizer import JobSpec
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.devices import cache, faults
from tests.support.clips import clip_path, clip_text, word_error_rate
from tests.support.windows_of_speech import (
    ENGLISH,
    UNWATCHED,
    assert_each_window_once,
    device_notices,
    devices,
    opened,
    recognize,
    window,
)


def roles(npu):
    return [name.partition("-")[0] for name in npu.events("compiling")]


@pytest.mark.thorough
def test_the_cpu_works_until_the_npu_takes_over(warm_npu):
    npu, progress, results = warm_npu, [], []

    def windows():
        for index in count():
            if index == 1:
                npu.release_compiles()
                npu.wait_for(lambda: sum(path.suffix == ".checked" for path in cache.entries()) == 3)
            if "npu" in devices(results):
                return
            yield window(index)

    npu.hold_compiles()
    with opened("auto") as recognizer:
        for result in recognizer.recognize(JobSpec(Options(), 600), windows(), Monitor(progress.append)):
            results.append(result)
        assert recognizer.device == "npu"
    assert_each_window_once(results, len(results))
    on_cpu = devices(results).index("npu")
    assert on_cpu >= 1 and set(devices(results[on_cpu:])) == {"npu"}
    assert npu.events("heard") == [str(on_cpu)]
    assert Progress("compiling", device="npu") in progress
    (notice,) = device_notices(results)
    assert "being compiled for the NPU" in notice
    assert roles(npu) == ["detect"]
    assert not npu.processes()


@pytest.mark.thorough
def test_a_compile_outlasts_a_short_job_and_the_next_starts_on_the_npu(npu):
    def transcribe():
        return stillvoice.transcribe(clip_path("check_b"), model="tiny", language="en")

    npu.hold_compiles()
    first = transcribe()
    assert first.device == "cpu"
    assert "in the background" in first.notices[0].message
    npu.wait_for(lambda: npu.events("compiling"))
    assert cache.is_compiling()
    npu.release_compiles()
    npu.wait_until_gone()

    second = transcribe()
    assert (second.device, second.text, second.notices) == ("npu", first.text, ())
    assert roles(npu) == ["encoder", "step"]
    assert len(npu.events("checking")) == 1


def test_cancel_ends_a_compile_that_would_never_finish(npu):
    cancel = threading.Event()

    def cancel_once_compiling(progress):
        if progress.phase == "compiling" and npu.events("compiling"):
            cancel.set()

    npu.hold_compiles()
    with opened("npu") as recognizer:
        with pytest.raises(Cancelled):
            recognize(recognizer, 1, monitor=Monitor(cancel_once_compiling, cancel))
        assert not npu.processes()
    assert not list(faults.folder().glob("*.json"))


@pytest.mark.thorough
def test_one_child_serves_abandoned_jobs_scripts_and_empty_jobs(warm_npu):
    script = (" The", " kids", " are", " playing", " in", " the", " garden.")
    with opened("auto") as recognizer:
        abandoned = recognizer.recognize(ENGLISH, map(window, count(1)), UNWATCHED)
        next(abandoned)
        abandoned.close()
        assert recognize(recognizer, 0) == []
        (timed,) = recognizer.recognize(ENGLISH, iter([window(0, script)]), UNWATCHED)
        assert_each_window_once(recognize(recognizer, 2), 2)
    assert timed.device == "npu"
    assert tuple(word.word for word in timed.segments[0].words) == script
    assert len(warm_npu.events("started")) == 1
    assert not warm_npu.events("compiling") and not warm_npu.events("checking")


@pytest.mark.slow
def test_an_engine_that_is_never_closed_leaves_no_process(warm_npu):
    import gc

    stillvoice.Engine("tiny", "npu").load()
    gc.collect()
    warm_npu.wait_until_gone()
    assert len(warm_npu.events("started")) == 1


@pytest.mark.slow
def test_a_second_program_does_not_repeat_a_compile(npu):
    npu.hold_compiles()
    for _ in range(2):
        with opened("auto") as recognizer:
            assert devices(recognize(recognizer, 1)) == ["cpu"]
        npu.wait_for(lambda: npu.events("compiling") and len(npu.processes()) == 1)
    npu.release_compiles()
    with opened("npu") as recognizer:
        assert devices(recognize(recognizer, 1)) == ["npu"]
    assert roles(npu) == ["encoder", "step"]


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_and_checked_again(warm_npu):
    for path in cache.entries():
        path.write_bytes(path.read_bytes()[:-1000])
    with opened("npu") as recognizer:
        assert_each_window_once(recognize(recognizer, 1), 1)
    assert roles(warm_npu) == ["encoder", "step"]
    assert warm_npu.events("checking")


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_costs_only_time(npu):
    cache.folder().write_text("a file in the folder's place")
    with opened("npu") as recognizer:
        assert_each_window_once(recognize(recognizer, 1), 1)


@pytest.mark.slow
@pytest.mark.parametrize(("device", "through"), [("npu", "npuw"), ("gpu", "cpu")])
def test_long_audio_with_a_glossary_and_beams_uses_only_checked_graphs(npu, device, through):
    npu.order(through=through)
    glossary = "Okonkwo, Siobhan, Nguyen, Krzysztof, Guadalajara, Thessaloniki"
    transcript = stillvoice.transcribe(
        clip_path("talk"), model="tiny", device=device, glossary=glossary, preset="accurate"
    )
    assert transcript.device == device
    assert word_error_rate(clip_text("talk"), transcript.text) < 0.1
    assert all(segment.words for segment in transcript.segments)
    assert roles(npu) == ["encoder", "step", "detect", "prompt"]
    assert {path.suffix for path in cache.entries()} == {".checked"}
