"""Errors whose message is a sentence for the user, naming the cause and the remedy."""

from stillvoice_models.base.errors import Cancelled, DeviceError, ModelError, StillvoiceError

__all__ = ["Cancelled", "DeviceError", "FileError", "ModelError", "OptionError", "StillvoiceError"]


class FileError(StillvoiceError):
    """A recording or text file can't be read, or a result can't be written."""


class OptionError(StillvoiceError, ValueError):
    """An option is invalid, or the model can't serve it."""
