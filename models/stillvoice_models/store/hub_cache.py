"""Finds models in the Hugging Face cache, which is only ever read."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.checkpoints import files, folders
from stillvoice_models.family.listing import PinnedFile


def _setting(*names: str) -> Path | None:
    chosen = next(filter(None, map(os.environ.get, names)), None)
    return Path(os.path.expandvars(chosen)).expanduser() if chosen else None


def hub_home() -> Path:
    return (
        _setting("HF_HOME") or (_setting("XDG_CACHE_HOME") or Path("~/.cache").expanduser()) / "huggingface"
    )


def token_file() -> Path:
    return _setting("HF_TOKEN_PATH") or hub_home() / "token"


def repository_folder(repository: str) -> Path:
    cache = _setting("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE") or hub_home() / "hub"
    return cache / f"models--{repository.replace('/', '--')}"


def snapshots(repository: str) -> list[Path]:
    """The cached revisions of a repository: its main branch first, then the newest."""
    folder = repository_folder(repository)
    try:
        main = folder / "refs" / "main"
        revision = main.read_text("ascii", "replace").strip() if main.is_file() else None
        found = (folder / "snapshots").iterdir()
        return sorted(found, key=lambda path: (path.name != revision, -path.stat().st_mtime))
    except OSError:
        return []


def find_model(repository: str) -> Path | None:
    """A cached revision that holds everything needed to prepare the model."""
    return next(filter(_is_complete, snapshots(repository)), None)


def _is_complete(snapshot: Path) -> bool:
    def has(*names: str) -> bool:
        return all((snapshot / name).is_file() for name in names)

    try:
        if not has("config.json") or not folders.has_tokenizer(snapshot):
            return False
        if folders.is_optimum_export(snapshot):
            return has(*folders.OPTIMUM_FILES)
        return bool(folders.weight_files(snapshot))
    except (Unusable, OSError):
        return False


def verify(snapshot: Path, pinned: Sequence[PinnedFile], monitor: Monitor) -> None:
    """Without `pinned`: where the cache links to its blobs, a large file's name is its SHA-256."""
    for file in pinned:
        if not (path := snapshot / file.path).is_file() or files.checksum(path, monitor) != file.sha256:
            raise _mismatched(file.name)
    if not pinned and not folders.is_optimum_export(snapshot):
        for path in folders.weight_files(snapshot):
            # Only the first link: the blob may link on to a shared file, which is named by another hash.
            stated = path.readlink().name if path.is_symlink() else ""
            if re.fullmatch("[0-9a-f]{64}", stated) and files.checksum(path, monitor) != stated:
                raise _mismatched(path.name)


def _mismatched(name: str) -> Unusable:
    return Unusable(phrase("{file} in the Hugging Face cache doesn't match its checksum.", file=name))
