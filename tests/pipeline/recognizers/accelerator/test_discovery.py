"""Finding devices, saying why one is missing, and `stillvoice doctor`."""

import os
import subprocess
import sys
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

import stillvoice
from stillvoice.errors import DeviceError
from stillvoice_models.base import child
from stillvoice_models.base.storage import write_file
from stillvoice_models.devices import advice, cache, discovery, genai_cache, hardware, speeds
from stillvoice_models.devices.hardware import Chip
from tests.support.clips import clip_path
from tests.support.command_line import run

without_npu = pytest.mark.skipif(hardware.npu_chip() is not None, reason="This computer has an NPU.")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sysfs.")
@pytest.mark.parametrize(
    ("vendor", "device", "kind", "name"),
    [
        ("0x8086", "0x7d1d", "0x120000", "Meteor Lake NPU"),
        ("0x8086", "0x1234", "0x120000", "Intel NPU"),
        ("0x8086", "0x7d55", "0x030000", None),
        ("0x1022", "0x1502", "0x120000", None),
        ("0x8086", "", "", None),
    ],
)
def test_an_npu_is_known_by_its_pci_id_or_class(tmp_path, monkeypatch, vendor, device, kind, name):
    monkeypatch.setattr(hardware, "PCI_DEVICES", tmp_path)
    slot = tmp_path / "0000:00:0b.0"
    slot.mkdir()
    for file, value in {"vendor": vendor, "device": device, "class": kind}.items():
        (slot / file).write_text(f"{value}\n")
    chip = hardware.npu_chip()
    assert (chip and chip.name) == name
    if chip:
        assert not chip.has_driver
        (slot / "driver").mkdir()
        (slot / "accel" / "accel1").mkdir(parents=True)
        chip = hardware.npu_chip()
        assert chip.has_driver and str(chip.node) == "/dev/accel/accel1"


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has a registry.")
def test_windows_lists_an_npu_with_or_without_its_driver(monkeypatch):
    import winreg

    root = rf"Software\stillvoice-test-{os.getpid()}"
    npu = PureWindowsPath(root, r"SYSTEM\CurrentControlSet\Enum\PCI\VEN_8086&DEV_1234&REV_04\3&11583659&0&58")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, str(npu)) as key:
        try:
            monkeypatch.setattr(winreg, "HKEY_LOCAL_MACHINE", winreg.OpenKey(winreg.HKEY_CURRENT_USER, root))
            assert hardware.npu_chip() is None
            winreg.SetValueEx(key, "CompatibleIDs", 0, winreg.REG_MULTI_SZ, [r"PCI\VEN_8086&CC_120000"])
            assert hardware.npu_chip() == Chip(0x1234, has_driver=False)
            winreg.SetValueEx(key, "Service", 0, winreg.REG_SZ, "npu")
            assert hardware.npu_chip() == Chip(0x1234, has_driver=True)
        finally:
            for path in (npu, *npu.parents[:-2]):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, str(path))


def test_each_cause_of_a_missing_npu_has_its_remedy(tmp_path, monkeypatch):
    node = tmp_path / "accel0"
    assert "firmware settings" in advice.why_no_npu(None, "win32")
    assert "Windows Update" in advice.why_no_npu(Chip(0x643E, False), "win32")
    assert "Device Manager" in advice.why_no_npu(Chip(0x643E, True), "win32")
    assert "modprobe intel_vpu" in advice.why_no_npu(Chip(0x643E, False), "linux")
    assert "container" in advice.why_no_npu(Chip(0x643E, True, node), "linux")
    node.touch()
    assert "linux-npu-driver" in advice.why_no_npu(Chip(0x643E, True, node), "linux")
    monkeypatch.setattr(advice.os, "access", lambda *_: False)
    assert "usermod -aG render" in advice.why_no_npu(Chip(0x643E, True, node), "linux")


def with_properties(monkeypatch, plugins):
    def get_property(plugin, key):
        if key not in plugins.get(plugin, {}):
            raise RuntimeError("Unsupported configuration key")
        return plugins[plugin][key]

    monkeypatch.setattr(discovery, "core", lambda: SimpleNamespace(get_property=get_property))


