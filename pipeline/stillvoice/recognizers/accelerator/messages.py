"""What the parent and the child say to each other, as pickles. Both run the same code."""

from dataclasses import dataclass
from pathlib import Path

from stillvoice.recognizers.accelerator.required_graphs import RequiredGraphs
from stillvoice.recognizers.recognizer import Job, WindowResult
from stillvoice.speech.window import Window
from stillvoice_models.devices.discovery import Device

#: The child's first line. What comes before it was printed by someone's start-up hook.
GREETING = b"stillvoice-accelerator\n"


@dataclass(frozen=True)
class Open:
    """Answered by Found."""

    device: str


@dataclass(frozen=True)
class Prepare:
    """Load, or compile and check, a job's graphs. Answered by Done."""

    model_folder: Path
    fingerprint: str
    required: RequiredGraphs
    #: Whether to try in spite of a remembered fault.
    insist: bool


@dataclass(frozen=True)
class Run:
    """Answered by any number of Want and WindowResult, and then by Done."""

    job: Job


@dataclass(frozen=True)
class Feed:
    """The answer to Want. None ends the job."""

    window: Window | None


@dataclass(frozen=True)
class Stop:
    """Cuts a Run short."""


@dataclass(frozen=True)
class Found:
    device: Device


@dataclass(frozen=True)
class Busy:
    #: The child has hung if it says nothing more for this long.
    seconds: float
    compiling: bool = False


@dataclass(frozen=True)
class Want:
    """Asks for the next window."""


@dataclass(frozen=True)
class Done:
    pass


@dataclass(frozen=True)
class Failed:
    """The child's last message."""

    #: Follows "The NPU", as in "failed its self-check".
    reason: str


@dataclass(frozen=True)
class Missing:
    """The answer to Open when there is no such device."""

    advice: str


Request = Open | Prepare | Run | Feed | Stop
Reply = Found | Missing | Busy | Want | WindowResult | Done | Failed
