"""Getting a model from wherever it is into the store."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stillvoice_models import registry
from stillvoice_models.base.errors import ModelError, NewerFormat, Unusable
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.base.storage import atomic_write, write_file
from stillvoice_models.checkpoints import files, folders
from stillvoice_models.family.listing import Listing
from stillvoice_models.store import (
    catalogue,
    hub_cache,
    inventory,
    names,
    packs,
    prepared,
    weights,
    workspace,
)
from stillvoice_models.store.failures import require_space
from stillvoice_models.store.names import Reference
from stillvoice_models.store.prepared import MANIFEST, TOKENIZER, WEIGHTS


def prepare(reference: Reference, *, download: bool, monitor: Monitor) -> None:
    """Install or replace the reference's model. The caller holds its lock."""
    if reference.path:
        _install(reference, reference.path, monitor)
        return
    if not reference.repository:
        raise names.unknown(reference.name)
    downloads = reference.download_folder
    if not _install_from_cache(reference, reference.repository, download, monitor):
        if not download:
            state = phrase("The model {model} is not on this computer.", model=reference.name)
            if reference.folder.exists():
                state = phrase("The model {model} is damaged.", model=reference.name)
            remedy = phrase(
                "Run `stillvoice models download {model}`, or import a pack of it.", model=reference.name
            )
            raise ModelError(sentences(state, remedy))
        from stillvoice_models.store import hub

        try:
            hub.fetch(reference.repository, downloads, monitor)
            _install(reference, downloads, monitor)
        except Unusable:
            shutil.rmtree(downloads, ignore_errors=True)
            raise
    shutil.rmtree(downloads, ignore_errors=True)


def import_source(source: Reference, path: Path, name: str | None, monitor: Monitor, within: str = "") -> str:
    """`within` is a folder of a pack."""
    chosen = None if name is None else names.for_import(name)
    with workspace.locked(source, monitor), workspace.staging(source) as staged:
        manifest = _unpack(path, staged, monitor, within) if within else _stage(path, staged, None, monitor)
        target = chosen or names.for_import(
            names.suggest(manifest.name or source.name, manifest.catalogue_name)
        )
        with workspace.locked(target, monitor):
            if not _is_installed(manifest, target, monitor):
                named = replace(manifest, name=target.name, source_path=None, source_stamp=None)
                workspace.install(staged, named.contents, target)
    return target.name


def import_detector(source: Reference, path: Path, monitor: Monitor) -> None:
    """The one that a pack carries, if it does and none is installed."""
    manifest = packs.DETECTOR_FOLDER + MANIFEST
    is_carried = packs.holds(path, manifest) or (path / manifest).is_file()
    if is_carried and not inventory.detectors(inventory.list_models()):
        import_source(source, path, None, monitor, packs.DETECTOR_FOLDER)


def _is_installed(manifest: prepared.Manifest, target: Reference, monitor: Monitor) -> bool:
    """False when the name is free or its model is damaged. Another model of that name is never replaced."""
    try:
        present = prepared.read_manifest(target.folder)
    except NewerFormat:
        raise
    except Unusable:
        return False
    same_listing = present.catalogue_name and present.catalogue_name == manifest.catalogue_name
    if not same_listing and (present.checksums, present.architecture) != (
        manifest.checksums,
        manifest.architecture,
    ):
        raise ModelError(
            phrase(
                "Another model is already called {name}; remove it first, or import under another name.",
                name=target.name,
            )
        )
    with suppress(OSError):
        return present.contents.are_intact(target.folder, monitor)
    return False


def _install_from_cache(reference: Reference, repository: str, can_download: bool, monitor: Monitor) -> bool:
    snapshot = hub_cache.find_model(repository)
    if snapshot is None:
        return False
    try:
        monitor.report(Progress("preparing"))
        listing = catalogue.find(repository)
        hub_cache.verify(snapshot, listing.pinned if listing else (), monitor)
        _install(reference, snapshot, monitor)
    except Unusable:
        if can_download:
            return False
        raise
    return True


def _install(reference: Reference, path: Path, monitor: Monitor) -> None:
    # Stamped before reading, so that a change made meanwhile is noticed next time.
    source_path, stamp = (str(path), prepared.stamp(path)) if reference.path else (None, None)
    with workspace.staging(reference) as staged:
        manifest = _stage(path, staged, reference.catalogue_name, monitor)
        manifest = replace(manifest, name=reference.name, source_path=source_path, source_stamp=stamp)
        workspace.install(staged, manifest.contents, reference)


def _stage(path: Path, staged: Path, catalogue_name: str | None, monitor: Monitor) -> prepared.Manifest:
    """Write the weights and the tokenizer. The caller names the model and writes its manifest."""
    monitor.report(Progress("preparing"))
    if packs.holds(path, MANIFEST) or ((path / MANIFEST).is_file() and (path / WEIGHTS).is_file()):
        return _unpack(path, staged, monitor)
    family = registry.family_of(files.read_object(path / "config.json") if folders.has_weights(path) else {})
    checkpoint = family.read_checkpoint(path)
    tokenizer = family.find_tokenizer(checkpoint, path, _folders_of)
    family.check_tokenizer(tokenizer, checkpoint.architecture)
    require_space(staged, weights.file_size(checkpoint.architecture) + len(tokenizer))
    listings = family.listings.values()
    if path.is_file():
        digest = files.checksum(path, monitor)[:32]
        catalogue_name = next((one.name for one in listings if one.file_digest == digest), None)
    with atomic_write(staged / WEIGHTS) as file:
        checksum, signature = weights.write(checkpoint, file, monitor)
    write_file(staged / TOKENIZER, tokenizer)
    if catalogue_name not in family.listings:
        catalogue_name = next((one.name for one in listings if one.signature == signature), None)
    checksums = {TOKENIZER: hashlib.sha256(tokenizer).hexdigest(), WEIGHTS: checksum}
    details = family.details(checkpoint, catalogue_name)
    return prepared.Manifest("", family, checkpoint.architecture, details, catalogue_name, checksums)


def _unpack(path: Path, staged: Path, monitor: Monitor, within: str = "") -> prepared.Manifest:
    with packs.opened(path, MANIFEST, within) as (description, open_file):
        manifest = prepared.parse_manifest(description)
        packs.require_within_limit(weights.file_size(manifest.architecture))
        manifest.contents.copy_to(staged, open_file, monitor)
    manifest.family.check_tokenizer((staged / TOKENIZER).read_bytes(), manifest.architecture)
    return manifest


def _folders_of(listing: Listing) -> list[Path]:
    return [names.store_folder() / listing.name, *hub_cache.snapshots(listing.repository)]
