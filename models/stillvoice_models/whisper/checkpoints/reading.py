"""Choosing the reader for a file or folder."""

from pathlib import Path

from stillvoice_models.base.errors import Unusable
from stillvoice_models.whisper.checkpoints import huggingface, openai
from stillvoice_models.whisper.checkpoints.checkpoint import Checkpoint


def is_optimum_export(path: str | Path) -> bool:
    """Whether `path` is a folder written by `optimum-cli export openvino` for a speech model."""
    try:
        return all(Path(path, f"openvino_{part}_model.xml").is_file() for part in ("encoder", "decoder"))
    except OSError:
        return False


def read_checkpoint(path: Path) -> Checkpoint:
    """Read a folder's or a file's description. Raises `Unusable`, as may reading its tensors later."""
    if path.is_file():
        return openai.read_file(path)
    if not path.is_dir():
        raise Unusable("it is neither a file nor a folder")
    if is_optimum_export(path):
        from stillvoice_models.whisper.checkpoints import optimum

        return optimum.read_folder(path)
    if not any((path / name).is_file() for name in huggingface.WEIGHT_FILES):
        if (path / "adapter_config.json").is_file():
            raise Unusable("it is an adapter, which must first be merged into its base model")
        if len(lone := list(path.glob("*.pt"))) == 1 and lone[0].is_file():
            return openai.read_file(lone[0])
    return huggingface.read_folder(path)
