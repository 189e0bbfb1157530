"""Changing the store safely: one process a model at a time, and a model appears whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stillvoice_models.base.errors import ModelError
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.base.storage import replace_file, write_file
from stillvoice_models.store import integrity
from stillvoice_models.store.contents import Contents
from stillvoice_models.store.names import Reference, store_folder


def _area(name: str) -> Path:
    folder = store_folder() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _lock(key: str) -> FileLock:
    return FileLock(_area(".locks") / f"{key}.lock")


@contextmanager
def locked(reference: Reference, monitor: Monitor) -> Iterator[None]:
    lock = _lock(reference.folder_name)
    while True:
        try:
            lock.acquire(timeout=0.2)
            break
        except Timeout:
            monitor.report(Progress("preparing"))
    try:
        yield
    finally:
        lock.release()


@contextmanager
def staging(reference: Reference) -> Iterator[Path]:
    """An empty folder on the store's drive, for the holder of the reference's lock."""
    area = _area(".staging")
    for leftover in area.iterdir():
        key = leftover.name.rpartition("+")[0]
        if key == reference.folder_name:
            shutil.rmtree(leftover, ignore_errors=True)
        else:
            # A free lock means that the process which was working here has died.
            with suppress(Timeout), _lock(key).acquire(timeout=0):
                shutil.rmtree(leftover, ignore_errors=True)
    work = area / f"{reference.folder_name}+{secrets.token_hex(3)}"
    (work / "new").mkdir(parents=True)
    try:
        yield work / "new"
    finally:
        shutil.rmtree(work, ignore_errors=True)


def install(staged: Path, contents: Contents, reference: Reference) -> None:
    """Add the descriptions to files that were hashed as they were written, and put the folder in place."""
    for name, description in contents.descriptions.items():
        write_file(staged / name, description)
    for name in contents.sizes:
        integrity.note_whole(staged / name, contents.checksums[name])
    old = staged.with_name("old")
    if reference.folder.exists():
        _move(reference.folder, old, reference)
    try:
        _move(staged, reference.folder, reference)
    except BaseException:
        if old.exists():
            replace_file(old, reference.folder)
        raise


def uninstall(reference: Reference) -> None:
    with staging(reference) as staged:
        _move(reference.folder, staged / "old", reference)


def _move(source: Path, target: Path, reference: Reference) -> None:
    try:
        replace_file(source, target)
    except PermissionError as error:
        raise ModelError(
            phrase(
                "The model {model} is in use or write-protected; close whatever uses it and try again.",
                model=reference.label,
            )
        ) from error
