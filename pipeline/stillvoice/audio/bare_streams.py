"""Finds where frames were destroyed in MP3, AAC and AC-3 streams, which have no clock to say how many."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import BinaryIO

from stillvoice.audio import structure

TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICS")
_CHUNK = 1 << 20
_HEADER = 7
#: Fewer frames in a row may be noise that looks like frames.
_SHORTEST_RUN = 8
#: In seconds. Stray bytes that would hold less are no lost frame.
_LEAST_LOSS = 0.01
#: In bytes: encoders differ on whether their count takes in the first frame and the last tag.
_COUNT_SLACK = 2000
_LONGEST_FRAME = 2000
_OPENING_TAG = re.compile(rb"ID3[\x02-\x04]\x00")
_SYNC = re.compile(rb"\xff[\xe2-\xfd]|\x0b\x77")

_MPEG_RATES = (44100, 48000, 32000)
_MPEG1_LAYER2_KILOBITS = (32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384)
_MPEG1_LAYER3_KILOBITS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG2_KILOBITS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_AAC_RATES = (96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350)
_AC3_RATES = (48000, 44100, 32000)
_AC3_KILOBITS = (*_MPEG1_LAYER3_KILOBITS, 384, 448, 512, 576, 640)

#: The bytes and seconds of the frame that a header opens; None if it is no header.
_Frame = tuple[int, float] | None


@dataclass
class Run:
    """Frames that follow each other without a loss."""

    start: int
    stop: int
    seconds: float = 0.0
    #: The sound that was destroyed between this run and the next.
    lost_seconds: float = 0.0
    frame_bytes: int = 0


def runs_between_losses(file: BinaryIO, codec: str) -> list[Run]:
    """They cover all of the file but its losses. Nothing if there is no loss."""
    if codec not in _PARSERS:
        return []
    runs: list[Run] = []
    for run in _runs(file, _PARSERS[codec]):
        if runs and not _is_loss(file, runs[-1], run):
            runs[-1].stop = run.stop
            runs[-1].seconds += run.seconds
            runs[-1].frame_bytes += run.frame_bytes
        else:
            runs.append(run)
    if len(runs) < 2:
        return []
    for run, following in pairwise(runs):
        run.lost_seconds = _estimated_loss(run, following)
    if (stated := _stated_loss(file, runs)) is not None:
        factor = stated / sum(run.lost_seconds for run in runs)
        for run in runs:
            run.lost_seconds *= factor
    runs[0].start, runs[-1].stop = 0, file.seek(0, os.SEEK_END)
    return runs


def _is_loss(file: BinaryIO, before: Run, after: Run) -> bool:
    """Files that were joined have tags between them, the first of which may cut a frame short."""
    start = file.seek(max(before.start, before.stop - _LONGEST_FRAME))
    edge = file.read(before.stop - start + 8)
    is_tag = edge[-8:].startswith(TAGS) or _OPENING_TAG.search(edge)
    return not is_tag and _estimated_loss(before, after) >= _LEAST_LOSS


def _estimated_loss(before: Run, after: Run) -> float:
    """Exact at a constant bit rate."""
    seconds_a_byte = (before.seconds + after.seconds) / (before.frame_bytes + after.frame_bytes)
    return (after.start - before.stop) * seconds_a_byte


def _stated_loss(file: BinaryIO, runs: list[Run]) -> float | None:
    """By the count of frames in an MP3's first, if the file is still as long as that frame says."""
    frames, size = structure.mp3_counts(file)
    file.seek(runs[0].start)
    first = _mpeg(file.read(_HEADER))
    if first and sum(run.frame_bytes for run in runs) - _COUNT_SLACK < size < runs[-1].stop + _COUNT_SLACK:
        return max(0.0, (frames + 1) * first[1] - sum(run.seconds for run in runs)) if frames else None
    return None


def _runs(file: BinaryIO, parse: Callable[[bytes], _Frame]) -> Iterator[Run]:
    size, base, chunk = file.seek(0, os.SEEK_END), 0, b""
    start = offset = frames = 0
    seconds = 0.0
    while start + _HEADER <= size:
        if not base <= offset <= base + len(chunk) - _HEADER:
            base = file.seek(offset)
            chunk = file.read(_CHUNK).ljust(_HEADER, b"\0")
        if frame := parse(chunk[offset - base : offset - base + _HEADER]):
            offset, seconds, frames = offset + frame[0], seconds + frame[1], frames + 1
            continue
        if frames >= _SHORTEST_RUN and seconds:
            yield Run(start, offset, seconds, frame_bytes=offset - start)
        elif frames:
            offset = start + 1
        else:
            found = _SYNC.search(chunk, offset - base + 1)
            offset = base + (found.start() if found else len(chunk) - 1)
        start, seconds, frames = offset, 0.0, 0


def _mpeg(header: bytes) -> _Frame:
    return _mpeg_frame(header[:3])


@lru_cache(1024)
def _mpeg_frame(header: bytes) -> _Frame:
    version, layer = header[1] >> 3 & 3, 4 - (header[1] >> 1 & 3)
    bit_rate, rate, padding = header[2] >> 4, header[2] >> 2 & 3, header[2] >> 1 & 1
    if header < b"\xff\xe0" or version == 1 or layer not in (2, 3) or bit_rate in (0, 15) or rate == 3:
        return None
    if version == 3:
        samples, kilobits = 1152, _MPEG1_LAYER3_KILOBITS if layer == 3 else _MPEG1_LAYER2_KILOBITS
    else:
        samples, kilobits = 576 if layer == 3 else 1152, _MPEG2_KILOBITS
    hertz = _MPEG_RATES[rate] // {3: 1, 2: 2, 0: 4}[version]
    return samples * 125 * kilobits[bit_rate - 1] // hertz + padding, samples / hertz


def _adts(header: bytes) -> _Frame:
    rate, size = header[2] >> 2 & 15, int.from_bytes(header[3:6]) >> 5 & 0x1FFF
    if header[0] != 0xFF or header[1] & 0xF6 != 0xF0 or rate >= len(_AAC_RATES) or size < _HEADER:
        return None
    return size, 1024 * (1 + (header[6] & 3)) / _AAC_RATES[rate]


def _ac3(header: bytes) -> _Frame:
    rate, code, is_enhanced = header[4] >> 6, header[4] & 63, header[5] >> 3 > 10
    if not header.startswith(b"\x0b\x77") or rate == 3:
        return None
    hertz = _AC3_RATES[rate]
    if is_enhanced:
        # Further substreams hold more channels of the same moment.
        blocks = (1, 2, 3, 6)[code >> 4] if header[2] >> 3 in (0, 16) else 0
        return 2 * (1 + (int.from_bytes(header[2:4]) & 0x7FF)), 256 * blocks / hertz
    if code // 2 >= len(_AC3_KILOBITS):
        return None
    return 2 * (96_000 * _AC3_KILOBITS[code // 2] // hertz + (code & 1 if rate == 1 else 0)), 1536 / hertz


_PARSERS = {"mp2": _mpeg, "mp3": _mpeg, "aac": _adts, "ac3": _ac3, "eac3": _ac3}
