"""The speaker models on the NPU."""

import pytest

from stillvoice import DeviceError, Engine
from stillvoice_models.devices import cache, faults
from stillvoice_models.runtime.openvino import core
from tests.support.command_line import run
from tests.support.conversations import conversation, order_of

pytestmark = [pytest.mark.thorough, pytest.mark.usefixtures("speaker_models")]
GRAPHS = ["speaker-segmentation", "speaker-trunk", "speaker-head"]


def find(device):
    """The turns, the device that finished, and the notices."""
    (voices, transcript), progress = conversation("ABA"), []
    with Engine(device=device) as engine:
        found = engine.find_speakers(transcript, voices.sum(0), on_progress=progress.append)
    return order_of(found), progress[-1].device, [notice.message for notice in found.notices]


def test_they_compile_beside_the_cpu_then_run_on_the_npu_and_fall_back(npu):
    npu.hold_compiles()
    order, device, (notice,) = find("auto")
    assert (order, device) == ("ABA", "cpu") and "speaker models are being compiled" in notice
    npu.release_compiles()
    npu.wait_until_gone()
    assert npu.events("compiling") == GRAPHS
    assert [path.suffix for path in cache.entries()] == [".checked"] * 3

    checked = len(npu.events("voices"))
    assert find("auto") == ("ABA", "npu", [])
    assert len(npu.events("voices")) > checked and len(npu.events("checking")) == 1

    npu.order(fault="abort", at="block")
    order, device, (notice,) = find("auto")
    assert (order, device) == ("ABA", "cpu") and "The NPU crashed" in notice
    assert [faults.read(path).model for path in faults.folder().iterdir()] == ["speakers"]
    assert not npu.processes()


@pytest.mark.slow
def test_graphs_that_hear_other_voices_than_the_cpu_are_dropped(npu):
    npu.order(fault="garbage", at="check")
    with pytest.raises(DeviceError, match="otherwise than the CPU"):
        find("npu")
    assert not cache.entries()


@pytest.mark.slow
def test_an_npu_without_an_lstm_leaves_the_segmentation_to_the_cpu(npu):
    npu.order(lstm=False)
    assert find("npu") == ("ABA", "npu", [])
    assert npu.events("compiling") == GRAPHS[1:] and len(cache.entries()) == 2


@pytest.mark.slow
def test_they_run_through_the_npu_plugin(npu):
    npu.order(through="npuw")
    assert find("npu") == ("ABA", "npu", [])


def test_models_graphs_writes_them(tmp_path):
    assert run("models", "graphs", "speakers", "-o", tmp_path).status == 0
    assert not any(core().read_model(tmp_path / f"{name}.xml").is_dynamic() for name in GRAPHS)
