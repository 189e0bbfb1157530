"""Wording what went wrong with a model or the disk for the user."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stillvoice_models.base.errors import ModelError, NewerFormat, Unusable, describe_os_error


@contextmanager
def explained(
    label: str | Path, remedy: str = "Get a fresh copy, or choose another model."
) -> Iterator[None]:
    try:
        yield
    except NewerFormat as error:
        raise ModelError(f"Can't use the model {label}: {error}") from error
    except Unusable as error:
        raise ModelError(f"Can't use the model {label}: {error}. {remedy}") from error
    except OSError as error:
        place = f" at {error.filename}" if error.filename else ""
        raise ModelError(describe_os_error(f"read or store the model {label}{place}", error)) from error
    except MemoryError as error:
        raise ModelError(f"There is not enough memory for {label}; choose a smaller model.") from error


def require_space(folder: Path, size: int) -> None:
    """Fail now rather than after minutes of work."""
    free = shutil.disk_usage(folder).free
    if size > free:
        raise ModelError(
            f"The disk is too full: the model needs {size / 1e6:,.0f} MB on the drive of {folder}, "
            f"which has {free / 1e6:,.0f} MB free. Free some space."
        )
