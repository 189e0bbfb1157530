"""Finished windows, written as they complete, so that an interrupted job continues where it stopped.

A journal is JSON lines: a header, then a line for each window in order, then one for each block in which
speakers have been analysed. Those hold voice prints, which are overwritten with the text.
"""

import hashlib
import json
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from stillvoice.audio.parts import files_of
from stillvoice.erasing import erase_after, erase_files
from stillvoice.errors import StillvoiceError
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import LanguageSpan, WindowResult
from stillvoice.speakers.blocks import ACTIVITY_SHAPE, PIECE, BlockResult
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice, Segment
from stillvoice.transcript.serialization import notice_to_dict, segment_to_dict, transcript_from_dict
from stillvoice_models.base.errors import describe_os_error
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.storage import home

FORMAT_VERSION = 1
_KEPT_SECONDS = 30 * 24 * 3600
_SAMPLED_BYTES = 1 << 16


class _Entry(msgspec.Struct):
    """What a window's line has besides the fields of a transcript."""

    end: float
    heard: tuple[LanguageSpan, ...]
    models: tuple[str, ...] = ()


class _BlockEntry(msgspec.Struct):
    block: int
    fingerprint: str
    #: Deflated, which also notices damage.
    activity: bytes
    pieces: bytes


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]


def _folder() -> Path:
    return home() / "journals"


def _journals_of(media: str | os.PathLike[str]) -> Iterator[Path]:
    return _folder().glob(f"{_digest(str(Path(media).resolve()))}-*.jsonl")


def discard(media: str | os.PathLike[str]) -> None:
    """Remove what unfinished jobs on this recording have left."""
    for path in _journals_of(media):
        with suppress(OSError):
            erase_files([path])


def erase_voice_prints() -> None:
    """Of every journal, since none says whose they are. Its job keeps its text, and hears them again."""
    for path in _folder().glob("*.jsonl"):
        with suppress(FileNotFoundError):
            if (first := path.read_bytes().find(b'\n{"block":')) >= 0:
                erase_after(path, first + 1)


def _erase_old() -> None:
    for path in _folder().iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                erase_files([path])


def texts(but: Iterable[Path]) -> Iterator[tuple[Path, list[Segment]]]:
    """Each journal with its text, except those of the given recordings."""
    for path in set(_folder().glob("*.jsonl")).difference(*map(_journals_of, but)):
        with suppress(OSError):
            yield path, [segment for window in _windows(path.read_bytes()) for segment in window.segments]


def _windows(content: bytes) -> list[WindowResult]:
    saved, _ = read_results(content, content[: content.find(b"\n") + 1])
    return [result for result in saved if isinstance(result, WindowResult)]


def latest(media: Path, since: float) -> list[WindowResult]:
    """The windows of the last job on this recording that did any since that Unix time. It needs no model."""
    with suppress(OSError):
        for written, path in sorted(((p.stat().st_mtime, p) for p in _journals_of(media)), reverse=True):
            if written >= since and (windows := _windows(path.read_bytes())):
                return windows
    return []


def _file_identity(media: Path) -> str:
    status = media.stat()
    with media.open("rb") as file:
        head = file.read(_SAMPLED_BYTES)
        file.seek(max(0, status.st_size - _SAMPLED_BYTES))
        return _digest((status.st_size, status.st_mtime_ns, hashlib.sha256(head + file.read()).hexdigest()))


