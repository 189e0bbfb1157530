"""Errors whose message is a sentence for the user, naming the cause and the remedy."""


class StillvoiceError(Exception):
    """Base of every error that Stillvoice raises on purpose."""


class ModelError(StillvoiceError):
    """A model is unknown, missing, damaged or can't be downloaded."""


class DeviceError(StillvoiceError):
    """A device is missing or gave a wrong result."""


class Cancelled(StillvoiceError):
    """The caller cancelled the work."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)
