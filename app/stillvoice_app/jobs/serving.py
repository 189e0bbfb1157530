"""Runs the server beside the window, while the settings ask for it."""

from PySide6.QtCore import QObject, Signal

from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import Ending, Failed, Serve, ServedModel
from stillvoice_app.settings import Settings
from stillvoice_models.base import child


class Serving(QObject):
    problem = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: Serve | None = None
        self._server = Worker(self, child.command("stillvoice_app.server.hosted"))
        self._server.ended.connect(self._on_ended)

    def follow(self, settings: Settings) -> None:
        model = ServedModel(settings.model, settings.device, settings.threads)
        if (task := Serve(model, settings.server_port) if settings.serves else None) != self._task:
            self.close()
            self._task = task
            self.retry()

    def retry(self) -> None:
        """The model that was missing may have come."""
        if self._task and not self._server.busy:
            self._server.submit(self._task)

    def close(self) -> None:
        self._task = None
        self._server.stop()

    def _on_ended(self, ending: Ending) -> None:
        self._server.stop()
        crashed = "The server stopped unexpectedly; switch it off and on again in Settings."
        cause = ending.message if isinstance(ending, Failed) else crashed
        self.problem.emit(f"Other programs can't use Stillvoice. {cause}")
