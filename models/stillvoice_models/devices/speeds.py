"""How long each device took for the same work, kept so that `fastest` times it only once."""

import json
import math
from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.storage import home, write_file
from stillvoice_models.devices import identity
from stillvoice_models.devices.discovery import Device

_VERSION = 1
_MOST_BYTES = 1000


class SpeedRecord:
    """A new driver, OpenVINO or graph code starts with none."""

    def __init__(self, device: Device, *work: object) -> None:
        self._path = folder() / f"{identity.prefix(device)}{identity.digest(*work)}.json"

    def recall(self) -> float | None:
        return read(self._path)

    def remember(self, seconds: float) -> None:
        with suppress(OSError):
            write_file(self._path, json.dumps({"version": _VERSION, "seconds": seconds}).encode() + b"\n")


def folder() -> Path:
    return home() / "speeds"


def read(path: Path) -> float | None:
    """None for a record that is missing, damaged or newer: the device is then timed again."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        match json.loads(file.read(_MOST_BYTES)):
            case {"version": 1, "seconds": float(seconds)} if 0 < seconds < math.inf:
                return seconds
    return None


def forget_all() -> None:
    for path in list(folder().glob("*.json")):
        path.unlink(missing_ok=True)
