"""The rolling backup: beside the library, one compressed snapshot of each transcript.

A file for each means that a change rewrites little, that damage to one spares the others, and that
deleting a transcript can erase its copy. Change it only in a write transaction of the library, which
keeps a copy from being written just after its transcript was deleted.
"""

import gzip
import os
import zlib
from contextlib import suppress
from pathlib import Path

from stillvoice.library import records
from stillvoice.library.snapshots import Snapshot, from_text
from stillvoice_models.base.storage import partial_in, replace_file, write_file

_SUFFIX = ".jsonl.gz"


class Backup:
    def __init__(self, library: Path) -> None:
        self.folder = library.with_name(f"{library.stem}-backup")

    def path(self, entry_id: int, changed: float) -> Path:
        """The name tells whether the copy is up to date."""
        return self.folder / f"{entry_id}-{changed:.6f}{_SUFFIX}"

    def held(self) -> dict[Path, int]:
        """Each copy, with the id of its transcript."""
        ids = {path: path.name.partition("-")[0] for path in self.folder.glob(f"*{_SUFFIX}")}
        return {path: int(digits) for path, digits in ids.items() if digits.isdecimal()}

    def write(self, snapshot: Snapshot) -> None:
        path = self.path(snapshot.row.id, snapshot.row.changed)
        self.folder.mkdir(0o700, exist_ok=True)
        write_file(path, gzip.compress(snapshot.to_text().encode(), compresslevel=3))
        self.erase(snapshot.row.id, but=path)

    def read(self, entry_id: int) -> Snapshot | None:
        """The newest copy that is whole."""
        for path in sorted(self._copies(entry_id), reverse=True):
            with suppress(OSError, EOFError, zlib.error, *records.UNREADABLE):
                snapshot = from_text(gzip.decompress(path.read_bytes()).decode())
                snapshot.entry(), snapshot.transcript()
                return snapshot
        return None

    def erase(self, entry_id: int, but: Path | None = None) -> None:
        """Overwrite and remove its copies, and any that a killed program left unfinished."""
        for path in self._copies(entry_id):
            if path != but:
                # Under its own name, a copy that a crash left half overwritten would pass for a good one.
                replace_file(path, partial_in(self.folder))
        for path in self.folder.glob(".*.partial"):
            with suppress(OSError), path.open("r+b") as file:
                file.write(bytes(path.stat().st_size))
                file.flush()
                os.fsync(file.fileno())
            path.unlink(missing_ok=True)

    def _copies(self, entry_id: int) -> list[Path]:
        return list(self.folder.glob(f"{entry_id}-*{_SUFFIX}"))
