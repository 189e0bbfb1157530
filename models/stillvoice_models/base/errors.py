"""Errors whose message is a sentence for the user, naming the cause and the remedy."""

import errno
from pathlib import Path
from typing import Self

from stillvoice_models.base.phrases import Phrase, phrase, sentences

_CHECK = phrase("Check the path, its permissions and its drive.")
_FULL = phrase("The disk is full; free some space.")
_IN_THE_WAY = phrase("A file stands where a folder should; move it, or choose a folder.")
_CAUSES = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EEXIST: _IN_THE_WAY, errno.ENOTDIR: _IN_THE_WAY}


class StillvoiceError(Exception):
    """Base of every error that Stillvoice raises on purpose."""

    #: For an error made by `about`: the message for a place that already shows which file it is.
    brief: str | None = None

    @classmethod
    def about(cls, sentence: Phrase, *more: str) -> Self:
        """An error in the file that is being read, which is the sentence's `{file}`."""
        path = str(sentence.values["file"])
        name = Path(path).name
        # Other languages get the name, which fits any place in a sentence.
        english = sentence.replace(path, "The file" if sentence.template.startswith("{file}") else name, 1)
        error = cls(sentences(sentence, *more))
        error.brief = sentences(Phrase(english, sentence.template, {**sentence.values, "file": name}), *more)
        return error


class ModelError(StillvoiceError):
    """A model is unknown, missing, damaged or can't be downloaded."""


class Unusable(ValueError):
    """Why a model can't be read, as a sentence. The store adds which model it is, and the remedy."""


class NewerFormat(Unusable):
    """A later release stored it. That is not damage, so it must be left as it is."""


class DeviceError(StillvoiceError):
    """A device is missing or gave a wrong result."""


class Cancelled(StillvoiceError):
    """The caller cancelled the work."""

    def __init__(self, message: str = phrase("Cancelled.")) -> None:
        super().__init__(message)


def describe_os_error(failure: str, error: OSError, remedy: str = "") -> str:
    """What failed, why and what to do. `failure` and `remedy` are whole sentences."""
    if error.errno in _CAUSES:
        return sentences(failure, _CAUSES[error.errno])
    cause = phrase("The system says “{reason}”.", reason=str(error.strerror or error).rstrip("."))
    return sentences(failure, cause, remedy or _CHECK)


def saved_by_newer(file: str | Path) -> Phrase:
    return phrase("{file} was saved by a newer Stillvoice; update Stillvoice to open it.", file=file)


def refuse_newer_version(refusal: str, version: float, supported: int, error: type[Exception]) -> None:
    """For every stored format: what a later release wrote is not damage, and must be left as it is."""
    if version > supported:
        raise error(refusal)
