"""Finished windows, written as they complete, so that an interrupted job continues where it stopped.

A journal is JSON lines: a header, then a line for each window in order.
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from stillvoice.errors import StillvoiceError
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import Heard, WindowResult
from stillvoice.transcript.serialization import (
    notice_from_dict,
    notice_to_dict,
    segment_from_dict,
    segment_to_dict,
)
from stillvoice_models.base.storage import home

#: Also raise this when windows are cut differently, since a line stands for the nth window.
FORMAT_VERSION = 1
_KEPT_SECONDS = 30 * 24 * 3600
_SAMPLED_BYTES = 1 << 16


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]


def _folder() -> Path:
    return home() / "journals"


def discard(media: str | os.PathLike[str]) -> None:
    """Remove what unfinished jobs on this recording have left."""
    for path in _folder().glob(f"{_digest(str(Path(media).resolve()))}-*.jsonl"):
        with suppress(OSError):
            path.unlink()


def _file_identity(media: Path) -> str:
    status = media.stat()
    with media.open("rb") as file:
        head = file.read(_SAMPLED_BYTES)
        file.seek(max(0, status.st_size - _SAMPLED_BYTES))
        return _digest((status.st_size, status.st_mtime_ns, hashlib.sha256(head + file.read()).hexdigest()))


class Journal:
    """Every method may raise OSError."""

    def __init__(self, media: Path, options: Options, fingerprint: str) -> None:
        defaults = asdict(Options())
        # Only chosen options count, so that a release that adds one still finds the journal.
        chosen = sorted((name, value) for name, value in asdict(options).items() if value != defaults[name])
        self._path = _folder() / f"{_digest(str(media.resolve()))}-{_digest((chosen, fingerprint))}.jsonl"
        self._media = media
        self._lock = FileLock(self._path.with_suffix(".lock"), thread_local=False)

    def open(self) -> list[WindowResult]:
        """The windows already done. If another job holds this journal, this one goes without."""
        _folder().mkdir(parents=True, exist_ok=True)
        _drop_abandoned()
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            return []
        header = _line({"format_version": FORMAT_VERSION, "file": _file_identity(self._media)})
        results, length = read_results(self._path.read_bytes() if self._path.exists() else b"", header)
        with self._path.open("ab") as file:
            file.truncate(length)
            if not length:
                file.write(header)
        return results

    def append(self, result: WindowResult) -> None:
        if not self._lock.is_locked:
            return
        entry = {
            "end": result.end,
            "device": result.device,
            "heard": result.heard,
            "segments": [segment_to_dict(segment) for segment in result.segments],
            "notices": [notice_to_dict(notice) for notice in result.notices],
        }
        with self._path.open("ab") as file:
            file.write(_line(entry))
            file.flush()
            os.fsync(file.fileno())

    def close(self, *, finished: bool) -> None:
        if not self._lock.is_locked:
            return
        with suppress(OSError):
            if finished:
                self._path.unlink()
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()


def read_results(content: bytes, header: bytes) -> tuple[list[WindowResult], int]:
    """The windows up to the first damaged line, and the bytes they take. None under another header."""
    if not content.startswith(header):
        return [], 0
    results, length = [], len(header)
    for line in content[length:].split(b"\n")[:-1]:
        try:
            entry = json.loads(line)
            results.append(
                WindowResult(
                    float(entry["end"]),
                    tuple(map(segment_from_dict, entry["segments"])),
                    str(entry["device"]),
                    tuple(Heard(str(code), float(seconds), float(p)) for code, seconds, p in entry["heard"]),
                    tuple(map(notice_from_dict, entry["notices"])),
                )
            )
        except (ValueError, TypeError, KeyError, StillvoiceError):
            break
        length += len(line) + 1
    return results, length


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry, separators=(",", ":")).encode() + b"\n"


def _drop_abandoned() -> None:
    for path in _folder().iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()
