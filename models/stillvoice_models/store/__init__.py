"""The model store: every model is prepared once, then mapped from disk."""

import hashlib
import os
import shutil
from pathlib import Path

from stillvoice_models.base.errors import ModelError
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.storage import atomic_write
from stillvoice_models.store import bundled, hub_cache, inventory, names, prepared, weights
from stillvoice_models.store.failures import explained
from stillvoice_models.store.inventory import ModelEntry, list_models
from stillvoice_models.store.tokenizer_search import tokenizer_for
from stillvoice_models.whisper import checkpoints as sources
from stillvoice_models.whisper.checkpoints.architecture import Unusable
from stillvoice_models.whisper.model import Model

__all__ = [
    "ModelEntry",
    "download",
    "import_model",
    "is_available",
    "list_models",
    "open_exact",
    "open_model",
    "pack",
    "remove",
]

_UNWATCHED = Monitor()

# The modules that change the store are imported on use: opening a prepared model needs none of them.


def open_model(name_or_path: str | Path, *, download: bool = True, monitor: Monitor = _UNWATCHED) -> Model:
    """Map a model, first preparing it if need be. Only a model that is not on this computer is downloaded."""
    reference = names.resolve(name_or_path)
    with explained(reference.label):
        if model := _open_current(reference):
            return model
        from stillvoice_models.store import preparing, workspace

        with workspace.locked(reference, monitor):
            # Another process may have prepared it while we waited.
            if model := _open_current(reference):
                return model
            preparing.prepare(reference, download=download, monitor=monitor)
            return prepared.load(reference.folder)


def _open_current(reference: names.Reference) -> Model | None:
    """The prepared model, or None if it is missing, stale or damaged and so should be prepared."""
    # A prepared copy stays usable when its source, say on a USB stick, is gone.
    source = reference.path if reference.path and reference.path.exists() else None
    try:
        if source and prepared.read_manifest(reference.folder).source_stamp != prepared.stamp(source):
            return None
        included = None if reference.folder.exists() else bundled.find(reference.catalogue_name)
        return prepared.load(included or reference.folder)
    except prepared.NewerFormat:
        raise
    except (Unusable, FileNotFoundError):
        if source or reference.repository:
            return None
        raise


def open_exact(name_or_path: str | Path) -> Model:
    """Float32 weights straight from the source checkpoint, for comparing with other implementations."""
    reference = names.resolve(name_or_path)
    path = hub_cache.find_model(reference.repository) if reference.repository else reference.path
    if path is None:
        raise ModelError(
            f"The checkpoint of {reference.name} is not in the Hugging Face cache; give its path."
        )
    with explained(reference.label):
        checkpoint = sources.read_checkpoint(path)
        tokenizer_file = path / prepared.TOKENIZER
        tokenizer = tokenizer_for(checkpoint, path)
        if not tokenizer_file.is_file() or tokenizer_file.read_bytes() != tokenizer:
            tokenizer_file = names.store_folder() / f".tokenizer-{hashlib.sha256(tokenizer).hexdigest()[:12]}"
            tokenizer_file.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(tokenizer_file) as file:
                file.write(tokenizer)
        identity = {str(path): prepared.stamp(path)}
        manifest = prepared.describe(checkpoint, reference.name, reference.catalogue_name, identity)
        return manifest.model(weights.ExactWeights(checkpoint), tokenizer_file)


def is_available(name: str | Path) -> bool:
    """Whether the model is on this computer, prepared or not."""
    try:
        reference = names.resolve(name)
    except ModelError:
        return False
    cached = reference.repository and hub_cache.find_model(reference.repository)
    included = bundled.find(reference.catalogue_name)
    return bool(reference.path or inventory.whole_manifest(reference.folder) or cached or included)


def download(name: str, monitor: Monitor = _UNWATCHED) -> str:
    """Make a model ready for use without a network, and return the name it is listed under."""
    open_model(name, monitor=monitor)
    return names.resolve(name).label


def import_model(path: str | Path, name: str | None = None, monitor: Monitor = _UNWATCHED) -> str:
    """Copy a pack, a model folder or a .pt file into the store, and return its name there."""
    from stillvoice_models.store import preparing

    source = names.of_path(path)
    if source.path is None or not os.path.exists(source.path):  # noqa: PTH110 (never raises)
        raise ModelError(f"There is no model file or folder {path}; check the path.")
    with explained(source.label):
        return preparing.import_source(source, source.path, name, monitor)


def pack(name: str | Path, target: str | Path, monitor: Monitor = _UNWATCHED) -> None:
    """Write a model to one file that `import_model` reads, replacing any file of that name."""
    from stillvoice_models.store import packs, workspace

    reference, target = names.resolve(name), Path(target)
    with explained(reference.label, "Remove it and install it again."):
        if target.is_dir() or not target.parent.is_dir():
            raise ModelError(f"Can't write a pack to {target}; name a file in a folder that exists.")
        folder = open_model(name, monitor=monitor).tokenizer_file.parent
        with workspace.locked(reference, monitor):
            packs.write(folder, target, monitor)


def remove(name: str | Path) -> None:
    """Delete a model's prepared copy and any unfinished download. Its source is left alone."""
    from stillvoice_models.store import workspace

    # A damaged model is listed under its folder's name, which no other spelling leads to.
    listed = any(entry.name == name for entry in list_models()) and str(name).startswith(("hub--", "path--"))
    reference = (
        names.Reference(str(name), str(name)) if listed and "/" not in str(name) else names.resolve(name)
    )

    def refuse_to_wait(_: object) -> None:
        raise ModelError(f"The model {reference.label} is being downloaded or prepared; cancel that first.")

    downloads = workspace.download_folder(reference)
    with explained(reference.label), workspace.locked(reference, Monitor(refuse_to_wait)):
        if not reference.folder.exists() and not downloads.exists():
            if bundled.find(reference.catalogue_name):
                raise ModelError(f"The model {reference.label} came with the program, and goes only with it.")
            raise ModelError(f"The model {reference.label} is not installed; see `stillvoice models list`.")
        if reference.folder.exists():
            workspace.uninstall(reference)
        shutil.rmtree(downloads, ignore_errors=True)
