"""A WAV file that is whole after every write, so that a crash loses nothing.

The header is written here because soundfile leaves its sizes at 0 until the file is closed.
"""

import contextlib
import os
import struct
import threading
from pathlib import Path
from typing import BinaryIO

from stillvoice.audio import SAMPLE_RATE
from stillvoice.errors import FileError, attempting
from stillvoice_models.base.phrases import counted, phrase

_BYTES_A_SECOND = 2 * SAMPLE_RATE
#: WAV's sizes have 32 bits, which last for 37 hours of one channel.
MAX_HOURS = 36
_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")
_CHANNELS = slice(22, 24)
#: The most that a power cut can take.
_SYNC_SECONDS = 2.0


class AudioFile:
    """Never replaces a file. One thread writes; `close` once it has stopped."""

    def __init__(self, path: Path, channels: int = 1) -> None:
        self.path, self.channels = path, channels
        self._size = 0
        if os.path.lexists(path):
            raise FileError(
                phrase("{file} exists already; choose another name for the recording.", file=path)
            )
        self._failure = phrase("Can't write the recording {file}.", file=path)
        with attempting(self._failure):
            self._file = path.open("xb", buffering=0)
            self._file.write(_header(0, channels))
        self._closed = threading.Event()
        # A slow disk must not hold up the thread that empties the microphone's buffer.
        self._syncer = threading.Thread(target=self._keep_synced, name="recording-sync", daemon=True)
        self._syncer.start()

    @property
    def seconds(self) -> float:
        return _seconds(self._size, self.channels)

    def write(self, pcm: bytes) -> None:
        if self._size + len(pcm) > MAX_HOURS * 3600 * _BYTES_A_SECOND:
            raise FileError(
                counted(
                    "The recording has reached its limit of {count} hour; start another.",
                    "The recording has reached its limit of {count} hours; start another.",
                    MAX_HOURS // self.channels,
                )
            )
        with attempting(self._failure):
            self._file.seek(_HEADER.size + self._size)
            while pcm:
                written = self._file.write(pcm)
                self._size, pcm = self._size + written, pcm[written:]
            _write_header(self._file, self._size, self.channels)

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._syncer.join()
            with contextlib.suppress(OSError), self._file:
                _write_header(self._file, self._size, self.channels)
                os.fsync(self._file.fileno())

    def _keep_synced(self) -> None:
        while not self._closed.wait(_SYNC_SECONDS):
            with contextlib.suppress(OSError):
                os.fsync(self._file.fileno())


def repair(path: Path) -> tuple[float, int]:
    """Make the header agree with what reached the disk. Returns the seconds of audio, and its channels."""
    size = max(0, path.stat().st_size - _HEADER.size)
    with path.open("r+b") as file:
        channels = 2 if file.read(_HEADER.size)[_CHANNELS] == _header(0, 2)[_CHANNELS] else 1
        _write_header(file, size, channels)
    return _seconds(size, channels), channels


def _seconds(size: int, channels: int) -> float:
    return size // (2 * channels) / SAMPLE_RATE


def _write_header(file: BinaryIO, size: int, channels: int) -> None:
    file.seek(0)
    file.write(_header(size - size % (2 * channels), channels))


def _header(size: int, channels: int) -> bytes:
    layout = (16, 1, channels, SAMPLE_RATE, _BYTES_A_SECOND * channels, 2 * channels, 16)
    return _HEADER.pack(b"RIFF", _HEADER.size - 8 + size, b"WAVEfmt ", *layout, b"data", size)
