"""What the store and the catalogue hold."""

from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.errors import Unusable
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.listing import Listing
from stillvoice_models.store import bundled, catalogue, hub_cache, prepared
from stillvoice_models.store.catalogue import ModelEntry
from stillvoice_models.store.names import store_folder


def list_models() -> list[ModelEntry]:
    """The catalogue in its own order, then the user's other models."""
    others = []
    with suppress(OSError):
        for folder in store_folder().iterdir():
            if folder.is_dir() and not folder.name.startswith(".") and folder.name not in catalogue.CATALOGUE:
                others.append(_stored_entry(folder))
    return [
        *map(_catalogue_entry, catalogue.CATALOGUE.values()),
        *sorted(others, key=lambda entry: entry.name),
    ]


def _whole_manifest(folder: Path) -> prepared.Manifest | None:
    """The manifest, if the folder holds a model whose files are all there."""
    with suppress(Unusable, OSError):
        manifest = prepared.read_manifest(folder)
        if manifest.contents.are_in(folder):
            return manifest
    return None


def _catalogue_entry(listing: Listing) -> ModelEntry:
    folder = store_folder() / listing.name
    manifest = _whole_manifest(folder)
    if manifest and manifest.catalogue_name != listing.name:
        return _stored_entry(folder)
    is_bundled = bundled.find(listing.name) is not None
    on_hand = manifest or is_bundled or hub_cache.find_model(listing.repository)
    download_bytes = 0 if on_hand else listing.download_bytes
    if download_bytes and listing.abilities.needs_detector:
        download_bytes += _catalogue_entry(catalogue.CATALOGUE[catalogue.DETECTOR]).download_bytes
    return ModelEntry(
        listing.name,
        installed=manifest is not None,
        size_bytes=_size(folder) if manifest else 0,
        download_bytes=download_bytes,
        abilities=listing.abilities,
        advice=listing.advice,
        measured=listing.measured,
        bundled=is_bundled,
    )


def _stored_entry(folder: Path) -> ModelEntry:
    manifest = _whole_manifest(folder)
    if manifest is None:
        advice = "Damaged or from a newer Stillvoice; remove it, or update."
        return ModelEntry(folder.name, True, _size(folder), 0, Abilities(), advice)
    if manifest.source_path:
        name, advice = manifest.source_path, "A prepared copy, renewed when the original changes."
    elif folder.name.startswith("hub--"):
        name, advice = manifest.name, "From the Hugging Face hub."
    else:
        name, advice = folder.name, "Imported."
    return ModelEntry(name, True, _size(folder), 0, manifest.abilities, advice)


def _size(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.iterdir())
    except OSError:  # Removed meanwhile.
        return 0
