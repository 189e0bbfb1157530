"""Wording what went wrong with a model or the disk for the user."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stillvoice_models.base.errors import ModelError, NewerFormat, Unusable, describe_os_error
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.store.catalogue import SPEAKERS

_GET_ANOTHER = phrase("Get a fresh copy, or choose another model.")


@contextmanager
def explained(model: str, remedy: str = _GET_ANOTHER) -> Iterator[None]:
    try:
        yield
    except Unusable as error:
        refusal = phrase("Can't use the model {model}.", model=model)
        if model == SPEAKERS:
            refusal = phrase("Can't use the speaker models.")
        raise ModelError(
            sentences(refusal, str(error), "" if isinstance(error, NewerFormat) else remedy)
        ) from error
    except OSError as error:
        failure = phrase("Can't read or store the model {model}.", model=model)
        if error.filename:
            failure = phrase(
                "Can't read or store the model {model} at {path}.", model=model, path=error.filename
            )
        raise ModelError(describe_os_error(failure, error)) from error
    except MemoryError as error:
        raise ModelError(
            phrase("There is not enough memory for {model}; choose a smaller model.", model=model)
        ) from error


def require_space(folder: Path, size: int) -> None:
    """Fail now rather than after minutes of work."""
    free = shutil.disk_usage(folder).free
    if size > free:
        raise ModelError(
            phrase(
                "The disk is too full: the model needs {needed} MB on the drive of {folder}, "
                "which has {free} MB free. Free some space.",
                needed=round(size / 1e6),
                folder=folder,
                free=round(free / 1e6),
            )
        )
