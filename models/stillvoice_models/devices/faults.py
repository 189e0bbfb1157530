"""What went wrong on a device, kept so that `auto` doesn't walk into it again.

A *lasting* fault lies in the driver or the graphs, and would come back. A *passing* one lies in the moment:
memory was short, or the driver was reset.
"""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from stillvoice_models.base.storage import home, write_file
from stillvoice_models.devices import identity
from stillvoice_models.devices.discovery import Device

_VERSION = 2
_MOST_BYTES = 10_000
#: So many passing faults in a row earn the device a rest, or every job would pay for the attempt.
_MOST_PASSING, _REST_SECONDS = 3, 24 * 3600

OUT_OF_MEMORY = "ran out of memory"
#: OpenVINO raises RuntimeError for everything, so only the words of C++, Level Zero and OpenCL tell.
_PASSING_CAUSES = {
    OUT_OF_MEMORY: (
        r"bad.alloc|out.of.(host.|device.)?memory|not enough memory|(failed to|can ?not|can't) allocate"
        r"|CL_MEM_OBJECT_ALLOCATION_FAILURE|CL_OUT_OF_RESOURCES"
    ),
    "was lost by its driver": r"DEVICE_(LOST|REMOVED|REQUIRES_RESET|IN_LOW_POWER_STATE|NOT_AVAILABLE)",
}
#: How version 1 worded a process that the system ended for lack of memory.
_STARVED_IN_VERSION_1 = (
    "crashed (signal 9)",
    "crashed (exit code 0xc0000017)",
    "crashed (exit code 0xc000012d)",
)


def passing_cause(error: Exception | str) -> str | None:
    """Words that follow "The NPU", or None if the error would come back."""
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    return next(
        (cause for cause, signs in _PASSING_CAUSES.items() if re.search(signs, str(error), re.I)), None
    )


@dataclass(frozen=True)
class Fault:
    model: str = ""
    #: Follows "The NPU", as in "failed its self-check". Empty if nothing has gone wrong.
    reason: str = ""
    #: Compiles that began and were never heard of again.
    unfinished: int = 0
    #: How many passing faults have come in a row. 0 if `reason` is a lasting one.
    passing: int = 0
    #: When the last of them came, in seconds since 1970.
    when: int = 0

    @property
    def lasts(self) -> bool:
        return bool(self.reason) and not self.passing

    @property
    def rests(self) -> bool:
        return self.passing >= _MOST_PASSING and 0 <= time.time() - self.when < _REST_SECONDS


class FaultRecord:
    """For one model on one device. A new driver, OpenVINO or graph code starts with a clean record."""

    def __init__(self, device: Device, model_name: str, fingerprint: str, *, beams: bool) -> None:
        self._model = f"{model_name} (accurate)" if beams else model_name
        self._path = folder() / f"{identity.prefix(device)}{identity.digest(fingerprint, beams)}.json"

    def recall(self) -> Fault:
        return read(self._path)

    def remember(self, reason: str, *, passing: bool = False) -> None:
        if not passing:
            self._write(Fault(reason=reason))
        elif not (before := self.recall()).lasts:
            self._write(Fault(reason=reason, passing=before.passing + 1, when=int(time.time())))

    def note_success(self) -> None:
        """Ends a row of passing faults."""
        if self.recall().passing:
            self.forget()

    def forget(self) -> None:
        self._write(Fault())

    def set_unfinished(self, count: int) -> None:
        self._write(replace(self.recall(), unfinished=count))

    def _write(self, fault: Fault) -> None:
        # A full disk must not turn a fallback into a failure.
        with suppress(OSError):
            if not fault.reason and not fault.unfinished:
                self._path.unlink()
                return
            content = {"version": _VERSION, **vars(replace(fault, model=self._model))}
            write_file(self._path, json.dumps(content).encode() + b"\n")


def folder() -> Path:
    return home() / "faults"


def read(path: Path) -> Fault:
    """A damaged record counts as none: the device is then checked again."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        match content := json.loads(file.read(_MOST_BYTES)):
            case {"version": int(version)} if version > _VERSION:
                return Fault("a model", "has a fault on record that only a newer Stillvoice can read")
            case {"model": str(model), "reason": str(reason), "unfinished": int(unfinished)}:
                match content:
                    case {"passing": int(passing), "when": int(when)} if 0 <= when < 2**53:
                        return Fault(model, reason, unfinished, passing, when)
                    case {"version": 1}:
                        # It took every fault for a lasting one.
                        passes = reason in _STARVED_IN_VERSION_1 or passing_cause(reason) is not None
                        return Fault(model, reason, unfinished, int(passes))
    return Fault()


def of(device: Device) -> list[Fault]:
    """The faults on record for the device as it is now."""
    records = map(read, sorted(folder().glob(f"{identity.prefix(device)}*.json")))
    return [fault for fault in records if fault.reason]


def forget_all() -> None:
    for path in list(folder().glob("*.json")):
        path.unlink(missing_ok=True)
