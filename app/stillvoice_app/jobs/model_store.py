"""The model store as the window sees it: listed and changed by a worker of its own."""

from PySide6.QtCore import QObject, Signal

from stillvoice import Progress
from stillvoice_app.processes import messages
from stillvoice_app.processes.client import Worker
from stillvoice_models.store.catalogue import ModelEntry

_Task = messages.ChangeModel | messages.CompileModel | messages.ListModels


class ModelStore(QObject):
    """A second process, so that a download neither waits for a transcription nor holds one up."""

    listed = Signal()
    #: `task` or `progress` changed.
    progressed = Signal()
    #: A task and the name of its model, once `rows` shows its effect.
    completed = Signal(object, str)
    #: A model and the device for which its compile has begun.
    compiling = Signal(str, str)
    problem = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        #: None until the first listing has ended.
        self.rows: list[ModelEntry] | None = None
        #: The two speaker models, which are no row because they can't transcribe.
        self.speakers: ModelEntry | None = None
        #: The first listing's estimate, so that the times shown hold still.
        self.cpu_speed = 1.0
        #: The download, import, packing or removal under way.
        self.task: messages.ChangeModel | None = None
        self.progress: Progress | None = None
        self._waiting: list[_Task] = []
        self._result: str | None = None
        self.worker = Worker(self)
        self.worker.reported.connect(self._on_report)
        self.worker.ended.connect(self._on_end)

    def available(self) -> list[ModelEntry]:
        return [row for row in self.rows or () if row.available]

    def has(self, name: str) -> bool:
        return any(row and row.name == name and row.available for row in (*(self.rows or ()), self.speakers))

    def lacks(self, *names: str) -> bool:
        """Unlike `not has`, it is False until the store has been listed."""
        return self.rows is not None and not all(map(self.has, names))

    def row(self, name: str) -> ModelEntry | None:
        return next((row for row in self.rows or () if row.name == name), None)

    def bigger_than(self, name: str, *, english: bool, translating: bool = False) -> str | None:
        """The best model on this computer, if it ranks clearly above `name` and can do the task."""
        current = self.row(name)
        larger = [
            row
            for row in self.available()
            if row.name != name
            and (not current or row.abilities.rank > 1.1 * current.abilities.rank)
            and (english or not row.abilities.english_only)
            and (row.abilities.translates or not translating)
        ]
        return max(reversed(larger), key=lambda row: row.abilities.rank).name if larger else None

    def stand_in_for(self, name: str) -> str | None:
        """The model on this computer that is nearest in rank, if possible one for as many languages."""
        wanted = self.row(name)
        rank, english = (wanted.abilities.rank, wanted.abilities.english_only) if wanted else (0, False)
        nearest = sorted(
            self.available(),
            key=lambda row: (row.abilities.english_only > english, abs(row.abilities.rank - rank)),
        )
        return nearest[0].name if nearest else None

    def refresh(self) -> None:
        self.request(messages.ListModels())

    def request(self, task: _Task) -> None:
        if task not in self._waiting and task != self.task:
            self._waiting.append(task)
        if not self.worker.busy:
            self._next()

    def cancel(self) -> None:
        self._waiting.clear()
        if self.task and self._result is None:
            self.worker.cancel()

    def close(self) -> None:
        self._waiting.clear()
        self.worker.stop()

    def _next(self) -> None:
        if not self._waiting:
            self.worker.stop()
            return
        task = self._waiting.pop(0)
        self.task, self.progress = task if isinstance(task, messages.ChangeModel) else None, None
        self.worker.submit(task)
        self.progressed.emit()

    def _on_report(self, report: messages.Progressed) -> None:
        self.progress = report.progress
        self.progressed.emit()

    def _on_end(self, ending: messages.Ending) -> None:
        if isinstance(ending, messages.Done):
            self._result = ending.name
            self.worker.submit(messages.ListModels())
            return
        task, result = self.task, self._result
        self.task = self.progress = self._result = None
        match ending:
            case messages.ModelList(models, cpu_speed, speakers):
                self.cpu_speed = self.cpu_speed if self.rows else cpu_speed
                self.rows, self.speakers = models, speakers
            case messages.Compiling(name, str(device)):
                self.compiling.emit(name, device)
            case messages.Failed(message):
                self.problem.emit(message)
            case messages.Stopped(crashed=True):
                self.problem.emit("Work on the models stopped unexpectedly; try again.")
        self.rows = self.rows or []
        self._next()
        self.listed.emit()
        self.progressed.emit()
        if task and result is not None:
            self.completed.emit(task, result)
