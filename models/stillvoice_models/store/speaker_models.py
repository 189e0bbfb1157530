"""The two speaker models, which the store keeps together, and as their makers published them."""

import json
import shutil
import zipfile
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from pathlib import Path

from stillvoice_models.base.errors import ModelError, NewerFormat, Unusable, refuse_newer_version
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.base.storage import atomic_write
from stillvoice_models.checkpoints import files
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.listing import PinnedFile
from stillvoice_models.speakers.model import SpeakerModels
from stillvoice_models.store import catalogue, hub_cache, workspace
from stillvoice_models.store.catalogue import SPEAKERS, ModelEntry
from stillvoice_models.store.failures import explained, require_space
from stillvoice_models.store.names import Reference, store_folder

FORMAT, VERSION = "stillvoice-speakers", 1
MANIFEST, LICENCES = "speakers.json", "LICENCES.txt"
#: The dot keeps its folder apart from every Whisper model's.
REFERENCE = Reference(SPEAKERS, f".{SPEAKERS}")

_LABEL = "for speakers"


def is_meant(name: str | Path) -> bool:
    """A Whisper model that the user imported under this name keeps it."""
    return isinstance(name, str) and name.lower() == SPEAKERS and not (store_folder() / SPEAKERS).exists()


def entry() -> ModelEntry:
    pinned = catalogue.SPEAKER_FILES
    installed = (REFERENCE.folder / MANIFEST).is_file() and all(
        _has_size(REFERENCE.folder / file.name, file) for file in pinned
    )
    return ModelEntry(
        SPEAKERS,
        installed=installed,
        size_bytes=sum(file.size for file in pinned) if installed else 0,
        download_bytes=0 if installed else sum(file.size for file in pinned if not _cached(file)),
        abilities=Abilities(),
        advice="Two small models that tell who said what. They do not transcribe.",
    )


def open_speaker_models(*, download: bool, monitor: Monitor) -> SpeakerModels:
    """Missing or damaged ones are taken from the Hugging Face cache, or else downloaded."""
    with explained(_LABEL):
        if not _is_whole(monitor):
            with workspace.locked(REFERENCE, monitor):
                # Another process may have installed them while we waited.
                if not _is_whole(monitor):
                    _fetch(download, monitor)
    segmentation, embedding = catalogue.SPEAKER_FILES
    fingerprint = segmentation.sha256[:12] + embedding.sha256[:12]
    return SpeakerModels(REFERENCE.folder / segmentation.name, REFERENCE.folder / embedding.name, fingerprint)


def are_in(path: Path) -> bool:
    """Whether this is a pack of the speaker models, one of them, or a folder that holds one."""
    if path.is_file() and zipfile.is_zipfile(path):
        with files.zip_errors(), zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    found = _onnx_files(path) if path.is_dir() else [path]
    pinned = catalogue.SPEAKER_FILES
    return any(one.name == pinned[1].name or any(_has_size(one, file) for file in pinned) for one in found)


def import_from(path: Path, monitor: Monitor) -> None:
    with explained(_LABEL, _by_hand()), workspace.locked(REFERENCE, monitor):
        with suppress(FileNotFoundError):
            _refuse_newer((REFERENCE.folder / MANIFEST).read_bytes())
        if path.is_file() and zipfile.is_zipfile(path):
            with files.zip_errors(), zipfile.ZipFile(path) as archive:
                _refuse_newer(files.read_member(archive, MANIFEST))
                _install(lambda file: files.read_member(archive, file.name), monitor)
        else:
            _install(lambda file: _find(file, path if path.is_dir() else path.parent).read_bytes(), monitor)


