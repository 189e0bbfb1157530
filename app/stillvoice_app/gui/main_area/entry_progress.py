"""How far the work on a saved transcript has got, with its Cancel button."""

from typing import Any

from PySide6.QtWidgets import QWidget

from stillvoice_app.gui.widgets.basics import ProgressBar, button, column, frame, label, row
from stillvoice_app.jobs.entry_worker import EntryWorker


class EntryProgress(QWidget):
    def __init__(self, work: EntryWorker[Any], doing: str, downloading: str = "") -> None:
        """`doing` goes before the transcript's title."""
        super().__init__()
        self._work, self._doing, self._downloading = work, doing, downloading
        self.status, self._bar = label(shrinks=True), ProgressBar(f"{doing} a transcript")
        self._bar.setFixedWidth(180)
        cancel = button("Cancel", work.worker.cancel, "link")
        line = row(self.status, self._bar, cancel, margins=(14, 8), grow=self.status)
        self.setLayout(column(frame(line, "card"), margins=(16, 12, 16, 0)))
        work.progressed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        work, progress = self._work, self._work.progress
        self.setVisible(work.task is not None)
        is_downloading = progress and progress.phase == "downloading"
        self.status.setText(self._downloading if is_downloading else f"{self._doing} “{work.title}”")
        self._bar.show_fraction(progress.fraction if progress else None)
