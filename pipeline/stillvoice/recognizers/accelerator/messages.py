"""What the parent and the child say to each other, as pickles. Both run the same code."""

from pathlib import Path

from msgspec import Struct

from stillvoice.recognizers.accelerator.required_graphs import RequiredGraphs
from stillvoice.recognizers.recognizer import Job, WindowResult
from stillvoice.speech.window import Window
from stillvoice_models.devices.discovery import Device

#: The child's first line. What comes before it was printed by someone's start-up hook.
GREETING = b"stillvoice-accelerator\n"


class Open(Struct):
    """Answered by Found."""

    device: str


class Prepare(Struct):
    """Load, or compile and check, a job's graphs. Answered by Done."""

    model_folder: Path
    fingerprint: str
    required: RequiredGraphs
    #: Whether to try in spite of a remembered fault.
    insist: bool


class Run(Struct):
    """Answered by any number of Want and WindowResult, and then by Done."""

    job: Job


class Feed(Struct):
    """The answer to Want. None ends the job."""

    window: Window | None


class Stop(Struct):
    """Cuts a Run short."""


class Found(Struct):
    device: Device


class Busy(Struct):
    #: The child has hung if it says nothing more for this long.
    seconds: float
    compiling: bool = False


class Want(Struct):
    """Asks for the next window."""


class Done(Struct): ...


class Failed(Struct):
    """The child's last message."""

    #: Follows "The NPU", as in "failed its self-check".
    reason: str


class Missing(Struct):
    """The answer to Open when there is no such device."""

    advice: str


Request = Open | Prepare | Run | Feed | Stop
Reply = Found | Missing | Busy | Want | WindowResult | Done | Failed
