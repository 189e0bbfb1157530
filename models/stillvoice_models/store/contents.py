"""The files of one model, of any kind, as its folder in the store and its pack hold them."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.base.storage import atomic_write
from stillvoice_models.checkpoints import files
from stillvoice_models.store.failures import require_space

#: Opens one of a model's files by name, for reading.
Opener = Callable[[str], IO[bytes]]


@dataclass(frozen=True)
class Contents:
    #: The manifest and any licence, by file name. They are written anew and never copied.
    descriptions: Mapping[str, bytes]
    #: The SHA-256 of each other file.
    checksums: Mapping[str, str]
    #: Of the files of weights.
    sizes: Mapping[str, int]

    def are_in(self, folder: Path) -> bool:
        """Judged by names and sizes, so that listing reads no weights."""
        return all((folder / name).is_file() for name in (*self.descriptions, *self.checksums)) and all(
            (folder / name).stat().st_size == size for name, size in self.sizes.items()
        )

    def are_intact(self, folder: Path, monitor: Monitor) -> bool:
        return self.are_in(folder) and all(
            files.checksum(folder / name, monitor) == checksum for name, checksum in self.checksums.items()
        )

    def copy_to(self, folder: Path, open_file: Opener, monitor: Monitor) -> None:
        require_space(folder, sum(self.sizes.values()))
        for name in self.checksums:
            with open_file(name) as source, atomic_write(folder / name) as target:
                self.copy(name, source, target, monitor)

    def copy(self, name: str, source: IO[bytes], target: IO[bytes], monitor: Monitor) -> None:
        """Raises `Unusable` unless the file has its size and checksum."""
        size = self.sizes.get(name)
        digest, done = hashlib.sha256(), 0
        while block := source.read(files.BLOCK_BYTES):
            done += len(block)
            if done > (size or files.MAX_DESCRIPTION_BYTES):
                raise files.too_large(name)
            digest.update(block)
            target.write(block)
            if size:
                monitor.report(Progress("preparing", done, size))
        if digest.hexdigest() != self.checksums[name] or size not in (None, done):
            raise Unusable(files.mismatched(name))
