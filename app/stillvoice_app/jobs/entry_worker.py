"""Work on a transcript that exists: finding or knowing its speakers, or retiming it."""

from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from stillvoice import Progress
from stillvoice.library import Entry
from stillvoice_app.processes import messages
from stillvoice_app.processes.client import Worker

T = TypeVar(
    "T", bound=messages.FindSpeakers | messages.Retime | messages.NameSpeakers | messages.RememberVoice
)


class EntryWorker(QObject, Generic[T]):
    """It has a worker of its own, so that the task never waits behind hours of transcribing."""

    #: `task` or `progress` changed.
    progressed = Signal()
    #: A task, and the worker's `Ending`.
    ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.task: T | None = None
        self.title = ""
        self.progress: Progress | None = None
        self.worker = Worker(self)
        self.worker.reported.connect(self._on_report)
        self.worker.ended.connect(self._on_end)

    def start(self, task: T, title: str) -> None:
        self.task, self.title, self.progress = task, title, None
        self.worker.submit(task)
        self.progressed.emit()

    def cancel_for(self, entry: Entry) -> None:
        if self.task and self.task.entry_id == entry.id:
            self.worker.cancel()

    def _has_more(self) -> bool:
        """Whether another task follows at once."""
        return False

    def _on_report(self, report: messages.Progressed) -> None:
        self.progress = report.progress
        self.progressed.emit()

    def _on_end(self, ending: messages.Ending) -> None:
        task, self.task = self.task, None
        if not self._has_more():
            self.worker.stop()  # whatever its memory holds of the voices goes with it
        self.progressed.emit()
        self.ended.emit(task, ending)
