"""Recording a call: the microphone on the first channel, and what the computer plays on the second."""

import time
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtMultimedia import QAudioDevice

from stillvoice import StillvoiceError
from stillvoice_app.capture.microphone import Microphone
from stillvoice_app.capture.sides import Sides
from stillvoice_app.capture.system_sound import SystemSound
from stillvoice_models.base.phrases import phrase

NO_SYSTEM_SOUND = phrase(
    "The computer's sound can't be recorded just now, so the other side of the call is missing; "
    "check that speakers or headphones are connected. The microphone is still recorded."
)


class Call(Microphone):
    """Its PCM is stereo. It goes on when the computer's sound is lost, but not without the microphone."""

    #: With a sentence for the user.
    warned = Signal(object)
    _lost = Signal()

    def __init__(
        self, device: QAudioDevice, sink: Callable[[bytes], None], parent: QObject | None = None
    ) -> None:
        super().__init__(device, sink, parent)
        self._sides = Sides()
        self._system = SystemSound(self._sides.add_far, self._lost.emit)
        self._lost.connect(self._warn, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        self._system.start()
        super().start()

    def stop(self) -> None:
        super().stop()
        self._system.stop()
        with suppress(StillvoiceError):  # A full disk has ended the capture, and has been reported.
            super().deliver(self._sides.rest())

    def deliver(self, pcm: bytes) -> None:
        super().deliver(self._sides.add_near(pcm, time.monotonic()))

    def _warn(self) -> None:
        self.warned.emit(NO_SYSTEM_SOUND)
