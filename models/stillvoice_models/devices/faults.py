"""What went wrong on a device, kept so that `auto` doesn't walk into it again."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stillvoice_models.base.storage import home, write_file
from stillvoice_models.devices import identity
from stillvoice_models.devices.discovery import Device

_VERSION = 1
_MOST_BYTES = 10_000


@dataclass(frozen=True)
class Fault:
    model: str = ""
    #: Follows "The NPU", as in "failed its self-check". Empty if nothing has gone wrong.
    reason: str = ""
    #: Compiles that began and were never heard of again.
    unfinished: int = 0


class FaultRecord:
    """For one model on one device. A new driver, OpenVINO or graph code starts with a clean record."""

    def __init__(self, device: Device, model_name: str, fingerprint: str, *, beams: bool) -> None:
        self._model = f"{model_name} (accurate)" if beams else model_name
        self._path = folder() / f"{_prefix(device)}{identity.digest(fingerprint, beams)}.json"

    def recall(self) -> Fault:
        return read(self._path)

    def remember(self, reason: str) -> None:
        self._write(reason, 0)

    def set_unfinished(self, count: int) -> None:
        self._write(self.recall().reason, count)

    def _write(self, reason: str, unfinished: int) -> None:
        # A full disk must not turn a fallback into a failure.
        with suppress(OSError):
            if not reason and not unfinished:
                self._path.unlink()
                return
            content = {"version": _VERSION, **vars(Fault(self._model, reason, unfinished))}
            write_file(self._path, json.dumps(content).encode() + b"\n")


def folder() -> Path:
    return home() / "faults"


def read(path: Path) -> Fault:
    """A damaged record counts as none: the device is then checked again."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        match json.loads(file.read(_MOST_BYTES)):
            case {"version": int(version)} if version > _VERSION:
                return Fault("a model", "has a fault on record that only a newer Stillvoice can read")
            case {"model": str(model), "reason": str(reason), "unfinished": int(unfinished)}:
                return Fault(model, reason, unfinished)
    return Fault()


def of(device: Device) -> list[Fault]:
    """The faults that hold for the device as it is now."""
    records = map(read, sorted(folder().glob(f"{_prefix(device)}*.json")))
    return [fault for fault in records if fault.reason]


def forget_all() -> None:
    for path in list(folder().glob("*.json")):
        path.unlink(missing_ok=True)


def _prefix(device: Device) -> str:
    return f"{device.name}-{identity.environment(device)}-"
