"""What went wrong on a device, kept so that `auto` doesn't walk into it again.

A *lasting* fault lies in the driver or the graphs, and would come back. A *passing* one lies in the moment:
memory was short, or the driver was reset.
"""

import re
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec

from stillvoice_models.base.phrases import phrase, phrase_from_dict, phrase_to_dict
from stillvoice_models.base.storage import home
from stillvoice_models.devices import identity, records
from stillvoice_models.devices.discovery import Device

_VERSION = 2
#: After this many passing faults in a row the device is left unused for a while, so jobs don't wait for it.
_MOST_PASSING = 3
_REST_SECONDS = 24 * 3600

OUT_OF_MEMORY, LOST = "memory", "lost"
#: OpenVINO raises RuntimeError for everything, so only the words of C++, Level Zero and OpenCL tell.
_PASSING_CAUSES = {
    OUT_OF_MEMORY: (
        r"bad.alloc|out.of.(host.|device.)?memory|not enough memory|(failed to|can ?not|can't) allocate"
        r"|CL_MEM_OBJECT_ALLOCATION_FAILURE|CL_OUT_OF_RESOURCES"
    ),
    LOST: r"DEVICE_(LOST|REMOVED|REQUIRES_RESET|IN_LOW_POWER_STATE|NOT_AVAILABLE)",
}


def passing_cause(error: Exception | str) -> str | None:
    """OUT_OF_MEMORY or LOST, or None if the error would come back."""
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    return next(
        (cause for cause, signs in _PASSING_CAUSES.items() if re.search(signs, str(error), re.I)), None
    )


@dataclass(frozen=True)
class Fault:
    model: str = ""
    #: Such as "The NPU stopped answering.", or in older records just "stopped answering".
    #: Empty if nothing has gone wrong.
    reason: str = ""
    #: Compiles that began and never reported an end.
    unfinished: int = 0
    #: How many passing faults have come in a row. 0 if `reason` is a lasting one.
    passing: int = 0
    #: When the last of them came, in seconds since 1970.
    when: Annotated[int, msgspec.Meta(ge=0, lt=2**53)] = 0
    #: Stored beside `reason`, so that it can be shown in another language.
    phrase: Any = field(default=None, compare=False)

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
        if fault.reason or fault.unfinished:
            stored = replace(fault, model=self._model, phrase=phrase_to_dict(fault.reason))
            records.write(self._path, stored, _VERSION)
        else:
            with suppress(OSError):
                self._path.unlink()


def folder() -> Path:
    return home() / "faults"


def read(path: Path) -> Fault:
    """A damaged record counts as none: the device is then checked again."""
    newer = Fault("a model", phrase("Only a newer Stillvoice can read the record of this fault."))
    fault = records.read(path, Fault, _VERSION, newer) or Fault()
    return replace(fault, reason=phrase_from_dict(fault.reason, fault.phrase))


def of(device: Device) -> list[Fault]:
    """The faults on record for the device as it is now."""
    found = map(read, sorted(folder().glob(f"{identity.prefix(device)}*.json")))
    return [fault for fault in found if fault.reason]