def test_an_npu_gets_only_the_properties_that_its_driver_has(monkeypatch):
    npu = {"AVAILABLE_DEVICES": ["3720"], "FULL_DEVICE_NAME": "Intel(R) AI Boost", "NPU_DRIVER_VERSION": 1688}
    with_properties(monkeypatch, {"NPU": npu})
    device = discovery.find("npu")
    assert (device.description, device.versions) == ("Intel(R) AI Boost", (("driver", "1688"),))
    assert not device.profile.properties
    npu["SUPPORTED_PROPERTIES"] = {"NPU_BYPASS_UMD_CACHING": "RW"}
    assert discovery.find("npu").profile.properties == {"NPU_BYPASS_UMD_CACHING": True}


@pytest.mark.parametrize(("architecture", "runs_lstm"), [("3720", False), ("4000", True), ("5010", True)])
def test_the_first_npus_get_no_lstm(monkeypatch, architecture, runs_lstm):
    npu = {"AVAILABLE_DEVICES": [architecture], "DEVICE_ARCHITECTURE": architecture}
    with_properties(monkeypatch, {"NPU": npu})
    assert discovery.find("npu").profile.runs_lstm == runs_lstm


def test_the_gpu_is_intels_and_a_built_in_one_comes_before_a_card(monkeypatch):
    plugins = {
        "GPU": {"AVAILABLE_DEVICES": ["0", "1", "2"]},
        "GPU.0": {"FULL_DEVICE_NAME": "Intel(R) Graphics", "DEVICE_TYPE": "Type.INTEGRATED"},
        "GPU.1": {"FULL_DEVICE_NAME": "NVIDIA GeForce", "DEVICE_TYPE": "Type.DISCRETE"},
        "GPU.2": {"FULL_DEVICE_NAME": "Intel(R) Arc", "DEVICE_TYPE": "Type.DISCRETE"},
    }
    with_properties(monkeypatch, plugins)
    assert discovery.find("gpu").profile.plugin == "GPU.0"
    plugins["GPU"]["AVAILABLE_DEVICES"] = ["1", "2"]
    assert discovery.find("gpu").profile.plugin == "GPU.2"
    plugins["GPU"]["AVAILABLE_DEVICES"] = ["1"]
    with pytest.raises(DeviceError, match="No Intel GPU"):
        discovery.find("gpu")


@without_npu
def test_auto_without_an_npu_starts_no_process_and_asks_for_no_device(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a process was started"))
    monkeypatch.setattr(discovery, "find", lambda _: pytest.fail("a driver was loaded"))
    with stillvoice.Engine("tiny") as engine:
        assert engine.transcribe(clip_path("check_a")).device == "cpu"


@without_npu
def test_asking_for_a_missing_npu_is_an_error_before_any_download():
    result = run("transcribe", clip_path("check_a"), "--model", "large-v3", "--device", "npu")
    (error,) = result.errors
    assert result.status == 1 and "No NPU was found" in error


@without_npu
@pytest.mark.slow
def test_an_npu_without_a_driver_leaves_auto_on_the_cpu_with_a_notice(monkeypatch):
    monkeypatch.setattr(hardware, "npu_chip", lambda: Chip(0x643E, has_driver=False))
    monkeypatch.setattr("stillvoice.recognizers.accelerator.supervisor.PATIENCE_SECONDS", 300)
    transcript = stillvoice.transcribe(clip_path("check_a"), model="tiny", language="en")
    assert transcript.device == "cpu"
    assert [notice.kind for notice in transcript.notices] == ["device"]


def test_a_child_that_cannot_start_stops_npu_but_not_auto(monkeypatch, tmp_path):
    monkeypatch.setattr(hardware, "npu_chip", lambda: Chip(0x643E, has_driver=True))
    monkeypatch.setattr(child, "command", lambda _: [str(tmp_path / "removed")])
    stillvoice.Engine("tiny", "auto").load()
    with pytest.raises(DeviceError, match="process of its own"):
        stillvoice.Engine("tiny", "npu").load()


@without_npu
def test_doctor_lists_devices_versions_and_cache_and_can_clear_it():
    cache.BlobCache("npu", "now").store("a", bytes(2_000_000))
    write_file(genai_cache.folder() / "1.blob", bytes(3_000_000))
    write_file(speeds.folder() / "npu-now-a.json", b"{}")
    result = run("doctor")
    assert (result.status, result.err) == (0, "")
    for expected in (
        discovery.openvino_version(),
        "CPU: ",
        "NPU: No NPU was found",
        "GPU: ",
        "graphs: 1, 2 MB",
        "GenAI: 1, 3 MB",
    ):
        assert expected in result.out
    assert "Compiled graphs: 0, 0 MB" in run("doctor", "--clear-cache").out
    assert not [*genai_cache.folder().iterdir(), *speeds.folder().iterdir()]
