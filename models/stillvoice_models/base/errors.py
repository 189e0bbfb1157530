"""Errors whose message is a sentence for the user, naming the cause and the remedy."""

import errno
from pathlib import Path
from typing import Self

_CHECK = "check the path, its permissions and its drive"
_FULL = "the disk is full; free some space"
_IN_THE_WAY = "a file stands where a folder should; move it, or choose a folder"
_CAUSES = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EEXIST: _IN_THE_WAY, errno.ENOTDIR: _IN_THE_WAY}


class StillvoiceError(Exception):
    """Base of every error that Stillvoice raises on purpose."""

    #: For an error made by `about`: the message for a place that already shows which file it is.
    brief: str | None = None

    @classmethod
    def about(cls, file: str | Path, sentence: str) -> Self:
        """An error in the file that is being read, which `sentence` calls $file."""
        error = cls(sentence.replace("$file", str(file), 1))
        error.brief = sentence.replace(
            "$file", "The file" if sentence.startswith("$file") else Path(file).name, 1
        )
        return error


class ModelError(StillvoiceError):
    """A model is unknown, missing, damaged or can't be downloaded."""


class Unusable(ValueError):
    """Why a model can't be read, as a clause. The store turns it into a sentence for the user."""


class NewerFormat(Unusable):
    """A later release stored it. That is not damage, so it must be left as it is."""


class DeviceError(StillvoiceError):
    """A device is missing or gave a wrong result."""


class Cancelled(StillvoiceError):
    """The caller cancelled the work."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)


def describe_os_error(attempt: str, error: OSError, remedy: str = "") -> str:
    """The sentence for an `attempt`, such as "read talk.srt", that the system refused."""
    if error.errno in _CAUSES:
        return f"Can't {attempt}: {_CAUSES[error.errno]}."
    return f"Can't {attempt} ({error.strerror or error}); {remedy or _CHECK}."


def refuse_newer_version(what: str, version: float, supported: int, error: type[Exception]) -> None:
    """For every stored format: what a later release wrote is not damage, and must be left as it is."""
    if version > supported:
        raise error(f"{what} was saved by a newer Stillvoice; update Stillvoice to open it.")
