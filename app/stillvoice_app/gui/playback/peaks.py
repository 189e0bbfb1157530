"""The recording's loudness, read a few minutes at a time and only where it is looked at."""

import threading
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from stillvoice_app.base.background import Background

#: Finer than a video's frames, for setting subtitles by.
PEAKS_PER_SECOND = 100
TILE_SECONDS = 180
_TILE_PEAKS = PEAKS_PER_SECOND * TILE_SECONDS

#: A tile's peaks from 0 to 255, and the length of the whole recording if it is known.
Tile = tuple[bytes, float | None]


class Peaks(QObject):
    changed = Signal()
    #: The recording's length in seconds.
    measured = Signal(float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._background = Background(self)
        self._media: Path | None = None
        self._track: int | None = None
        self._tiles: dict[int, bytes] = {}
        self._stop = threading.Event()

    def open(self, media: Path | None, track: int | None = None) -> None:
        self._stop.set()
        self._background.abandon()
        self._media, self._track, self._tiles, self._stop = media, track, {}, threading.Event()
        self.changed.emit()

    def between(self, start: float, end: float) -> bytes:
        """Peaks for a stretch of time. Those not read yet are 0, and `changed` follows when they are."""
        first, last = int(start * PEAKS_PER_SECOND), int(end * PEAKS_PER_SECOND)
        numbers = range(first // _TILE_PEAKS, max(first, last - 1) // _TILE_PEAKS + 1)
        missing = [number for number in numbers if number not in self._tiles]
        if missing and self._media and not self._background.busy:
            read = partial(read_tile, self._media, self._track, missing[0], self._stop)
            arrived = partial(self._arrived, missing[0])
            # A tile that can't be read is drawn flat; the player says what is wrong with the file.
            self._background.run(read, arrived, lambda _: arrived((b"", None)))
        joined = b"".join(self._tiles.get(number, b"").ljust(_TILE_PEAKS, b"\0") for number in numbers)
        return joined[first % _TILE_PEAKS :][: last - first]

    def _arrived(self, number: int, tile: Tile) -> None:
        self._tiles[number], duration = tile
        if duration:
            self.measured.emit(duration)
        self.changed.emit()


def read_tile(media: Path, track: int | None, number: int, stop: threading.Event) -> Tile:
    import numpy as np

    from stillvoice.audio import SAMPLE_RATE
    from stillvoice.audio.reading import open_audio

    audio = open_audio(media, start=number * TILE_SECONDS, end=(number + 1) * TILE_SECONDS, track=track)
    step = SAMPLE_RATE // PEAKS_PER_SECOND
    rest = np.zeros(0, np.float32)
    parts = [rest]
    with closing(audio.blocks()) as blocks:
        for block in blocks:
            if stop.is_set():
                break
            samples = np.concatenate([rest, block])
            whole = len(samples) // step * step
            parts.append(np.abs(samples[:whole]).reshape(-1, step).max(axis=1))
            rest = samples[whole:]
    peaks = np.nan_to_num(np.concatenate(parts))
    # Scaled to the loud speech, not to one door slam; the floor keeps hiss from looking like speech.
    loud = max(0.03, float(np.percentile(peaks, 99))) if len(peaks) else 1.0
    return (np.minimum(peaks / loud, 1.0) * 255).astype(np.uint8).tobytes(), audio.duration
