"""What a file's own framing tells, and FFmpeg doesn't: that it was cut off, or has several parts."""

import itertools
import os
from collections.abc import Iterator
from typing import BinaryIO

_CHUNK = 1 << 20
_LARGEST_OGG_PAGE, _LARGEST_OGG_HEADER = 65307, 282
_OGG_PAGE, _OGG_FIRST_PAGE = b"OggS\0", b"OggS\0\2"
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
        return len(page) < _ogg_page_size(page)
    if head[:565:188] == b"GGGG":  # MPEG-TS
        return size % 188 != 0
    return mp3_counts(file)[1] > size


def ogg_parts(file: BinaryIO) -> list[range]:
    """The bytes of each recording in a chained Ogg file; nothing for any other file."""
    head, size = _head_and_size(file)
    if not head.startswith(_OGG_PAGE):
        return []
    starts, next_page = [0], 0
    for offset in _occurrences(file, _OGG_FIRST_PAGE, size):
        if offset != next_page:  # the first pages of one part's streams come in a row
            starts.append(offset)
        file.seek(offset)
        next_page = offset + _ogg_page_size(file.read(_LARGEST_OGG_HEADER))
    return [range(*edges) for edges in itertools.pairwise([*starts, size])] if len(starts) > 1 else []


def has_stale_wav_header(file: BinaryIO) -> bool:
    """A recorder that lost power leaves more sound than its header counts."""
    head, size = _head_and_size(file)
    declared_end = int.from_bytes(head[4:8], "little") + 8
    if head[:4] + head[8:12] != b"RIFFWAVE" or size < declared_end + 16000:
        return mp3_counts(file)[1] > size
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


def _ogg_page_size(page: bytes) -> int:
    segments = sum(page[26:27])
    return 27 + segments + sum(page[27 : 27 + segments])


def _occurrences(file: BinaryIO, marker: bytes, size: int) -> Iterator[int]:
    for offset in range(0, size, _CHUNK):
        file.seek(offset)
        chunk, found = file.read(_CHUNK + len(marker) - 1), -1
        while (found := chunk.find(marker, found + 1)) >= 0:
            yield offset + found


def mp3_counts(file: BinaryIO) -> tuple[int, int]:
    """The frames and bytes that the encoder's Xing header counts; zeros if it doesn't."""
    head, tag_size = _head_and_size(file)[0], 0
    if head.startswith(b"ID3"):
        tag_size = 10 + sum(byte << shift for byte, shift in zip(head[6:10], (21, 14, 7, 0), strict=False))
    file.seek(tag_size)
    frame = file.read(64)
    header = frame[max(frame.find(b"Xing"), frame.find(b"Info")) :]
    counts_frames_and_bytes = frame.startswith(b"\xff") and len(header) >= 16 and header[7] & 3 == 3
    # Encoders differ on whether the count takes in the tag, so it isn't added.
    counts = int.from_bytes(header[8:12]), int.from_bytes(header[12:16])
    return counts if counts_frames_and_bytes else (0, 0)


def _matroska_end(head: bytes) -> int:
    """Where the header says that the file ends; 0 if it doesn't say."""
    before, marker, rest = head.partition(_MATROSKA_SEGMENT)
    if not rest:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(before) + len(marker) + width + length
