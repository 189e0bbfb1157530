"""What a file's own framing tells, and FFmpeg doesn't: that it was cut off, or has several parts."""

import os
from typing import BinaryIO

_LARGEST_OGG_PAGE = 65307
_OGG_PAGE = b"OggS\0"
_MATROSKA, _MATROSKA_SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
#: Programs that write to a pipe put a huge length, this or more, in place of the one they can't know.
_UNKNOWN_LENGTH = 0x7FFF0000


def is_cut_off(file: BinaryIO) -> bool:
    head, size = _head_and_size(file)
    if head.startswith((b"RIFF", b"FORM")):
        declared = int.from_bytes(head[4:8], "little" if head.startswith(b"RIFF") else "big")
        return size < declared < _UNKNOWN_LENGTH
    if head.startswith(_MATROSKA):
        return _matroska_end(head) > size
    if head.startswith(_OGG_PAGE):
        page = _last_ogg_page(file, size)
        return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
    if head[:565:188] == b"GGGG":  # MPEG-TS
        return size % 188 != 0
    return False


def is_single_ogg_stream(file: BinaryIO) -> bool:
    """Chained parts each restart the clock, and each has its own serial number."""
    head, size = _head_and_size(file)
    return head.startswith(_OGG_PAGE) and head[14:18] == _last_ogg_page(file, size)[14:18]


def has_stale_wav_header(file: BinaryIO) -> bool:
    """A recorder that lost power leaves more sound than its header counts."""
    head, size = _head_and_size(file)
    declared_end = int.from_bytes(head[4:8], "little") + 8
    if head[:4] + head[8:12] != b"RIFFWAVE" or size < declared_end + 16000:
        return False
    file.seek(declared_end)
    after = file.read(16)
    return not any(tag in after for tag in (b"ID3", b"id3 ", b"TAG", b"LIST"))


def _head_and_size(file: BinaryIO) -> tuple[bytes, int]:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return file.read(1024), size


def _last_ogg_page(file: BinaryIO, size: int) -> bytes:
    file.seek(max(size - _LARGEST_OGG_PAGE, 0))
    tail = file.read()
    return tail[tail.rfind(_OGG_PAGE) :]


def _matroska_end(head: bytes) -> int:
    """Where the header says that the file ends; 0 if it doesn't say."""
    before, marker, rest = head.partition(_MATROSKA_SEGMENT)
    if not rest:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(before) + len(marker) + width + length
