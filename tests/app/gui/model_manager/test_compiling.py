"""A model that arrives is compiled at once, with the CPU in the NPU's place."""

import pytest

from stillvoice_app.processes.messages import ChangeModel, CompileModel
from stillvoice_models.devices import cache, hardware
from tests.app.gui.driving import message_texts, wait
from tests.support.npu import standing_in


@pytest.mark.parametrize(
    ("device", "has_npu", "compiles"),
    [("auto", True, True), ("auto", False, False), ("cpu", True, False), ("fastest", False, True)],
)
def test_only_an_accelerator_needs_a_compile(open_window, monkeypatch, device, has_npu, compiles):
    monkeypatch.setattr(hardware, "npu_chip", lambda: hardware.Chip(0x643E, True) if has_npu else None)
    models, asked = open_window(device=device, preset="accurate").parts.models, []
    monkeypatch.setattr(models, "request", asked.append)
    for action in ("download", "remove", "pack"):
        models.completed.emit(ChangeModel(action, "base"), "base")
    assert asked == [CompileModel("base", device, "accurate")] * compiles


@pytest.mark.thorough
def test_the_compile_is_announced_and_outlasts_the_window(qtbot, open_window, tmp_path):
    with standing_in(tmp_path) as npu:
        npu.hold_compiles()
        window = open_window(model="tiny")
        window.parts.models.request(ChangeModel("download", "tiny"))
        wait(qtbot, lambda: any("Compiling the model tiny for the NPU" in t for t in message_texts(window)))
        assert not window.parts.models.task and not window.parts.models.worker.busy
        window.shut_down()
        npu.release_compiles()
        npu.wait_until_gone()
    assert [path.suffix for path in cache.entries()] == [".checked"] * 4