def write_pack(target: Path, monitor: Monitor) -> None:
    open_speaker_models(download=True, monitor=monitor)
    with (
        workspace.locked(REFERENCE, monitor),
        atomic_write(target) as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        for path in sorted(REFERENCE.folder.iterdir()):
            monitor.check()
            archive.writestr(path.name, path.read_bytes())


def _by_hand() -> str:
    first, second = (f"{file.path} of {file.repository}" for file in catalogue.SPEAKER_FILES)
    return (
        f"On a computer that is online, run `stillvoice models pack {SPEAKERS} -o speakers.zip`, or save "
        f"{first} and {second} from Hugging Face in one folder. "
        "Then `stillvoice models import` that pack or folder here."
    )


def _refuse_newer(manifest: bytes) -> None:
    """A damaged manifest does no harm: the files are checked against this release's own checksums."""
    try:
        version = files.checked(files.parse_object(manifest, MANIFEST).get("version"), int, MANIFEST)
    except Unusable:
        return
    refuse_newer_version("it", version, VERSION, NewerFormat)


def _is_whole(monitor: Monitor) -> bool:
    try:
        _refuse_newer((REFERENCE.folder / MANIFEST).read_bytes())
    except FileNotFoundError:
        return False
    return all(_matches(REFERENCE.folder / file.name, file, monitor) for file in catalogue.SPEAKER_FILES)


def _has_size(path: Path, file: PinnedFile) -> bool:
    return path.is_file() and path.stat().st_size == file.size


def _matches(path: Path, file: PinnedFile, monitor: Monitor) -> bool:
    return _has_size(path, file) and files.checksum(path, monitor) == file.sha256


def _cached(file: PinnedFile) -> list[Path]:
    paths = (snapshot / file.path for snapshot in hub_cache.snapshots(file.repository))
    return [path for path in paths if _has_size(path, file)]


def _onnx_files(folder: Path) -> list[Path]:
    return [*folder.glob("*.[oO][nN][nN][xX]"), *folder.glob("onnx/*.onnx")]


def _find(file: PinnedFile, folder: Path) -> Path:
    """By its size, since a browser may have renamed it."""
    for path in (*_onnx_files(folder), folder / file.name):
        if _has_size(path, file):
            return path
    raise Unusable(
        f"{file.name} is {'cut short or another file' if path.exists() else 'missing'} in {folder}"
    )


def _fetch(download: bool, monitor: Monitor) -> None:
    from stillvoice_models.store import hub  # late, since it loads the network's modules

    downloads, found = workspace.download_folder(REFERENCE), {}
    for file in catalogue.SPEAKER_FILES:
        on_hand = (REFERENCE.folder / file.name, *_cached(file))
        found[file] = next((path for path in on_hand if _matches(path, file, monitor)), None)
    if missing := [file for file, path in found.items() if path is None]:
        if not download:
            raise ModelError(
                f"The speaker models are not on this computer; run `stillvoice models download {SPEAKERS}`. "
                f"If it is offline: {_by_hand()}"
            )
        hub.fetch_pinned(missing, downloads, monitor, _by_hand())
    _install(lambda file: (found[file] or downloads / file.name).read_bytes(), monitor)
    shutil.rmtree(downloads, ignore_errors=True)


def _install(read: Callable[[PinnedFile], bytes], monitor: Monitor) -> None:
    """The caller holds the lock."""
    monitor.report(Progress("preparing"))
    pinned = catalogue.SPEAKER_FILES
    manifest = {"format": FORMAT, "version": VERSION, "sha256": {file.name: file.sha256 for file in pinned}}

    def write(name: str, content: bytes) -> None:
        with atomic_write(staged / name) as target:
            target.write(content)

    with workspace.staging(REFERENCE) as staged:
        require_space(staged, sum(file.size for file in pinned))
        for file in pinned:
            write(file.name, read(file))
            if not _matches(staged / file.name, file, monitor):
                raise Unusable(f"{file.name} doesn't match its checksum")
        write(LICENCES, (resources.files("stillvoice_models.speakers") / LICENCES).read_bytes())
        write(MANIFEST, json.dumps(manifest).encode() + b"\n")
        workspace.put_in_place(staged, REFERENCE)
