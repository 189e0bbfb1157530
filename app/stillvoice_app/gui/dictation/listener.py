"""From the microphone to a transcript, for one dictation after another. The audio stays in memory."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice import LiveUpdate, Transcript, Word
from stillvoice.live.session import segments_of
from stillvoice_app.capture.microphone import Microphone, find_input
from stillvoice_app.capture.pcm import peak
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import (
    Audio,
    Captioned,
    Dictate,
    Ending,
    Failed,
    Report,
    Stopped,
    Transcribed,
)
from stillvoice_models.base.phrases import phrase

#: A dictation that nobody ends is ended after this long.
MAX_MINUTES = 30
#: The model is freed this long after the last dictation.
IDLE_MINUTES = 5
#: People let go during their last syllable, and the system still holds some sound.
_TAIL_MS = 120
_CRASHED = phrase("The program that writes the text ended unexpectedly; try again.")


@dataclass(eq=False)
class Speech:
    task: Dictate
    #: The window that had the focus at its start.
    focus: int
    #: Takes a problem or the text, in place of that window. It says whether it could.
    receiver: Callable[[str, str], bool] | None = None
    #: Kept so that a worker can start late, or again. The last block of a whole dictation is empty.
    blocks: list[bytes] = field(default_factory=list)
    peak: float = 0.0
    is_cancelled: bool = False
    was_retried: bool = False
    #: Why it was cut short, if it was. It is a phrase, because `stillvoice dictate` prints it in English.
    problem: str = ""


class Listener(QObject):
    changed = Signal()
    level = Signal(float)
    #: The `Speech`, and its `Transcript`, or None if it was cancelled.
    ended = Signal(object, object)
    #: In place of `ended`: the `Speech`, and a `Transcript` of what was recognised until then.
    failed = Signal(object, object)
    microphone_failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        #: The one that the microphone is open for.
        self.speech: Speech | None = None
        #: The worker has the first.
        self._waiting: deque[Speech] = deque()
        self._microphone: Microphone | None = None
        #: What the worker has written of the first in this attempt, and the most in any attempt.
        self._words: list[Word] = []
        self._most = LiveUpdate()
        self.worker = Worker(self)
        self.worker.reported.connect(self._on_report)
        self.worker.ended.connect(self._on_ended)
        self._tail = self._timer(_TAIL_MS, self._release_microphone)
        self._limit = self._timer(MAX_MINUTES * 60_000, self.stop)
        self.idle = self._timer(IDLE_MINUTES * 60_000, self.worker.stop)

    @property
    def listening(self) -> bool:
        return self.speech is not None and not self._tail.isActive()

    @property
    def busy(self) -> bool:
        return any(not speech.is_cancelled for speech in self._waiting)

    def start(self, speech: Speech) -> None:
        """The microphone opens before all else. Raises DeviceError if there is none."""
        self._release_microphone()
        self._microphone = microphone = Microphone(find_input(None), lambda _: None, self)
        microphone.heard.connect(self._on_audio)
        microphone.failed.connect(self._on_microphone_failed)
        microphone.start()
        self.speech = speech
        self._waiting.append(speech)
        self._limit.start()
        self._submit()
        self.changed.emit()

    def stop(self) -> None:
        if self.listening:
            self._tail.start()
            self.changed.emit()

    def cancel(self) -> None:
        """The one that is being spoken, or else all that wait for their text."""
        for speech in [self.speech] if self.speech else self._waiting:
            speech.is_cancelled = True
        if self._waiting and self._waiting[0].is_cancelled:
            self.worker.cancel()
        self._release_microphone()
        self.changed.emit()

    def close(self) -> None:
        self._release_microphone()
        self.worker.stop()
        while self._waiting:
            self.ended.emit(self._take_first(), None)

    def _timer(self, milliseconds: int, run: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(run)
        return timer

    def _release_microphone(self) -> None:
        self._tail.stop()
        self._limit.stop()
        microphone, self._microphone = self._microphone, None
        if microphone:
            microphone.release()
            self._add(b"")
            self.speech = None

    def _on_audio(self, pcm: bytes) -> None:
        if self.speech:
            self._add(pcm)
            self.speech.peak = max(self.speech.peak, level := peak(pcm))
            self.level.emit(level)

    def _add(self, pcm: bytes) -> None:
        if self.speech:
            self.speech.blocks.append(pcm)
            if self._waiting and self.speech is self._waiting[0]:
                self.worker.send(Audio(pcm))

    def _on_microphone_failed(self, message: str) -> None:
        """What was said until then still gets its text."""
        if self.speech:
            self.speech.problem = message
        self._release_microphone()
        self.changed.emit()
        self.microphone_failed.emit(message)

    def _submit(self) -> None:
        while not self.worker.busy and self._waiting and self._waiting[0].is_cancelled:
            self.ended.emit(self._take_first(), None)
        if not self._waiting:
            self.idle.start()
        elif not self.worker.busy:
            self.idle.stop()
            self.worker.submit(self._waiting[0].task)
            for pcm in self._waiting[0].blocks:
                self.worker.send(Audio(pcm))

    def _take_first(self) -> Speech:
        speech = self._waiting.popleft()
        speech.blocks.clear()
        self._words, self._most = [], LiveUpdate()
        return speech

    def _on_report(self, report: Report) -> None:
        if isinstance(report, Captioned):
            self._words += report.update.confirmed
            if len(self._words) > len(self._most.confirmed):
                self._most = replace(report.update, confirmed=tuple(self._words))

    def _on_ended(self, ending: Ending) -> None:
        speech, recognised = self._waiting[0], self._most
        if isinstance(ending, Stopped) and not (speech.is_cancelled or speech.was_retried):
            speech.was_retried, self._words = True, []
            return self._submit()
        if speech is self.speech:
            self._release_microphone()
        self._take_first()
        self.changed.emit()
        if speech.is_cancelled:
            self.ended.emit(speech, None)
        elif isinstance(ending, Transcribed):
            self.ended.emit(speech, ending.transcript)
        else:
            self.worker.stop()
            speech.problem = ending.message if isinstance(ending, Failed) else _CRASHED
            self.failed.emit(speech, _transcript_of(recognised))
        self._submit()


def _transcript_of(update: LiveUpdate) -> Transcript:
    words, language = list(update.confirmed), update.language
    seconds = words[-1].end if words else 0.0
    return Transcript(segments_of(words, language), language=language, duration=seconds, model=update.model)
