"""One subtitle as it is shown, and where its text comes from."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillvoice.cues.markup import Mark
from stillvoice.cues.pieces import Piece
from stillvoice.transcript import FixedCue


@dataclass(slots=True)
class Cue:
    #: In milliseconds.
    start: int
    end: int
    lines: tuple[str, ...]
    speaker: str
    #: Its words with their times. They spell out the end of `lines`, after any label.
    pieces: Sequence[Piece]
    #: The lowest and the highest index of the segments that it shows.
    segments: tuple[int, int]
    #: Whether it is the first of cues that were cut together. A fixed one stands alone.
    opens: bool = True
    fixed: FixedCue | None = None
    #: The tags of a fixed cue, placed in `text`.
    marks: tuple[Mark, ...] = ()
    #: In an export, the further voices that an imported cue shows.
    replies: tuple["Cue", ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)
