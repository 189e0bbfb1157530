"""Whether the computer has an Intel NPU, asked of the system and not of OpenVINO.

This takes under a millisecond and loads no driver, and it sees an NPU whose driver is missing.
"""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PCI_DEVICES = Path("/sys/bus/pci/devices")

_INTEL = 0x8086
#: PCI's class of processing accelerators, which finds NPUs newer than the list below.
_ACCELERATOR_CLASS = 0x1200
_GENERATIONS = {
    0x7D1D: "Meteor Lake",
    0xAD1D: "Arrow Lake",
    0x643E: "Lunar Lake",
    0xB03E: "Panther Lake",
    0xFD3E: "Wildcat Lake",
    0xD71D: "Nova Lake",
}


@dataclass(frozen=True)
class Chip:
    pci_id: int
    #: Whether the system has given it a driver.
    has_driver: bool
    #: On Linux, the file through which programs reach it.
    node: Path | None = None

    @property
    def name(self) -> str:
        return f"{_GENERATIONS.get(self.pci_id, 'Intel')} NPU"


def npu_chip() -> Chip | None:
    try:
        return _from_registry() if sys.platform == "win32" else _from_sysfs()
    except OSError:
        return None


def accelerators_for(device: str) -> list[str]:
    """Those that a choice of device may use, as far as can be told without a driver."""
    if device in ("npu", "gpu"):
        return [device]
    npu = ["npu"] if device != "cpu" and npu_chip() else []
    # `auto` passes over the GPU: it is no quieter than the CPU, and many are slower.
    return [*npu, "gpu"] if device == "fastest" else npu


def _from_sysfs() -> Chip | None:
    for folder in PCI_DEVICES.iterdir():
        with suppress(OSError, ValueError):
            if int((folder / "vendor").read_bytes(), 16) != _INTEL:
                continue
            pci_id, kind = (int((folder / name).read_bytes(), 16) for name in ("device", "class"))
            if pci_id in _GENERATIONS or kind >> 8 == _ACCELERATOR_CLASS:
                nodes = (Path("/dev/accel", entry.name) for entry in folder.glob("accel/accel*"))
                return Chip(pci_id, (folder / "driver").exists(), next(nodes, None))
    return None


def _from_registry() -> Chip | None:
    if sys.platform != "win32":
        return None
    import winreg

    def children(key: Any) -> list[str]:
        return [winreg.EnumKey(key, index) for index in range(winreg.QueryInfoKey(key)[0])]

    def values(parent: Any, name: str) -> dict[str, object]:
        with winreg.OpenKey(parent, name) as key:
            return dict(winreg.EnumValue(key, index)[:2] for index in range(winreg.QueryInfoKey(key)[1]))

    chips = []
    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Enum\PCI") as bus:
        for name in children(bus):
            if match := re.match(f"VEN_{_INTEL:04X}&DEV_([0-9A-F]{{4}})", name.upper()):
                with suppress(OSError), winreg.OpenKey(bus, name) as device:
                    pci_id = int(match[1], 16)
                    for instance in (values(device, child) for child in children(device)):
                        kinds = str(instance.get("CompatibleIDs")).upper()
                        if pci_id in _GENERATIONS or f"CC_{_ACCELERATOR_CLASS:04X}" in kinds:
                            chips.append(Chip(pci_id, bool(instance.get("Service"))))
    # A firmware update can leave an old entry beside the live one.
    return max(chips, key=lambda chip: chip.has_driver, default=None)
