"""Errors whose message is a sentence for the user, naming the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager

from stillvoice_models.base.errors import (
    Cancelled,
    DeviceError,
    ModelError,
    StillvoiceError,
    describe_os_error,
)

__all__ = ["Cancelled", "DeviceError", "FileError", "ModelError", "OptionError", "StillvoiceError"]


class FileError(StillvoiceError):
    """A recording or text file can't be read, or a result can't be written."""


class OptionError(StillvoiceError, ValueError):
    """An option is invalid, or the model can't serve it."""


@contextmanager
def attempting(failure: str, remedy: str = "") -> Iterator[None]:
    """Raise whatever the system refuses as a FileError. Both arguments are sentences."""
    try:
        yield
    except OSError as error:
        raise FileError(describe_os_error(failure, error, remedy)) from error
