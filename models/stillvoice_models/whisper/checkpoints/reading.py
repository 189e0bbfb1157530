"""Choosing the reader for a file or folder."""

from pathlib import Path

from stillvoice_models.base.errors import Unusable
from stillvoice_models.checkpoints import folders
from stillvoice_models.whisper.checkpoints import huggingface, openai
from stillvoice_models.whisper.checkpoints.checkpoint import WhisperCheckpoint


def read_checkpoint(path: Path) -> WhisperCheckpoint:
    """Read a folder's or a file's description. Raises `Unusable`, as may reading its tensors later."""
    if path.is_file():
        return openai.read_file(path)
    if not path.is_dir():
        raise Unusable("it is neither a file nor a folder")
    if folders.is_optimum_export(path):
        from stillvoice_models.whisper.checkpoints import optimum

        return optimum.read_folder(path)
    if not folders.has_weights(path):
        if (path / "adapter_config.json").is_file():
            raise Unusable("it is an adapter, which must first be merged into its base model")
        if len(lone := list(path.glob("*.pt"))) == 1 and lone[0].is_file():
            return openai.read_file(lone[0])
    return huggingface.read_folder(path)