class Journal:
    """Without `media`, or while another job holds the same journal, it keeps nothing."""

    def __init__(self, media: Path | None, options: Options, fingerprint: str) -> None:
        self.notices: list[Notice] = []
        self._blocks: list[BlockResult] = []
        # Neither the text nor the voice prints depend on the count, so a job with another one continues too.
        options = replace(options, speakers="off") if options.tells_voices_apart else options
        options = replace(options, known_voices=True)
        defaults = asdict(Options())
        # Only chosen options count, so that a release that adds one still finds the journal.
        chosen = sorted((name, value) for name, value in asdict(options).items() if value != defaults[name])
        self._path = (
            _folder() / f"{_digest(str(media and media.resolve()))}-{_digest((chosen, fingerprint))}.jsonl"
        )
        self._media = media
        self._lock = FileLock(self._path.with_suffix(".lock"), thread_local=False)

    def open(self) -> list[WindowResult]:
        """The windows already done."""
        if self._media is None:
            return []
        with self._dispensable(), suppress(Timeout):
            _folder().mkdir(parents=True, exist_ok=True)
            _erase_old()
            self._lock.acquire(timeout=0)
            identity = "".join(map(_file_identity, files_of(self._media)))
            header = _line({"format_version": FORMAT_VERSION, "file": identity})
            saved, length = read_results(self._path.read_bytes() if self._path.exists() else b"", header)
            results = [result for result in saved if isinstance(result, WindowResult)]
            self._blocks = [result for result in saved if isinstance(result, BlockResult)]
            with self._path.open("ab") as file:
                erase_after(self._path, length)
                file.write(b"" if length else header)
            if results:
                self.notices.append(
                    Notice(
                        "resumed",
                        phrase(
                            "Continued an interrupted run from {time}.", time=short_timecode(results[-1].end)
                        ),
                    )
                )
            return results
        return []

    def take_blocks(self, fingerprint: str) -> dict[int, BlockResult]:
        """The blocks that `open` found, by index. None of their voice prints stays here."""
        blocks, self._blocks = self._blocks, []
        return {block.index: block for block in blocks if block.fingerprint == fingerprint}

    def append(self, result: WindowResult) -> None:
        entry = {
            "end": result.end,
            "device": result.device,
            "heard": result.languages,
            "models": result.models,
            "segments": [segment_to_dict(segment) for segment in result.segments],
            "notices": [notice_to_dict(notice) for notice in result.notices],
        }
        self._write(entry)

    def append_block(self, result: BlockResult) -> None:
        arrays = (zlib.compress(array.tobytes(), 1) for array in (result.activity, result.pieces))
        self._write(msgspec.to_builtins(_BlockEntry(result.index, result.fingerprint, *arrays)))

    def _write(self, entry: dict[str, Any]) -> None:
        if not self._lock.is_locked:
            return
        with self._dispensable(), self._path.open("ab") as file:
            file.write(_line(entry))
            file.flush()
            os.fsync(file.fileno())

    def close(self, *, finished: bool) -> None:
        self._blocks = []
        if not self._lock.is_locked:
            return
        with suppress(OSError):
            if finished:
                erase_files([self._path])
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def discard(self) -> None:
        """Remove it after `close`, unless another job has taken it up."""
        if self._media is not None:
            with suppress(OSError):
                self._lock.acquire(timeout=0)
            self.close(finished=True)

    @contextmanager
    def _dispensable(self) -> Iterator[None]:
        """A job goes on without its journal."""
        try:
            yield
        except OSError as error:
            self.close(finished=True)
            cause = describe_os_error(
                phrase("Can't save the progress."), error, phrase("Check Stillvoice's folder.")
            )
            message = sentences(cause, phrase("An interruption would start this file over."))
            self.notices.append(Notice("journal", message))


def read_results(content: bytes, header: bytes) -> tuple[list[WindowResult | BlockResult], int]:
    """The results up to the first damaged line, and the bytes they take. None under another header."""
    if not content.startswith(header):
        return [], 0
    results, length = [], len(header)
    for line in content[length:].split(b"\n")[:-1]:
        try:
            results.append(_result(msgspec.convert(json.loads(line), dict[str, Any])))
        except (ValueError, StillvoiceError, zlib.error):
            break
        length += len(line) + 1
    return results, length


def _result(fields: dict[str, Any]) -> WindowResult | BlockResult:
    if "block" in fields:
        saved = msgspec.convert(fields, _BlockEntry)
        activity = np.frombuffer(zlib.decompress(saved.activity), np.uint8).reshape(-1, *ACTIVITY_SHAPE)
        pieces = np.frombuffer(zlib.decompress(saved.pieces), PIECE)
        return BlockResult(saved.block, saved.fingerprint, activity, pieces)
    entry, text = msgspec.convert(fields, _Entry), transcript_from_dict(fields)
    return WindowResult(entry.end, text.segments, text.device, entry.heard, text.notices, entry.models)


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry, separators=(",", ":")).encode() + b"\n"
