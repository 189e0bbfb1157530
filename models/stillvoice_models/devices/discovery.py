"""Asks OpenVINO for one device. For an accelerator this loads its driver, which can hang or abort."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from stillvoice_models.base.errors import DeviceError
from stillvoice_models.devices.advice import why_missing
from stillvoice_models.runtime import profiles
from stillvoice_models.runtime.openvino import core, ov

#: Our cache can be checked and cleared. The driver's would keep a second copy, and a bad one for ever.
_NPU_WISHES = {"NPU_BYPASS_UMD_CACHING": True}
#: Meteor and Arrow Lake.
_WITHOUT_LSTM = "3720"


@dataclass(frozen=True)
class Device:
    profile: profiles.Profile
    description: str
    #: What the driver tells of itself, as (label, version).
    versions: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str:
        return self.profile.name


def openvino_version() -> str:
    return str(ov.get_version())


def find(name: str) -> Device:
    """The cpu, npu or gpu, or a DeviceError that says why there is none."""
    if name == "cpu":
        return Device(profiles.cpu_profile(), _describe("CPU"))
    # Not `available_devices`, which loads every plugin and driver.
    plugins = [f"{name.upper()}.{number}" for number in _property(name.upper(), "AVAILABLE_DEVICES") or ()]
    if name == "npu" and plugins:
        return _npu()
    # OpenVINO lists other makers' cards too, but is not made for them.
    if intel := [plugin for plugin in plugins if "intel" in _describe(plugin).lower()]:
        # Keys and values are in the host's memory, so on a card they cross the bus for every token.
        plugin = min(intel, key=lambda each: "DISCRETE" in str(_property(each, "DEVICE_TYPE")).upper())
        versions = _versions(plugin, architecture="DEVICE_ARCHITECTURE", driver="GPU_DRIVER_VERSION")
        return Device(replace(profiles.GPU, plugin=plugin), _describe(plugin), versions)
    raise DeviceError(why_missing(name))


def _npu() -> Device:
    supported = _property("NPU", "SUPPORTED_PROPERTIES") or ()
    wishes = {key: value for key, value in _NPU_WISHES.items() if key in supported}
    profile = replace(
        profiles.NPU,
        runs_lstm=str(_property("NPU", "DEVICE_ARCHITECTURE")) != _WITHOUT_LSTM,
        properties={**profiles.NPU.properties, **wishes},
    )
    versions = _versions(
        "NPU",
        architecture="DEVICE_ARCHITECTURE",
        driver="NPU_DRIVER_VERSION",
        compiler="NPU_COMPILER_VERSION",
    )
    return Device(profile, _describe("NPU"), versions)


def _describe(plugin: str) -> str:
    return str(_property(plugin, "FULL_DEVICE_NAME") or plugin).strip()


def _versions(plugin: str, **keys: str) -> tuple[tuple[str, str], ...]:
    answers = {label: _property(plugin, key) for label, key in keys.items()}
    return tuple((label, str(answer)) for label, answer in answers.items() if answer is not None)


def _property(plugin: str, key: str) -> Any:
    """None where the plugin, the driver or the property is missing: all three vary."""
    with suppress(RuntimeError, TypeError):
        return core().get_property(plugin, key)
    return None
