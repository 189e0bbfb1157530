"""Remembering voices and looking for them in saved transcripts, one task after another."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from stillvoice.library import Entry
from stillvoice_app.jobs.entry_worker import EntryWorker
from stillvoice_app.processes.messages import Ending, NameSpeakers, RememberVoice

VoiceTask = RememberVoice | NameSpeakers


class VoiceWork(EntryWorker[VoiceTask]):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        #: Each with its transcript's title.
        self.waiting: list[tuple[VoiceTask, str]] = []

    def add(self, task: VoiceTask, title: str) -> None:
        if task != self.task and (task, title) not in self.waiting:
            self.waiting.append((task, title))
            self._advance()

    def drop(self, is_unwanted: Callable[[VoiceTask], bool]) -> None:
        self.waiting = [(task, title) for task, title in self.waiting if not is_unwanted(task)]
        if self.task and is_unwanted(self.task):
            self.worker.cancel()

    def cancel_for(self, entry: Entry) -> None:
        self.drop(lambda task: task.entry_id == entry.id)

    def _has_more(self) -> bool:
        return bool(self.waiting)

    def _on_end(self, ending: Ending) -> None:
        super()._on_end(ending)
        self._advance()

    def _advance(self) -> None:
        if self.waiting and not self.task:
            self.start(*self.waiting.pop(0))
        elif not self.task:
            self.worker.stop()
