"""One recording's place in the queue."""

import secrets
import zlib
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from stillvoice import Segment
from stillvoice.editing.operations import Stretch
from stillvoice_app.jobs.time_left import TimeLeft
from stillvoice_app.processes.messages import Status
from stillvoice_app.settings import Recipe


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PAUSED = "paused"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def going(self) -> bool:
        return self in (State.WAITING, State.RUNNING)

    @property
    def stopped(self) -> bool:
        return self in (State.FAILED, State.CANCELLED)


@dataclass
class Reported:
    """What the worker has said about the current attempt."""

    phase: str = "starting"
    phase_fraction: float | None = None
    device: str = ""
    #: Why the phase waits, if it does.
    note: str = ""
    status: Status = field(default_factory=Status)
    segments: list[Segment] = field(default_factory=list)
    time_left: TimeLeft = field(default_factory=TimeLeft)


@dataclass(eq=False)
class Job:
    media: Path
    recipe: Recipe
    title: str
    #: The library entry that this job redoes: a passage of it if the options have an end, else all.
    redo_of: int | None = None
    state: State = State.WAITING
    #: Why it failed.
    message: str = ""
    fraction: float = 0.0
    #: When the first attempt began, as a Unix time.
    started: float | None = None
    #: What the settings said when it was added. Retry takes over what has changed since.
    added_with: Recipe | None = None
    #: Crashes since the job last got further.
    crashes: int = 0
    reported: Reported = field(default_factory=Reported)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    #: What a passage replaces, if each channel or track is a speaker.
    stretches: tuple[Stretch, ...] = ()

    @property
    def work(self) -> tuple[object, ...]:
        """Equal for jobs that would do the same."""
        return self.media, self.recipe, self.redo_of, self.stretches

    @property
    def attempt(self) -> str:
        """Names this try at it, however often that is interrupted. Empty until it starts."""
        return f"{self.started!r}-{zlib.crc32(ascii(self.media).encode()):x}" if self.started else ""
