"""Where the two speaker models come from. The store keeps them together, as their makers published them."""

import json
import shutil
from contextlib import suppress
from importlib import resources
from pathlib import Path

from stillvoice_models.base.errors import (
    ModelError,
    NewerFormat,
    Unusable,
    refuse_newer_version,
    saved_by_newer,
)
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.checkpoints import files
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.listing import PinnedFile
from stillvoice_models.speakers.model import SpeakerModels
from stillvoice_models.store import catalogue, hub_cache, packs, workspace
from stillvoice_models.store.catalogue import SPEAKERS, ModelEntry
from stillvoice_models.store.contents import Contents, Opener
from stillvoice_models.store.failures import explained
from stillvoice_models.store.names import Reference, store_folder

FORMAT = "stillvoice-speakers"
VERSION = 1
MANIFEST = "speakers.json"
LICENCES = "LICENCES.txt"
#: The dot keeps its folder apart from every speech model's.
REFERENCE = Reference(SPEAKERS, f".{SPEAKERS}")


def is_meant(name: str | Path) -> bool:
    """A speech model that the user imported under this name keeps it."""
    return isinstance(name, str) and name.lower() == SPEAKERS and not (store_folder() / SPEAKERS).exists()


def contents() -> Contents:
    checksums = {file.name: file.sha256 for file in catalogue.SPEAKER_FILES}
    manifest = json.dumps({"format": FORMAT, "version": VERSION, "sha256": checksums}).encode() + b"\n"
    licences = (resources.files("stillvoice_models.speakers") / LICENCES).read_bytes()
    sizes = {file.name: file.size for file in catalogue.SPEAKER_FILES}
    return Contents({MANIFEST: manifest, LICENCES: licences}, checksums, sizes)


def entry() -> ModelEntry:
    pinned, installed = catalogue.SPEAKER_FILES, contents().are_in(REFERENCE.folder)
    return ModelEntry(
        SPEAKERS,
        installed=installed,
        size_bytes=sum(file.size for file in pinned) if installed else 0,
        download_bytes=0 if installed else sum(file.size for file in pinned if not _copies(file)),
        abilities=Abilities(),
        advice=phrase("Two small models that tell who said what. They do not transcribe."),
    )


def open_speaker_models(*, download: bool, monitor: Monitor) -> SpeakerModels:
    """Missing or damaged ones are taken from the Hugging Face cache, or else downloaded."""
    with explained(SPEAKERS):
        _refuse_newer_store()
        if not contents().are_intact(REFERENCE.folder, monitor):
            with workspace.locked(REFERENCE, monitor):
                # Another process may have installed them while we waited.
                if not contents().are_intact(REFERENCE.folder, monitor):
                    _fetch(download, monitor)
    segmentation, embedding = catalogue.SPEAKER_FILES
    fingerprint = segmentation.sha256[:12] + embedding.sha256[:12]
    return SpeakerModels(REFERENCE.folder / segmentation.name, REFERENCE.folder / embedding.name, fingerprint)


def are_in(path: Path) -> bool:
    """Whether this is a pack of the speaker models, one of them, or a folder that holds one."""
    found, pinned = _onnx_files(path) if path.is_dir() else [path], catalogue.SPEAKER_FILES
    return packs.holds(path, MANIFEST) or any(
        one.name == pinned[1].name or any(_has_size(one, file) for file in pinned) for one in found
    )


def import_from(path: Path, monitor: Monitor) -> None:
    with explained(SPEAKERS, _by_hand()), workspace.locked(REFERENCE, monitor):
        _refuse_newer_store()
        if packs.holds(path, MANIFEST):
            with packs.opened(path, MANIFEST) as (manifest, open_file):
                _refuse_newer(manifest)
                _install(open_file, monitor)
        else:
            folder = path if path.is_dir() else path.parent
            found = {file.name: _find(file, folder) for file in catalogue.SPEAKER_FILES}
            _install(lambda name: found[name].open("rb"), monitor)


def _by_hand() -> str:
    first, second = catalogue.SPEAKER_FILES
    return phrase(
        "On a computer that is online, run `stillvoice models pack speakers -o speakers.zip`, or save "
        "{first_file} of {first_model} and {second_file} of {second_model} from Hugging Face in one folder. "
        "Then `stillvoice models import` that pack or folder here.",
        first_file=first.path,
        first_model=first.repository,
        second_file=second.path,
        second_model=second.repository,
    )


def _refuse_newer(manifest: bytes) -> None:
    """A damaged manifest does no harm: the files are checked against this release's own checksums."""
    version = VERSION
    with suppress(Unusable):
        version = files.checked(files.parse_object(manifest, MANIFEST).get("version"), int, MANIFEST)
    refuse_newer_version(saved_by_newer(MANIFEST), version, VERSION, NewerFormat)


def _refuse_newer_store() -> None:
    with suppress(FileNotFoundError):
        _refuse_newer((REFERENCE.folder / MANIFEST).read_bytes())


def _has_size(path: Path, file: PinnedFile) -> bool:
    return path.is_file() and path.stat().st_size == file.size


def _copies(file: PinnedFile) -> list[Path]:
    """Those of the right size, in the store and in the Hugging Face cache."""
    cached = (snapshot / file.path for snapshot in hub_cache.snapshots(file.repository))
    return [path for path in (REFERENCE.folder / file.name, *cached) if _has_size(path, file)]


def _onnx_files(folder: Path) -> list[Path]:
    return [*folder.glob("*.[oO][nN][nN][xX]"), *folder.glob("onnx/*.onnx")]


def _find(file: PinnedFile, folder: Path) -> Path:
    """By its size, since a browser may have renamed it."""
    for path in (*_onnx_files(folder), folder / file.name):
        if _has_size(path, file):
            return path
    if path.exists():
        raise Unusable(
            phrase("{file} in {folder} is cut short, or is another file.", file=file.name, folder=folder)
        )
    raise Unusable(phrase("{file} is missing in {folder}.", file=file.name, folder=folder))


def _fetch(download: bool, monitor: Monitor) -> None:
    from stillvoice_models.store import hub  # late, since it loads the network's modules

    downloads, pinned = REFERENCE.download_folder, catalogue.SPEAKER_FILES
    found = {
        file.name: path
        for file in pinned
        for path in _copies(file)
        if files.checksum(path, monitor) == file.sha256
    }
    if missing := [file for file in pinned if file.name not in found]:
        if not download:
            raise ModelError(
                phrase(
                    "The speaker models are not on this computer; run `stillvoice models download speakers`. "
                    "If it is offline: {steps}",
                    steps=_by_hand(),
                )
            )
        hub.fetch_pinned(missing, downloads, monitor, _by_hand())
    _install(lambda name: found.get(name, downloads / name).open("rb"), monitor)
    shutil.rmtree(downloads, ignore_errors=True)


def _install(open_file: Opener, monitor: Monitor) -> None:
    with workspace.staging(REFERENCE) as staged:
        contents().copy_to(staged, open_file, monitor)
        workspace.install(staged, contents(), REFERENCE)
