"""The model store as the window sees it: listed and changed by a worker of its own."""

from PySide6.QtCore import QObject, Signal

from stillvoice import Progress
from stillvoice.recognizers.lineup import NoAbleModel, automatic
from stillvoice_app.processes import messages
from stillvoice_app.processes.client import Worker
from stillvoice_app.settings import Recipe
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.store.catalogue import SPEAKERS, ModelEntry

_Task = messages.ChangeModel | messages.CompileModel | messages.ListModels


class ModelStore(QObject):
    """A second process, so that a download neither waits for a transcription nor holds one up."""

    listed = Signal()
    #: `task` or `progress` changed.
    progressed = Signal()
    #: A task and the name of its model, once `rows` shows its effect.
    completed = Signal(object, str)
    #: A task that failed or was cancelled.
    abandoned = Signal(object)
    #: A model and the device for which its compile has begun.
    compiling = Signal(str, str)
    problem = Signal(object)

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

    def used_by(self, recipe: Recipe) -> tuple[str, ...]:
        """The speech models that would write its text. None, if the automatic choice finds none that can."""
        if not recipe.is_automatic:
            return (recipe.model,)
        try:
            lineup = automatic(self.rows or (), recipe.options)
        except NoAbleModel:
            return ()
        return (lineup.model, lineup.second) if lineup.second else (lineup.model,)

    def can_write(self, recipe: Recipe) -> bool:
        """Whether its speech models are here."""
        return bool(names := self.used_by(recipe)) and all(map(self.has, names))

    def can_run(self, recipe: Recipe) -> bool:
        return self.can_write(recipe) and (self.has(SPEAKERS) or not recipe.options.tells_voices_apart)

    def lacks(self, recipe: Recipe) -> bool:
        """Unlike `not can_run`, it is False until the store has been listed."""
        return self.rows is not None and not self.can_run(recipe)

    def row(self, name: str) -> ModelEntry | None:
        return next((row for row in self.rows or () if row.name == name), None)

    def refresh(self) -> None:
        self.request(messages.ListModels())

    def request(self, task: _Task) -> None:
        if task not in self._waiting and task != self.task:
            self._waiting.append(task)
        if not self.worker.busy:
            self._next()

    def is_downloading(self, name: str) -> bool:
        return messages.ChangeModel("download", name) in (self.task, *self._waiting)

    def cancel(self) -> None:
        dropped, self._waiting = self._waiting, []
        for task in dropped:
            if isinstance(task, messages.ChangeModel):
                self.abandoned.emit(task)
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
            case messages.Failed(message) if task == messages.ChangeModel("download", SPEAKERS):
                loss = phrase("The speaker models were not downloaded; all else works.")
                self.problem.emit(sentences(loss, message))
            case messages.Failed(message):
                self.problem.emit(message)
            case messages.Stopped(crashed=True):
                self.problem.emit(phrase("Work on the models stopped unexpectedly; try again."))
        self.rows = self.rows or []
        self._next()
        self.listed.emit()
        self.progressed.emit()
        if task and result is not None:
            self.completed.emit(task, result)
        elif task:
            self.abandoned.emit(task)
