"""One recording at a time: the microphone, its file and its captions."""

from enum import Enum, auto

from PySide6.QtCore import QObject, Signal
from PySide6.QtMultimedia import QAudioDevice

from stillvoice import LiveUpdate, StillvoiceError
from stillvoice.library import Library
from stillvoice_app.base.locale import tr
from stillvoice_app.capture.call import Call
from stillvoice_app.capture.microphone import Microphone
from stillvoice_app.capture.pcm import channel, mixed, peak
from stillvoice_app.capture.takes import Take
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import Audio, Caption, Captioned, CaptionsReady, Done, Ending, Failed
from stillvoice_models.base.phrases import sentences


class State(Enum):
    IDLE = auto()
    RECORDING = auto()
    #: The microphone is off, and the captions are reaching the end.
    FINISHING = auto()


class Recorder(QObject):
    changed = Signal()
    #: The newest peak of the microphone, and in a call of the computer's sound, from 0 to 1.
    level = Signal(float)
    far_level = Signal(float)
    updated = Signal(object)
    problem = Signal(object)
    #: The new entry's id, or None if there is none.
    ended = Signal(object)

    def __init__(self, library: Library, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State.IDLE
        self.loading = self.call = False
        self.lag = 0.0
        self.language: str | None = None
        self._library = library
        self._take: Take | None = None
        self._microphone: Microphone | None = None
        self.captions = Worker(self)
        self.captions.reported.connect(self._on_report)
        self.captions.ended.connect(self._on_captions_ended)

    @property
    def busy(self) -> bool:
        return self.state != State.IDLE

    @property
    def seconds(self) -> float:
        return self._take.audio.seconds if self._take else 0.0

    @property
    def paused(self) -> bool:
        return self.state == State.RECORDING and bool(self._microphone and self._microphone.paused)

    @property
    def marks(self) -> list[float]:
        return self._take.marks if self._take else []

    def listen(self, device: QAudioDevice | None, *, call: bool = False) -> None:
        """Before a recording, report the levels and keep nothing. None lets go of the microphone."""
        if self.state != State.IDLE:
            return
        self._release_microphone()
        if device:
            self.call = call
            self._microphone = (Call if call else Microphone)(device, lambda _: None, self)
            self._microphone.paused = True
            self._microphone.overheard.connect(self._show_levels)
            self._microphone.start()

    def toggle_pause(self) -> None:
        """What is said in a pause reaches neither the file nor the captions."""
        if self.state == State.RECORDING and self._microphone:
            self._microphone.paused = not self._microphone.paused
            self.changed.emit()

    def mark(self) -> None:
        if self.state == State.RECORDING and self._take:
            self._take.mark()
            self.changed.emit()

    def start(self, device: QAudioDevice, captions: Caption | None, *, call: bool = False) -> None:
        """Audio is kept from this moment, while the model still loads. Without `captions` it is all."""
        if self.state != State.IDLE:
            return
        self._release_microphone()
        try:
            self._take = Take(captions.recipe.model if captions else "", call=call)
        except StillvoiceError as error:
            self.problem.emit(str(error))
            return
        self.state, self.loading, self.lag, self.language = State.RECORDING, bool(captions), 0.0, None
        self.call = call
        self._microphone = (Call if call else Microphone)(device, self._take.audio.write, self)
        if isinstance(self._microphone, Call):
            self._microphone.warned.connect(self.problem)
        self._microphone.heard.connect(self._on_audio)
        self._microphone.overheard.connect(self._show_levels)
        self._microphone.failed.connect(self._on_microphone_failed)
        self._microphone.start()
        if captions:
            self.captions.submit(captions)
        self.changed.emit()

    def stop(self) -> None:
        if self.state != State.RECORDING:
            return
        self._release_microphone()
        if self.captions.busy and self.seconds:
            self.state = State.FINISHING
            self.captions.send(Audio(b""))
            self.changed.emit()
        else:
            self.save_now()

    def save_now(self, *, complete: bool = False) -> None:
        """Keep all the audio, without waiting for the rest of the captions."""
        self._release_microphone()
        self.captions.stop()
        take, self._take = self._take, None
        if take is None:
            return
        self.state, entry_id = State.IDLE, None
        try:
            entry_id = take.store(self._library, complete=complete)
        except StillvoiceError as error:
            kept = tr("The recording is in {file}, and is added at the next start.", file=take.audio.path)
            self.problem.emit(sentences(str(error), kept))
        self.changed.emit()
        self.ended.emit(entry_id)

    def _release_microphone(self) -> None:
        microphone, self._microphone = self._microphone, None
        if microphone:
            microphone.release()

    def _on_audio(self, pcm: bytes) -> None:
        self.captions.send(Audio(mixed(pcm) if self.call else pcm))
        self._show_levels(pcm)

    def _show_levels(self, pcm: bytes) -> None:
        self.level.emit(peak(channel(pcm, 0) if self.call else pcm))
        if self.call:
            self.far_level.emit(peak(channel(pcm, 1)))

    def _on_microphone_failed(self, message: str) -> None:
        self.problem.emit(sentences(message, tr("What was recorded is kept.") if self.seconds else ""))
        self.stop()

    def _on_report(self, report: CaptionsReady | Captioned) -> None:
        if isinstance(report, CaptionsReady):
            self.loading = False
            self.changed.emit()
        elif self._take:
            self._take.add(report.update)
            for notice in report.update.notices:
                self.problem.emit(notice.message)
            self.lag, self.language = report.update.lag, report.update.language
            self.updated.emit(report.update)

    def _on_captions_ended(self, ending: Ending) -> None:
        self.captions.stop()
        self.loading, complete = False, isinstance(ending, Done)
        if not complete:
            why = (
                ending.message
                if isinstance(ending, Failed)
                else tr("The program that makes the captions ended unexpectedly.")
            )
            self.problem.emit(sentences(tr("The captions stopped, but no audio is lost."), why))
            self.updated.emit(LiveUpdate())
        if self.state == State.FINISHING:
            self.save_now(complete=complete)
        else:
            self.changed.emit()
