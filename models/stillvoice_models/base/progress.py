"""How long work reports progress and learns that it should stop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from stillvoice_models.base.errors import Cancelled

Phase = Literal["downloading", "preparing", "loading", "compiling", "timing", "transcribing", "speakers"]


@dataclass(frozen=True)
class Progress:
    """`done` and `total` count seconds of audio while transcribing or finding speakers, else bytes."""

    phase: Phase
    done: float = 0.0
    total: float | None = None
    device: str | None = None
    #: Why the work is waiting, as a sentence for the user.
    note: str = ""

    @property
    def fraction(self) -> float | None:
        return min(1.0, self.done / self.total) if self.total else None


OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class Monitor:
    on_progress: OnProgress | None = None
    cancel: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def report(self, progress: Progress) -> None:
        self.check()
        if self.on_progress:
            self.on_progress(progress)
