"""Writes the shape of a picture into a finished Matroska or WebM file, which PyAV has no way to ask for."""

import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from io import BytesIO
from typing import IO

from stillvoice.exports.video.tracks import UnfitError
from stillvoice_models.base.phrases import phrase

_SEGMENT = b"\x18\x53\x80\x67"
_TRACKS = b"\x16\x54\xae\x6b"
_CHECKSUM = b"\xbf"
_VOID = b"\xec"
_EMPTY_VOID_BYTES = 9
_VIDEO = b"\xe0"
_STEREO_MODE = b"\x53\xb8"
_DISPLAY_WIDTH = b"\x54\xb0"
_DISPLAY_HEIGHT = b"\x54\xba"
_DISPLAY_UNIT = b"\x54\xb2"
#: The pixels that are stored, and those that are cropped on either side.
_ACROSS = b"\xb0", b"\x54\xcc", b"\x54\xdd"
_DOWN = b"\xba", b"\x54\xbb", b"\x54\xaa"
_FINEST_RATIO = 4096

#: An element's ID and its contents.
Element = tuple[bytes, bytes]


def set_pixel_shapes(file: IO[bytes], shapes: Sequence[Fraction | None]) -> None:
    """`shapes` has one for each picture.

    Nothing else in the file may move. FFmpeg gives each track's size eight bytes, and those make the room.
    """
    file.seek(0)
    while (head := _head(file))[0] != _TRACKS:
        file.seek(0 if head[0] == _SEGMENT else head[1], 1)
    start, old = file.tell(), file.read(head[1])
    waiting, tracks = iter(shapes), []
    for name, entry in _elements(old):
        if name != _CHECKSUM:
            parts = [
                (n, _shaped(part, next(waiting)) if n == _VIDEO else part) for n, part in _elements(entry)
            ]
            tracks.append((name, b"".join(_written(*part) for part in parts)))
    checked = old.startswith(_CHECKSUM)
    room = len(old) - checked * len(_written(_CHECKSUM, bytes(4)))
    if (spare := room - _length(tracks)) >= _EMPTY_VOID_BYTES:
        tracks.append((_VOID, bytes(spare - _EMPTY_VOID_BYTES)))
    spare, new = room - _length(tracks), b""
    for track in tracks:
        widened = _written(*track, spare)
        spare -= len(widened) - _length([track])
        new += widened
    if len(new) != room:
        raise UnfitError(phrase("This kind of file can't hold the shape of this picture."))
    file.seek(start)
    file.write(checked * _written(_CHECKSUM, zlib.crc32(new).to_bytes(4, "little")) + new)


def _length(elements: Sequence[Element]) -> int:
    return sum(len(_written(*element)) for element in elements)


def _shaped(video: bytes, shape: Fraction | None) -> bytes:
    parts = dict(_elements(video))
    # A picture for two eyes has its shape from its mode.
    if not shape or any(parts.get(_STEREO_MODE, b"")):
        return video
    width, height = (
        int.from_bytes(parts[stored]) - sum(int.from_bytes(parts.get(side, b"")) for side in sides)
        for stored, *sides in (_ACROSS, _DOWN)
    )
    ratio = (shape * width / height).limit_denominator(_FINEST_RATIO)
    # The size nearest to the stored one that has exactly this ratio.
    times = max(1, round(height / ratio.denominator))
    parts.pop(_DISPLAY_UNIT, None)
    parts[_DISPLAY_WIDTH], parts[_DISPLAY_HEIGHT] = (_number(times * n) for n in ratio.as_integer_ratio())
    return b"".join(_written(*part) for part in parts.items())


def _number(value: int) -> bytes:
    return value.to_bytes(value.bit_length() // 8 + 1)


def _head(file: IO[bytes]) -> tuple[bytes, int]:
    """An element's ID and size. In both, the first bit that is set gives the length."""

    def field() -> bytes:
        first = file.read(1)
        return first + file.read(8 - first[0].bit_length())

    name, size = field(), field()
    return name, int.from_bytes(size) - (1 << 7 * len(size))


def _elements(contents: bytes) -> Iterator[Element]:
    file = BytesIO(contents)
    while file.tell() < len(contents):
        name, size = _head(file)
        yield name, file.read(size)


def _written(name: bytes, contents: bytes, spare: int = 0) -> bytes:
    """Its size takes as few bytes as it can, and as many of the `spare` ones as it may."""
    width = min(8, ((len(contents) + 1).bit_length() + 6) // 7 + max(0, spare))
    return name + (len(contents) + (1 << 7 * width)).to_bytes(width) + contents
