"""Opens a media file with PyAV so that FFmpeg sees this file's bytes and nothing else."""

import contextlib
import functools
import os
import stat
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

import av
from av.container import InputContainer

from stillvoice.audio import structure
from stillvoice.audio.parts import is_joined
from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice.errors import FileError
from stillvoice_models.base.errors import describe_os_error
from stillvoice_models.base.phrases import phrase

_REFERRING_FORMATS = {"concat", "dash", "hls", "imf", "rtp", "rtsp", "sap", "sdp", "vobsub"}
_PLAYLIST_STARTS = (b"#EXTM3U", b"ffconcat", b"[playlist]")
_MEDIA_STARTS = (b"ID3", b"RIFF", b"OggS", b"fLaC")
#: MPEG program streams list no tracks, so sound that starts late shows only on a longer look.
_LONG_PROBE = {"probesize": "100000000", "analyzeduration": "300000000"}


class NotMediaError(FileError):
    """The bytes could be read, but make no sense."""


class MediaFile:
    """A recording's file. Readers that overlap share one descriptor, so renaming it doesn't disturb them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._file: BinaryIO | None = None
        self._readers = 0

    @classmethod
    def holding(cls, name: Path, file: BinaryIO) -> "MediaFile":
        """For a recording that has no path. The file is closed once nothing refers to it any more."""
        media = cls(name)
        media._file, media._readers = file, 1
        weakref.finalize(media, file.close)
        if not file.seek(0, os.SEEK_END):
            raise FileError.about(
                phrase("{file} is empty; check the program or the file that it comes from.", file=name)
            )
        return media

    @contextlib.contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """A drive that fails while the file is in use is an error, not damage to read past."""
        with self._lock:
            file = self._file = self._file or _open_regular_file(self.path)
            self._readers += 1
        try:
            yield cast(BinaryIO, _Reader(file, self._lock))
        except OSError as error:
            raise _unreadable(self.path, error) from error
        finally:
            with self._lock:
                self._readers -= 1
                if not self._readers:
                    self._file = None
                    file.close()


class _Reader:
    """A position of its own in a shared file."""

    def __init__(self, file: BinaryIO, lock: threading.RLock) -> None:
        self._file, self._lock, self._position = file, lock, 0

    def read(self, size: int = -1) -> bytes:
        with self._lock:
            self._file.seek(self._position)
            content = self._file.read(size)
        self._position += len(content)
        return content

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with self._lock:
            self._file.seek(self._position)
            self._position = self._file.seek(offset, whence)
        return self._position


class _Bytes:
    """A file, or a part of one, without its path: FFmpeg would take some names for URLs or patterns."""

    def __init__(self, file: BinaryIO, path: Path, part: range | None) -> None:
        self._file, self._position = file, 0
        self._part = part or range(file.seek(0, os.SEEK_END))
        self.name = "recording" + (path.suffix if path.suffix[1:].isalnum() else "")

    def read(self, size: int) -> bytes:
        wanted = self._part[self._position : self._position + size]
        self._file.seek(wanted.start)
        content = self._file.read(len(wanted))
        self._position += len(content)
        return content

    def seek(self, offset: int, whence: int) -> int:
        target = offset + (0, self._position, len(self._part))[whence]
        if not 0 <= target < 2**63:  # damaged files point anywhere
            return -1
        self._position = target
        return target

    def tell(self) -> int:
        return self._position


@contextlib.contextmanager
def open_container(media: MediaFile, part: range | None = None) -> Iterator[InputContainer]:
    path = media.path
    if is_joined(path):
        raise FileError(
            phrase("“{title}” lies in several files, and this needs one; use a single file.", title=path.stem)
        )
    with media.open() as file:
        options = {"ignore_length": "1"} if structure.has_stale_wav_header(file) else {}
        container = _open(file, path, part, options)
        if not container.streams.audio and container.format.name == "mpeg":
            container.close()
            container = _open(file, path, part, _LONG_PROBE)
        with container:
            yield container


def _open_regular_file(path: Path) -> BinaryIO:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise FileError.about(phrase("{file} is a folder; choose a recording inside it.", file=path))
        if not stat.S_ISREG(status.st_mode):
            raise FileError.about(
                phrase("{file} is a pipe or a device; save the recording as a file first.", file=path)
            )
        if not status.st_size:
            raise FileError.about(
                phrase("{file} is empty; check that it was saved or copied in full.", file=path)
            )
        return path.open("rb")
    except (OSError, ValueError) as error:
        if path.parts and path.parts[0].lower() in ("http:", "https:"):
            raise FileError.about(
                phrase("{file} is a web address; download the recording first.", file=path)
            ) from error
        if isinstance(error, ValueError | FileNotFoundError | NotADirectoryError):
            raise FileError.about(
                phrase("{file} does not exist; check the name and the folder.", file=path)
            ) from error
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: OSError) -> FileError:
    return FileError.about(phrase("Can't read {file}.", file=path), describe_os_error("", error))


def not_media(path: Path, head: bytes = b"") -> FileError:
    if head.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith((b"<!doctype", b"<html")):
        message = phrase(
            "{file} is not audio or video that can be read; "
            "it is a web page, so download the recording itself.",
            file=path,
        )
    elif path.suffix.lower() in MEDIA_SUFFIXES or head.startswith(_MEDIA_STARTS):
        message = phrase(
            "{file} is not audio or video that can be read; "
            "it is damaged or wrongly named, so copy or download it again.",
            file=path,
        )
    else:
        message = phrase(
            "{file} is not audio or video that can be read; choose a recording such as MP3 or WAV.", file=path
        )
    return NotMediaError.about(message)


def _open(file: BinaryIO, path: Path, part: range | None, options: dict[str, str]) -> InputContainer:
    limits = {"protocol_whitelist": "none", "format_whitelist": _self_contained_formats()}
    try:
        return av.open(
            _Bytes(file, path, part), "r", container_options=limits | options, metadata_errors="replace"
        )
    except av.FFmpegError as error:
        file.seek(0)
        head = file.read(16)
        if head.removeprefix(b"\xef\xbb\xbf").startswith(_PLAYLIST_STARTS):
            raise FileError.about(
                phrase("{file} is a playlist; choose the recordings that it lists.", file=path)
            ) from error
        if head[4:8] == b"ftyp":
            raise FileError.about(
                phrase(
                    "{file} lacks its index, as when recording or copying is cut off; "
                    "copy it again, or mend it with an MP4 repair tool.",
                    file=path,
                )
            ) from error
        raise not_media(path, head) from error


@functools.cache
def _self_contained_formats() -> str:
    return ",".join(av.formats_available - _REFERRING_FORMATS)
