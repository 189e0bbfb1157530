"""The moments that a cue's edge is drawn to: where words start and end, and where frames do."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from stillvoice.cues.pieces import Piece
from stillvoice.cues.sheet import CueSheet


@dataclass(frozen=True)
class Frames:
    """When a video's pictures change. Times are in milliseconds. Sound alone gets the default steps."""

    rate: float = 25.0
    #: When the first picture shows.
    origin: float = 0.0

    def number(self, time: int) -> int:
        """Of the frame that starts nearest."""
        return round((time - self.origin) * self.rate / 1000)

    def time(self, number: int) -> int:
        """Rounded down, since a cue that starts just after its frame would miss it."""
        return max(0, math.floor(self.origin + number * 1000 / self.rate + 1e-6))

    def stepped(self, time: int, frames: int) -> int:
        """From between two frames, the first step goes to one of them."""
        nearest = self.number(time)
        return self.time(
            nearest + frames - ((self.time(nearest) - time) * frames > 0) * (1 if frames > 0 else -1)
        )


def words_between(sheet: CueSheet, start: int, end: int) -> Iterator[Piece]:
    """Those whose times are known, which those of most imported subtitles are not."""
    for row in range(max(0, sheet.row_at(start) - 1), min(len(sheet.cues), sheet.row_at(end) + 2)):
        if sheet.segments[sheet.span(row).start].words:
            pieces = sheet.cues[row].pieces
            yield from (p for p in pieces if p.label < len(p.text) and p.end >= start and p.start <= end)


def snapped(sheet: CueSheet, time: int, reach: int, frames: Frames | None) -> int:
    """The nearest edge of a word that is within `reach`, and then the nearest frame."""
    edges = [edge for edge in _edges(sheet, time - reach, time + reach) if abs(edge - time) <= reach]
    return on_frame(min(edges, key=lambda edge: abs(edge - time), default=time), frames)


def next_word_edge(sheet: CueSheet, time: int, direction: int, frames: Frames | None) -> int:
    """After (1) or before (-1) a time. Where there is none within two seconds, it goes half a second."""
    edges = (on_frame(edge, frames) for edge in _edges(sheet, time - 2000, time + 2000))
    ahead = [edge for edge in edges if 0 < (edge - time) * direction <= 2000]
    return min(ahead, key=lambda edge: abs(edge - time), default=on_frame(time + 500 * direction, frames))


def on_frame(time: int, frames: Frames | None) -> int:
    return frames.time(frames.number(time)) if frames else max(0, time)


def _edges(sheet: CueSheet, start: int, end: int) -> Iterator[int]:
    return (edge for word in words_between(sheet, start, end) for edge in (word.start, word.end))
