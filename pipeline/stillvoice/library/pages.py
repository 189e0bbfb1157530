"""Reading the rows of a damaged SQLite file, a page at a time.

SQLite reaches rows through a tree, so one bad page can hide thousands that are whole, and it refuses a
file that is cut short. Here every leaf page is read for itself, following SQLite's "Database File Format".
The library zeroes and gives back the pages that it frees, so no deleted row comes to light.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

#: SQLite's default, which the library keeps. The header that states it may be gone.
PAGE_BYTES = 4096
_TABLE_LEAF, _INDEX_LEAF = 13, 10
_FILE_HEADER, _LOG_HEADER, _FRAME_HEADER = 100, 32, 24
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)
_UNREADABLE = (ValueError, IndexError, struct.error)


class Cell(NamedTuple):
    #: None in an index.
    rowid: int | None
    values: tuple[Any, ...]


class Pages:
    def __init__(self, file: BinaryIO, log: BinaryIO) -> None:
        """`log` is the write-ahead log, whose committed pages are newer than the file's."""
        self._file, self._log = file, log
        self._logged: dict[int, int] = {}
        self.count = -(-file.seek(0, 2) // PAGE_BYTES)
        with suppress(OSError, struct.error):
            self._read_log()

    def page(self, number: int) -> bytes:
        """Counted from 1. It is short or empty where the file is cut or the drive fails."""
        source = self._log if number in self._logged else self._file
        with suppress(OSError):
            source.seek(self._logged.get(number, (number - 1) * PAGE_BYTES))
            return source.read(PAGE_BYTES)
        return b""

    def user_version(self) -> int:
        """0 if the header is gone, or holds a number that only damage could have put there."""
        header = self.page(1)
        return (
            header[63]
            if header.startswith(b"SQLite format 3\0") and header[60:63] == bytes(3) and header[63:]
            else 0
        )

    def cells(self, number: int) -> Iterator[Cell]:
        """Those that can be read, if this is a leaf."""
        page = self.page(number)
        header = page[_FILE_HEADER:] if number == 1 else page
        if header and header[0] in (_TABLE_LEAF, _INDEX_LEAF):
            count = min(int.from_bytes(header[3:5]), (len(header) - 8) // 2)
            for place in range(8, 8 + 2 * count, 2):
                with suppress(*_UNREADABLE):
                    yield self._cell(page, int.from_bytes(header[place : place + 2]), header[0])

    def _cell(self, page: bytes, at: int, kind: int) -> Cell:
        size, at = _varint(page, at)
        rowid, at = _varint(page, at) if kind == _TABLE_LEAF else (None, at)
        most, least = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23
        if size <= most:
            return Cell(rowid, _values(page[at : at + size], size))
        # The rest of a long row is in a chain of pages, each of which starts with the number of the next.
        local = least + (size - least) % (PAGE_BYTES - 4)
        local = local if local <= most else least
        parts, link, seen = [page[at : at + local]], page[at + local : at + local + 4], {0}
        while (following := int.from_bytes(link)) not in seen and (len(seen) - 1) * (PAGE_BYTES - 4) < size:
            seen.add(following)
            overflow = self.page(following)
            parts.append(overflow[4:])
            link = overflow[:4]
        return Cell(rowid, _values(b"".join(parts)[:size], size))

    def _read_log(self) -> None:
        header = self._log.read(_LOG_HEADER)
        order = ">" if header[3:4] == b"\x83" else "<"
        sums, pending = struct.unpack(">2I", header[24:]), {}
        while len(frame := self._log.read(_FRAME_HEADER + PAGE_BYTES)) == _FRAME_HEADER + PAGE_BYTES:
            sums = _checksum(frame[:8] + frame[_FRAME_HEADER:], order, sums)
            if frame[8:16] != header[16:24] or sums != struct.unpack(">2I", frame[16:24]):
                return
            number, size_after_commit = struct.unpack(">2I", frame[:8])
            pending[number] = self._log.tell() - PAGE_BYTES
            if size_after_commit:
                self._logged |= pending
                self.count, pending = size_after_commit, {}


def _checksum(content: bytes, order: str, sums: tuple[int, ...]) -> tuple[int, int]:
    first, second = sums
    for a, b in struct.iter_unpack(f"{order}2I", content):
        first = (first + a + second) & 0xFFFFFFFF
        second = (second + b + first) & 0xFFFFFFFF
    return first, second


def _varint(content: bytes, at: int) -> tuple[int, int]:
    """The number, and where it ends. The library's numbers never need the ninth byte."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | content[end] & 127
        if content[end] < 128:
            return value, end + 1
    raise ValueError("too long a number")


def _values(record: bytes, size: int) -> tuple[Any, ...]:
    header_size, at = _varint(record, 0)
    values, start = list[Any](), header_size
    while at < header_size:
        kind, at = _varint(record, at)
        width = (
            (kind - 12) // 2 if kind >= 12 else 8 if kind == 7 else 0 if kind > 7 else _INTEGER_BYTES[kind]
        )
        content, start = record[start : start + width], start + width
        if kind >= 12:
            values.append(content.decode() if kind % 2 else content)
        elif kind == 7:
            values.append(struct.unpack(">d", content)[0])
        else:
            values.append(
                None if kind == 0 else kind - 8 if kind > 7 else int.from_bytes(content, signed=True)
            )
    if not start == size == len(record):
        raise ValueError("not a whole record")
    return tuple(values)
