"""One recording's place in the queue."""

import secrets
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from stillvoice.options import Options
from stillvoice.transcript import Notice, Segment
from stillvoice_app.jobs.time_left import TimeLeft
from stillvoice_app.settings import Settings


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PAUSED = "paused"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Recipe:
    """How to transcribe. Fixed when a job is added, so that it resumes with the same options."""

    model: str
    device: str
    options: Options

    @classmethod
    def of(cls, settings: Settings) -> "Recipe":
        return cls(settings.model, settings.device, settings.options())


@dataclass
class Run:
    """What the worker has said about the current attempt."""

    phase: str = "starting"
    phase_fraction: float | None = None
    device: str = ""
    language: str | None = None
    language_probability: float | None = None
    notices: list[Notice] = field(default_factory=list)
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
    #: Crashes since the job last got further.
    crashes: int = 0
    run: Run = field(default_factory=Run)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
