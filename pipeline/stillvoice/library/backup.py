"""The rolling backup: beside the library, one compressed snapshot of each transcript.

A file for each means that a change rewrites little, that damage to one spares the others, and that
deleting a transcript can erase its copy. Change it only in a write transaction of the library, which
keeps a copy from being written just after its transcript was deleted.
"""

import gzip
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from stillvoice.erasing import erase_unfinished, erase_whole
from stillvoice.library import records
from stillvoice.library.snapshots import Snapshot, from_text
from stillvoice_models.base.storage import write_file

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

    def read(self, entry_id: int) -> Snapshot | None:
        """The newest copy that is whole."""
        for path in sorted(self.copies(entry_id), reverse=True):
            with suppress(OSError, EOFError, zlib.error, *records.UNREADABLE):
                snapshot = from_text(gzip.decompress(path.read_bytes()).decode())
                snapshot.entry(), snapshot.transcript()
                return snapshot
        return None

    def prune(self, changed: dict[int, float]) -> dict[int, list[Path]]:
        """Erase the copies that are no longer needed, given when each transcript last changed.

        Returns the transcripts that need a new copy, with the older copies that stay until then.
        """
        held = self.held()
        wanted = {entry_id: self.path(entry_id, when) for entry_id, when in changed.items()}
        stale = {entry_id: list[Path]() for entry_id, path in wanted.items() if path not in held}
        for path, entry_id in held.items():
            if entry_id in stale:
                stale[entry_id].append(path)
            elif path != wanted.get(entry_id):
                self.erase([path])
        self.erase_unfinished()
        return stale

    def erase(self, copies: Iterable[Path]) -> None:
        erase_whole(copies)

    def erase_unfinished(self) -> None:
        erase_unfinished(self.folder)

    def copies(self, entry_id: int) -> list[Path]:
        return list(self.folder.glob(f"{entry_id}-*{_SUFFIX}"))
