"""Where the benchmarks keep joined recordings, the peers and cached transcripts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs


def cache_folder(*parts: str) -> Path:
    root = os.environ.get("STILLVOICE_BENCHMARK_CACHE") or platformdirs.user_cache_path(
        "stillvoice-benchmarks", appauthor=False
    )
    folder = Path(root, *parts).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def building(target: Path) -> Iterator[Path]:
    """A path for a file or folder that becomes `target` once whole, so a stopped run caches nothing."""
    with TemporaryDirectory(dir=target.parent, prefix=".partial-") as folder:
        partial = Path(folder, target.name)
        yield partial
        # Another run may have finished the same folder meanwhile.
        if not target.is_dir():
            partial.replace(target)
