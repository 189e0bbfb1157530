"""Runs the server beside the window, while the settings ask for it."""

from PySide6.QtCore import QObject, Signal

from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import Ending, Failed, Serve, ServedModel
from stillvoice_app.settings import Settings
from stillvoice_models.base import child
from stillvoice_models.base.phrases import phrase, sentences


class Serving(QObject):
    #: Why it can't serve. It is empty when that no longer holds.
    problem = Signal(object)

    def __init__(self, models: ModelStore, parent: QObject) -> None:
        super().__init__(parent)
        self._models = models
        self._task: Serve | None = None
        self._paused = False
        self._server = Worker(self, child.command("stillvoice_app.server.hosted"))
        self._server.ended.connect(self._on_ended)
        models.progressed.connect(self._pause_for_removal)
        # The model that was missing may have come.
        models.completed.connect(self._start)

    def follow(self, settings: Settings) -> None:
        model = ServedModel(settings.model, settings.device, settings.threads)
        if (task := Serve(model, settings.server_port) if settings.serves else None) != self._task:
            self.close()
            self.problem.emit("")
            self._task = task
            self._start()

    def close(self) -> None:
        self._task = None
        self._server.stop()

    def _start(self) -> None:
        if self._task and not self._paused and not self._server.busy:
            self.problem.emit("")
            self._server.submit(self._task)

    def _pause_for_removal(self) -> None:
        """Windows can't delete the files of a model that is loaded."""
        was_paused, change = self._paused, self._models.task
        self._paused = change is not None and change.action == "remove"
        if self._paused:
            self._server.stop()
        elif was_paused:
            self._start()

    def _on_ended(self, ending: Ending) -> None:
        self._server.stop()
        crashed = phrase("The server stopped unexpectedly; switch it off and on again in Settings.")
        cause = ending.message if isinstance(ending, Failed) else crashed
        self.problem.emit(sentences(phrase("Other programs can't use Stillvoice."), cause))
