"""A small JSON file with a version, which is never destroyed for being damaged or too new."""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from stillvoice.errors import FileError, StillvoiceError
from stillvoice_models.base.storage import atomic_write

MAX_BYTES = 32 * 2**20

T = TypeVar("T")


class VersionedFile:
    def __init__(self, path: Path, what: str, version: int) -> None:
        self.path = path
        #: What went wrong in `read`, worded for the user.
        self.problem: str | None = None
        self._what = what
        self._version = version
        self._writable = True

    def read(self, parse: Callable[[dict[str, Any]], T]) -> T | None:
        """The parsed file; None if it is missing or unusable."""
        try:
            if self.path.stat().st_size > MAX_BYTES:
                raise ValueError("too large")
            data = json.loads(self.path.read_bytes())
            if expect(data["version"], int) <= self._version:
                return parse(data)
            self._leave_alone("was written by a newer Stillvoice; update the program to use it")
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._leave_alone(f"can't be read ({error.strerror}); check {self.path}")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StillvoiceError):
            self._set_aside()
        return None

    def write(self, data: dict[str, Any]) -> None:
        if not self._writable:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(self.path) as file:
                file.write(json.dumps({"version": self._version, **data}).encode())
        except OSError as error:
            raise FileError(
                f"The {self._what} can't be saved ({error.strerror}); "
                f"free some space or check the permissions of {self.path.parent}."
            ) from error

    def _leave_alone(self, reason: str) -> None:
        self._writable = False
        self.problem = f"The {self._what} file {reason}. Until then, changes to it are not saved."

    def _set_aside(self) -> None:
        names = (self.path.with_suffix(f".damaged-{n}.json") for n in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        try:
            self.path.rename(kept)
        except OSError:
            self._leave_alone(f"is damaged; remove {self.path}")
        else:
            self.problem = f"The {self._what} file was damaged and is kept as {kept}; a new one was started."


def expect(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value
