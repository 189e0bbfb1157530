"""What the parent and the child say to each other, as pickles. Both run the same code."""

from msgspec import Struct

from stillvoice.recognizers.accelerator.work import ModelWork, SpeakerWork, Work
from stillvoice.recognizers.recognizer import JobSpec, WindowResult
from stillvoice.speakers.blocks import Block, BlockResult
from stillvoice.speech.window import Window
from stillvoice_models.devices.discovery import Device

#: Marks the start of the child's replies. A Python start-up hook may have printed text before it.
GREETING = b"stillvoice-accelerator\n"


class Open(Struct):
    """Answered by the Device, or by Missing."""

    device: str


class Prepare(Struct):
    """Load, or compile and check, a job's graphs. Answered by Done."""

    work: Work
    #: Whether to try in spite of a remembered fault, or of too little free memory.
    insist: bool


class Recognize(Struct):
    """Answered by any number of Want and WindowResult, and then by Done."""

    work: ModelWork
    job: JobSpec


class Analyse(Struct):
    """Answered by a BlockResult, and then by Done."""

    work: SpeakerWork
    block: Block


class Feed(Struct):
    """The answer to Want. None ends the job."""

    window: Window | None


class Stop(Struct):
    """Cuts a Recognize or an Analyse short."""


class Busy(Struct):
    #: The child has hung if it says nothing more for this long.
    seconds: float
    compiling: bool = False
    #: The graph that is in the compiler.
    graph: str = ""
    #: Why the compile waits, as a sentence for the user.
    note: str = ""


class Want(Struct):
    """Asks for the next window."""


class Done(Struct): ...


class Failed(Struct):
    """The child's last message. The parent makes one for a child that ends or hangs without it."""

    #: In whole sentences, such as "The NPU stopped answering."
    reason: str
    #: Whether a later job may fare better.
    passing: bool = False
    #: Whether it is a fault of the device that is not on record yet.
    new: bool = False


class Missing(Struct):
    """The answer to Open when there is no such device."""

    advice: str


Request = Open | Prepare | Recognize | Analyse | Feed | Stop
Reply = Device | Missing | Busy | Want | WindowResult | BlockResult | Done | Failed
