"""How far the finding of a transcript's speakers has got, with its Cancel button."""

from PySide6.QtWidgets import QWidget

from stillvoice_app.gui.widgets.basics import ProgressBar, button, column, frame, label, row
from stillvoice_app.jobs.speaker_finder import SpeakerFinder


class SpeakerProgress(QWidget):
    def __init__(self, finder: SpeakerFinder) -> None:
        super().__init__()
        self._finder = finder
        self.status, self._bar = label(shrinks=True), ProgressBar("Progress in finding speakers")
        self._bar.setFixedWidth(180)
        cancel = button("Cancel", finder.worker.cancel, "link")
        line = row(self.status, self._bar, cancel, margins=(14, 8), grow=self.status)
        self.setLayout(column(frame(line, "card"), margins=(16, 12, 16, 0)))
        finder.progressed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        finder, progress = self._finder, self._finder.progress
        self.setVisible(finder.task is not None)
        downloading = progress and progress.phase == "downloading"
        self.status.setText(
            "Downloading the speaker models" if downloading else f"Finding the speakers of “{finder.title}”"
        )
        self._bar.show_fraction(progress.fraction if progress else None)
