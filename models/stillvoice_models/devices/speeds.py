"""How long each device took for the same work, kept so that `fastest` times it only once."""

import math
from dataclasses import dataclass
from pathlib import Path

from stillvoice_models.base.storage import home
from stillvoice_models.devices import identity, records
from stillvoice_models.devices.discovery import Device

_VERSION = 1


@dataclass(frozen=True)
class _Speed:
    seconds: float


class SpeedRecord:
    """A new driver, OpenVINO or graph code starts with none."""

    def __init__(self, device: Device, *work: object) -> None:
        self._path = folder() / f"{identity.prefix(device)}{identity.digest(*work)}.json"

    def recall(self) -> float | None:
        return read(self._path)

    def remember(self, seconds: float) -> None:
        records.write(self._path, _Speed(seconds), _VERSION)


def folder() -> Path:
    return home() / "speeds"


def read(path: Path) -> float | None:
    """None for a record that is missing, damaged or newer: the device is then timed again."""
    speed = records.read(path, _Speed, _VERSION)
    return speed.seconds if speed and 0 < speed.seconds < math.inf else None
