"""A pack is a zip of a stored model's files, for carrying it to another computer."""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.storage import atomic_write
from stillvoice_models.checkpoints import files
from stillvoice_models.store.contents import Contents, Opener

#: large-v3 unpacks to 1.6 GB.
MAX_UNPACKED_BYTES = 8 * 10**9
#: The folder for the files of a second model, which tells the language for the first.
DETECTOR_FOLDER = "detector/"


def holds(path: Path, name: str) -> bool:
    """Whether `path` is a zip with a file of this name."""
    if not path.is_file() or not zipfile.is_zipfile(path):
        return False
    with files.zip_errors(path), zipfile.ZipFile(path) as archive:
        return name in archive.namelist()


def write(models: Mapping[str, tuple[Path, Contents]], target: Path, monitor: Monitor) -> None:
    """`models` has each one's folder in the store and its contents, by its folder in the pack."""
    with (
        atomic_write(target) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for within, (folder, contents) in models.items():
            for name, description in contents.descriptions.items():
                archive.writestr(within + name, description)
            for name in contents.checksums:
                with (
                    (folder / name).open("rb") as source,
                    archive.open(within + name, "w", force_zip64=True) as member,
                ):
                    contents.copy(name, source, member, monitor)


@contextmanager
def opened(path: Path, manifest: str, within: str = "") -> Iterator[tuple[bytes, Opener]]:
    """The manifest and the files of a pack, zipped or not."""
    if path.is_dir():
        yield files.read_description(path / within / manifest), lambda name: (path / within / name).open("rb")
        return
    with files.zip_errors(path), zipfile.ZipFile(path) as archive:
        # No name from the archive is ever used as a path, but such a pack is not one to trust.
        for name in map(PureWindowsPath, archive.namelist()):
            if name.anchor or ".." in name.parts:
                raise Unusable(phrase("The pack holds a path that leaves its folder."))
        require_within_limit(sum(member.file_size for member in archive.infolist()))
        yield (
            files.read_member(archive, within + manifest),
            lambda name: files.open_member(archive, archive.getinfo(within + name)),
        )


def require_within_limit(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Unusable(
            phrase("The pack unpacks to more than the limit of {size} GB.", size=MAX_UNPACKED_BYTES // 10**9)
        )
