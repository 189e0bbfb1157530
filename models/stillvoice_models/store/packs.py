"""A pack is a zip of a prepared model's three files, for carrying it to another computer."""

import hashlib
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import IO

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.base.storage import atomic_write
from stillvoice_models.checkpoints import files
from stillvoice_models.store import prepared, weights
from stillvoice_models.store.failures import require_space
from stillvoice_models.store.prepared import MANIFEST, TOKENIZER, WEIGHTS, Manifest

#: large-v3 unpacks to 1.6 GB.
MAX_UNPACKED_BYTES = 8 * 10**9


def is_pack(path: Path) -> bool:
    if path.is_dir():  # An unzipped one.
        return (path / MANIFEST).is_file() and (path / WEIGHTS).is_file()
    if not path.is_file() or not zipfile.is_zipfile(path):
        return False
    with files.zip_errors(), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def write(folder: Path, target: Path, monitor: Monitor) -> None:
    # The path of the source is nobody else's business.
    manifest = replace(prepared.read_manifest(folder), source_path=None, source_stamp=None)
    with (
        atomic_write(target) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(MANIFEST, manifest.to_json())
        for name in (TOKENIZER, WEIGHTS):
            with (folder / name).open("rb") as source, archive.open(name, "w", force_zip64=True) as member:
                _copy(name, source, member, manifest, monitor)


def unpack(path: Path, folder: Path, monitor: Monitor) -> Manifest:
    """Copy the checked content of a pack, zipped or not, into `folder`."""
    if path.is_dir():
        return _extract(prepared.read_manifest(path), lambda name: (path / name).open("rb"), folder, monitor)
    with files.zip_errors(), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        # No name from the archive is ever used as a path, but such a pack is not one to trust.
        for name in (PureWindowsPath(member.filename) for member in members):
            if name.anchor or ".." in name.parts:
                raise Unusable("it holds a path that leaves its folder")
        _require_within_limit(sum(member.file_size for member in members))
        manifest = prepared.parse_manifest(files.read_member(archive, MANIFEST))
        return _extract(
            manifest, lambda name: files.open_member(archive, archive.getinfo(name)), folder, monitor
        )


def _require_within_limit(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Unusable(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")


def _extract(
    manifest: Manifest, open_part: Callable[[str], IO[bytes]], folder: Path, monitor: Monitor
) -> Manifest:
    size = weights.file_size(manifest.architecture)
    _require_within_limit(size)
    require_space(folder, size)
    for name in (TOKENIZER, WEIGHTS):
        with open_part(name) as source, atomic_write(folder / name) as target:
            _copy(name, source, target, manifest, monitor)
    manifest.family.check_tokenizer((folder / TOKENIZER).read_bytes(), manifest.architecture)
    return manifest


def _copy(name: str, source: IO[bytes], target: IO[bytes], manifest: Manifest, monitor: Monitor) -> None:
    limit = weights.file_size(manifest.architecture) if name == WEIGHTS else files.MAX_DESCRIPTION_BYTES
    digest, done = hashlib.sha256(), 0
    while block := source.read(files.BLOCK_BYTES):
        done += len(block)
        if done > limit:
            raise Unusable(f"its {name} is larger than it should be")
        digest.update(block)
        target.write(block)
        if name == WEIGHTS:
            monitor.report(Progress("preparing", done, limit))
    if digest.hexdigest() != manifest.checksums[name] or (name == WEIGHTS and done != limit):
        raise Unusable(f"its {name} doesn't match its checksum")
