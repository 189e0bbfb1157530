"""A small JSON file in the data folder. It has a version, and is kept if it is damaged or too new."""

import itertools
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from stillvoice.errors import FileError, attempting
from stillvoice_app.base.typed_json import UNREADABLE, convert, encode
from stillvoice_models.base.errors import describe_os_error, refuse_newer_version, saved_by_newer
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.storage import home, replace_file, write_file

MAX_BYTES = 32 * 2**20

T = TypeVar("T")


class VersionedFile:
    def __init__(self, name: str, version: int, *, private: bool = False) -> None:
        self.path = home() / name
        #: What went wrong in `read`, worded for the user.
        self.problem: str | None = None
        self._version, self._private = version, private
        self._writable = True

    def read(self, parse: Callable[[dict[str, Any]], T]) -> T | None:
        """The parsed file; None if it is missing or unusable."""
        try:
            if self.path.stat().st_size > MAX_BYTES:
                raise ValueError("too large")
            data = json.loads(self.path.read_bytes())
            version = convert(data["version"], int)
            refuse_newer_version(saved_by_newer(self.path.name), version, self._version, FileError)
            return parse(data)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except FileError as error:
            self._leave_alone(str(error))
        except OSError as error:
            self._leave_alone(describe_os_error(phrase("Can't read {file}.", file=self.path), error))
        except UNREADABLE:
            self._set_aside()
        return None

    def write(self, data: dict[str, Any]) -> None:
        """`data` must hold no phrase, which would be written as an object."""
        if not self._writable:
            return
        with attempting(phrase("Can't save {file}.", file=self.path)):
            write_file(self.path, encode({"version": self._version, **data}), private=self._private)

    def note_partly_read(self, loss: str) -> None:
        """For `parse`, when it leaves something out. `loss` is a sentence. A copy of the file is kept."""
        self.problem = loss
        with suppress(OSError):
            write_file(kept := self._free_name(), self.path.read_bytes())
            self.problem = sentences(loss, phrase("The file as it was is kept as {copy}.", copy=kept))

    def _leave_alone(self, reason: str) -> None:
        self._writable = False
        self.problem = sentences(reason, phrase("Until then, changes to it are not saved."))

    def _free_name(self) -> Path:
        names = (self.path.with_suffix(f".damaged-{n}.json") for n in itertools.count(1))
        return next(name for name in names if not name.exists())

    def _set_aside(self) -> None:
        kept = self._free_name()
        try:
            replace_file(self.path, kept)
        except OSError:
            self._leave_alone(phrase("{file} is damaged; remove it.", file=self.path))
        else:
            self.problem = phrase(
                "{file} was damaged and is kept as {copy}; a new one was started.",
                file=self.path.name,
                copy=kept,
            )
