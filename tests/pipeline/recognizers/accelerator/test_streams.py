"""Live captions on an accelerator."""

import pytest

from stillvoice import DeviceError, Live, Options
from stillvoice.recognizers.loading import Recognizers
from tests.support.captioning import Run
from tests.support.clips import clip_samples, clip_text, word_error_rate

pytestmark = pytest.mark.thorough


def test_captions_need_no_further_graph_and_outlive_the_npu(warm_npu):
    recognizers, passes = Recognizers("tiny", "auto", "static", download=False), []

    def kill_the_npu_once():
        passes.append(len(warm_npu.events("heard")))
        if passes[-2:] == [4, 5]:
            warm_npu.order(fault="lost", at="window 1")
            warm_npu.processes()[0].kill()
            warm_npu.wait_until_gone()
        return 0.0

    run = Run(recognizers, clip_samples("sample")[: 7 * 16000], clock=kill_the_npu_once, language="en")
    recognizers.close()
    assert run.reader.device == "npu+cpu"
    assert word_error_rate(clip_text("sample").partition(" Nothing")[0], run.text) < 0.15
    assert ["the CPU does the work" in notice.message for notice in run.reader.notices] == [True]
    assert not warm_npu.events("compiling")
    assert len(warm_npu.events("started")) <= 2, "a device that has failed is not tried at each pass"


def test_a_device_that_was_asked_for_fails_aloud(warm_npu):
    warm_npu.order(fault="lost", at="window 1")
    with Live("tiny", Options(language="en"), device="npu") as live, pytest.raises(DeviceError, match="NPU"):
        live.feed(clip_samples("check_a"))
        live.result()
    warm_npu.wait_until_gone()
