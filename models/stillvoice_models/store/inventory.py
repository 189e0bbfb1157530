"""What the store and the catalogue hold."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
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
    entries = [
        *map(_catalogue_entry, catalogue.CATALOGUE.values()),
        *sorted(others, key=lambda entry: entry.name),
    ]
    if detectors(entries):
        return entries
    extra = next(entry.download_bytes for entry in entries if entry.name == catalogue.DETECTOR)
    return [
        replace(entry, download_bytes=entry.download_bytes + extra)
        if entry.abilities.needs_detector and not (entry.installed or entry.bundled)
        else entry
        for entry in entries
    ]


def detectors(entries: Iterable[ModelEntry]) -> list[str]:
    """The prepared models that can tell the language, the quickest first."""
    able = (one for one in entries if (one.installed or one.bundled) and one.abilities.detects_language)
    return [entry.name for entry in sorted(able, key=lambda entry: entry.abilities.rank)]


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
    return ModelEntry(
        listing.name,
        installed=manifest is not None,
        size_bytes=_size(folder) if manifest else 0,
        download_bytes=0 if on_hand else listing.download_bytes,
        abilities=listing.abilities,
        advice=listing.advice,
        measured=listing.measured,
        bundled=is_bundled,
    )


def _stored_entry(folder: Path) -> ModelEntry:
    manifest = _whole_manifest(folder)
    if manifest is None:
        advice = phrase("Damaged or from a newer Stillvoice; remove it, or update.")
        return ModelEntry(folder.name, True, _size(folder), 0, Abilities(), advice)
    if manifest.source_path:
        name, advice = manifest.source_path, phrase("A prepared copy, renewed when the original changes.")
    elif folder.name.startswith("hub--"):
        name, advice = manifest.name, phrase("From the Hugging Face hub.")
    else:
        # Translators: describes a model.
        name, advice = folder.name, phrase("Imported.")
    return ModelEntry(name, True, _size(folder), 0, manifest.abilities, advice)


def _size(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.iterdir())
    except OSError:  # Removed meanwhile.
        return 0
