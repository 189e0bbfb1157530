"""What turns windows into text. Every engine and device sits behind this one interface."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Protocol

from stillvoice.decoding.language import LanguageSpan
from stillvoice.options import Options
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice, Segment
from stillvoice_models.base.progress import Monitor


@dataclass(frozen=True)
class Job:
    options: Options
    #: The length of the audio where known. It chooses the graphs' shapes.
    seconds: float | None = None
    #: The languages of the windows that are already done, in order.
    languages: tuple[LanguageSpan, ...] = ()


@dataclass(frozen=True)
class WindowResult:
    #: The window's end, like every time here, on the recording's clock.
    end: float
    segments: tuple[Segment, ...]
    device: str
    languages: tuple[LanguageSpan, ...] = ()
    notices: tuple[Notice, ...] = ()


class Recognizer(Protocol):
    model_name: str
    #: Changes whenever the model or the engine does, so that no journal mixes two.
    fingerprint: str
    #: The device that would take a window now.
    device: str
    #: The longest window that the model takes.
    window_seconds: float

    def check(self, options: Options) -> None:
        """Raise OptionError if these options can't be served."""

    def recognize(
        self, job: Job, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        """Exactly one result for each window, in order. It may read some windows ahead."""

    def close(self) -> None: ...
