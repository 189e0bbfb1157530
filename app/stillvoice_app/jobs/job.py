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

#: Of a job's progress, for finding speakers after the text.
_SPEAKERS_SHARE = 0.15
#: For each second of a recording, at a CPU speed of 1. It serves until the pass has shown its own pace.
_SPEAKERS_SECONDS = 0.015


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
    device: str = ""
    #: Why the phase waits, if it does.
    note: str = ""
    status: Status = field(default_factory=Status)
    segments: list[Segment] = field(default_factory=list)
    time_left: TimeLeft = field(default_factory=TimeLeft)
    #: The recording's length, once it is known.
    duration: float = 0.0
    speakers_fraction: float = 0.0
    speakers_time_left: TimeLeft = field(default_factory=TimeLeft)


@dataclass(eq=False)
class Job:
    media: Path
    recipe: Recipe
    title: str
    #: The library entry that this job redoes: a passage of it if the options have an end, else all.
    redo_of: int | None = None
    state: State = State.WAITING
    #: Why it failed, as a phrase.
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
    def overall(self) -> float:
        """How far it has got with the text and the speakers together."""
        share = _SPEAKERS_SHARE if self.recipe.options.tells_voices_apart else 0.0
        return (1 - share) * self.fraction + share * self.reported.speakers_fraction

    def seconds_left(self, cpu_speed: float) -> float | None:
        """Until the transcript is whole. None while there is no telling."""
        reported = self.reported
        speakers = reported.speakers_time_left.seconds
        if speakers is None:
            remaining = (
                reported.duration * (1 - reported.speakers_fraction) * self.recipe.options.tells_voices_apart
            )
            speakers = remaining * _SPEAKERS_SECONDS / cpu_speed
        if reported.phase == "speakers":
            return speakers
        return None if reported.time_left.seconds is None else reported.time_left.seconds + speakers

    @property
    def attempt(self) -> str:
        """Names this try at it, however often that is interrupted. Empty until it starts."""
        return f"{self.started!r}-{zlib.crc32(ascii(self.media).encode()):x}" if self.started else ""
