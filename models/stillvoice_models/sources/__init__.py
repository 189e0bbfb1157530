"""Readers for the forms in which Whisper models are published."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stillvoice_models.errors import ModelError
from stillvoice_models.sources import huggingface
from stillvoice_models.sources.architecture import Unusable
from stillvoice_models.sources.checkpoint import Checkpoint

__all__ = ["is_optimum_export", "read_checkpoint", "reading"]


def is_optimum_export(path: str | Path) -> bool:
    """Whether `path` is a folder written by `optimum-cli export openvino` for a speech model."""
    return all(Path(path, f"openvino_{part}_model.xml").is_file() for part in ("encoder", "decoder"))


def read_checkpoint(path: Path) -> Checkpoint:
    return huggingface.read_folder(path)


@contextmanager
def reading(label: str | Path, remedy: str = "Get a fresh copy, or choose another model.") -> Iterator[None]:
    """Word a reader's complaint for the user."""
    try:
        yield
    except Unusable as error:
        raise ModelError(f"Can't use the model {label}: {error}. {remedy}") from error
