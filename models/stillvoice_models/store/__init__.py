"""The model store: every model is prepared once, then mapped from disk."""

import os
import tempfile
from pathlib import Path

from stillvoice_models import catalogue, sources
from stillvoice_models.errors import ModelError
from stillvoice_models.model import Model
from stillvoice_models.progress import Monitor
from stillvoice_models.storage import home
from stillvoice_models.store import hub_cache, prepared, weights


def _source(name: str | Path) -> tuple[Path, str | None]:
    listing = catalogue.find(str(name))
    path = hub_cache.find_model(listing.repository) if listing else Path(name)
    if path is None or not path.exists():
        raise ModelError(f"The model {name} is not on this computer.")
    return path, listing.name if listing else None


def is_available(name: str | Path) -> bool:
    try:
        _source(name)
    except ModelError:
        return False
    return True


def open_model(name: str | Path, *, download: bool = True, monitor: Monitor = Monitor()) -> Model:
    folder = home() / "models" / Path(name).name
    with sources.reading(name):
        if not folder.exists():
            path, known = _source(name)
            checkpoint = sources.read_checkpoint(path)
            folder.parent.mkdir(parents=True, exist_ok=True)
            staging = Path(tempfile.mkdtemp(dir=folder.parent, prefix="."))
            prepared.write(staging, checkpoint, checkpoint.tokenizer or b"", folder.name, known, monitor)
            os.rename(staging, folder)
        return prepared.load(folder)


def open_exact(name: str | Path) -> Model:
    path, known = _source(name)
    with sources.reading(name):
        checkpoint = sources.read_checkpoint(path)
        manifest = prepared.describe(checkpoint, Path(name).name, known, {"exact": str(path)})
        return manifest.model(weights.ExactWeights(checkpoint), path / "tokenizer.json")
