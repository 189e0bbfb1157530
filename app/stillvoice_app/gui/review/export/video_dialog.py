"""Copying a video with its subtitles, with progress and Cancel."""

import threading
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from stillvoice import Cancelled, StillvoiceError, Transcript
from stillvoice.exports import SubtitleStyle
from stillvoice.exports.video import save_video
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.widgets.basics import STRETCH, ProgressBar, button, label, row
from stillvoice_app.gui.widgets.dialogs import Dialog


class VideoDialog(Dialog):
    """Closing it in any way cancels the copy."""

    #: With the kinds of the tracks that were left out.
    saved = Signal(object)
    failed = Signal(object)

    def __init__(
        self, transcript: Transcript, video: Path, target: Path, style: SubtitleStyle, parent: QWidget
    ) -> None:
        super().__init__(tr("Save the video"), parent)
        self.bar, cancel, done = ProgressBar(tr("Progress of the copy")), threading.Event(), [0.0]
        news = label(tr("Copying the video to {file}", file=target.name), wrap=True)
        self.lay_out(news, self.bar, row(STRETCH, button(tr("Cancel"), self.reject)), spacing=14)
        news.setMinimumWidth(360)
        self.finished.connect(lambda: cancel.set())
        self.destroyed.connect(lambda: cancel.set())
        if application := QApplication.instance():
            application.aboutToQuit.connect(self.reject)
        ticks = QTimer(self, interval=100)
        ticks.timeout.connect(lambda: self.bar.show_fraction(done[0]))
        ticks.start()

        def note(fraction: float) -> None:
            done[0] = fraction

        Background(self, writes=True).run(
            lambda: save_video(transcript, video, target, style, note, cancel),
            self._on_saved,
            self._on_failed,
        )

    def _on_saved(self, left_out: list[str]) -> None:
        self.saved.emit(left_out)
        self.accept()

    def _on_failed(self, error: StillvoiceError) -> None:
        if not isinstance(error, Cancelled):
            self.failed.emit(error)
        self.reject()
