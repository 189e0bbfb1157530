"""Capture through Qt Multimedia, on a thread of its own."""

import time
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QIODevice, QObject, Qt, QThread, QTimer, Signal
from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QAudioSource, QMediaDevices

from stillvoice import DeviceError, StillvoiceError
from stillvoice_app.capture.conversion import Converter
from stillvoice_app.capture.pulse import RemovalWatcher, lost_sources
from stillvoice_models.base.phrases import phrase

NO_MICROPHONE = phrase(
    "No microphone was found; plug one in, and check that the system lets programs use it."
)
MUTED = phrase("The microphone hears nothing. Check that it is not muted, and that programs may use it.")
#: Below this peak an input is muted, not just in a quiet room.
MUTED_PEAK = 1e-4
_SAMPLE_TYPES = {"UInt8": "uint8", "Int16": "int16", "Int32": "int32", "Float": "float32"}  # untranslated
_POLL_MS = 20
_BUFFER_MICROSECONDS = 4_000_000
#: An input that delivers nothing for this long, not even silence, is gone.
_STALL_SECONDS = 6.0


def inputs() -> list[QAudioDevice]:
    """The default first. It needs a QCoreApplication."""
    devices = QMediaDevices.audioInputs()
    lost = lost_sources() if devices else set()
    present = [device for device in devices if bytes(device.id().data()) not in lost]
    return sorted(present, key=lambda device: not device.isDefault())


def find_input(wanted: str | None) -> QAudioDevice:
    """By its number in `inputs`, counted from 1, or by part of its name, as the command line asks."""
    if not (devices := inputs()):
        raise DeviceError(NO_MICROPHONE)
    if not wanted:
        return devices[0]
    text = wanted.casefold()
    matches = (
        [device for number, device in enumerate(devices, 1) if text == str(number)]
        or [device for device in devices if text == device.description().casefold()]
        or [device for device in devices if text in device.description().casefold() and not text.isdigit()]
    )
    if len(matches) != 1:
        listed = "; ".join(f"{number}: {device.description()}" for number, device in enumerate(devices, 1))
        problem = "Several microphones match" if matches else "No microphone matches"  # untranslated
        raise DeviceError(f"{problem} {wanted!r}; choose one by its number ({listed}).")  # untranslated
    return matches[0]


class Microphone(QObject):
    """Calls `sink` with PCM on the capture thread, from `start` until `stop` or a failure."""

    #: The PCM that `sink` took, on this object's thread.
    heard = Signal(bytes)
    #: The PCM that it did not take, while `paused`.
    overheard = Signal(bytes)
    #: At most once, with a sentence for the user. Capture has ended.
    failed = Signal(object)
    _delivered = Signal(bytes)
    _dropped = Signal(bytes)

    def __init__(
        self, device: QAudioDevice, sink: Callable[[bytes], None], parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self._device, self._sink = device, sink
        self._running = self.paused = False
        self._dropped.connect(self.overheard, Qt.ConnectionType.QueuedConnection)
        self._capture = _Capture(device, self.deliver)
        self._delivered.connect(self.heard, Qt.ConnectionType.QueuedConnection)
        self._capture.failed.connect(self._fail, Qt.ConnectionType.QueuedConnection)
        self._devices = QMediaDevices(self)
        self._devices.audioInputsChanged.connect(self._check_presence)
        self._watcher = RemovalWatcher(self)
        self._watcher.removed.connect(self._check_presence, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        self._running = True
        self._watcher.start()
        self._capture.start(QThread.Priority.HighPriority)

    def stop(self) -> None:
        """`sink` has all the audio when this returns."""
        self._running = False
        self._capture.requestInterruption()
        self._capture.wait()
        self._watcher.stop()

    def release(self) -> None:
        """Stop for good. `heard` has been emitted with all the audio when this returns."""
        self.stop()
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)
        self.deleteLater()

    def deliver(self, pcm: bytes) -> None:
        """Called on the capture thread."""
        if pcm and self.paused:
            self._dropped.emit(pcm)
        elif pcm:
            self._sink(pcm)
            self._delivered.emit(pcm)

    def _check_presence(self) -> None:
        # Some systems quietly go on with another microphone, which nobody chose.
        if all(device.id() != self._device.id() for device in inputs()):
            self._fail(_lost(self._device))

    def _fail(self, message: str) -> None:
        if self._running:
            self.stop()
            self.failed.emit(message)


class _Capture(QThread):
    failed = Signal(object)

    def __init__(self, device: QAudioDevice, sink: Callable[[bytes], None]) -> None:
        super().__init__()
        self._device, self._sink = device, sink
        self._last_data = 0.0

    def run(self) -> None:
        # The card's own format, since not every system converts.
        layout = self._device.preferredFormat()
        if layout.sampleFormat().name not in _SAMPLE_TYPES:
            layout.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        source = QAudioSource(self._device, layout)
        source.setBufferSize(layout.bytesForDuration(_BUFFER_MICROSECONDS))
        stream = source.start() if layout.isValid() else None
        if stream is None or source.error().name != "NoError":
            self.failed.emit(
                phrase(
                    "The microphone {name} can't be opened; close other programs that "
                    "use it, and check that the system lets programs use the microphone.",
                    name=self._device.description(),
                )
            )
            return
        converter = Converter(
            layout.sampleRate(), layout.channelCount(), _SAMPLE_TYPES[layout.sampleFormat().name]
        )
        self._last_data = time.monotonic()
        timer = QTimer(interval=_POLL_MS)
        timer.timeout.connect(
            lambda: self._poll(source, stream, converter), Qt.ConnectionType.DirectConnection
        )
        timer.start()
        self.exec()
        timer.stop()
        timer.timeout.disconnect()
        source.stop()

    def _poll(self, source: QAudioSource, stream: QIODevice, converter: Converter) -> None:
        ending = self.isInterruptionRequested()
        try:
            if source.state().name == "StoppedState":
                raise DeviceError(_lost(self._device))
            if pcm := converter.convert(bytes(stream.readAll().data())):
                self._last_data = time.monotonic()
                self._sink(pcm)
            elif time.monotonic() - self._last_data > _STALL_SECONDS:
                raise DeviceError(_lost(self._device))
        except StillvoiceError as error:
            self.failed.emit(str(error))
            ending = True
        if ending:
            self.quit()


def _lost(device: QAudioDevice) -> str:
    return phrase(
        "The microphone {name} was unplugged or stopped working; reconnect it or choose another.",
        name=device.description(),
    )
