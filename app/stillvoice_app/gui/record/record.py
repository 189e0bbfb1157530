"""Record's place in the main window. The page and Qt Multimedia load on first use."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QPushButton

from stillvoice.errors import StillvoiceError
from stillvoice_app.capture import takes
from stillvoice_app.gui.widgets.basics import confirm
from stillvoice_app.jobs.job import Job, Recipe

if TYPE_CHECKING:
    from stillvoice_app.gui.main_window import MainWindow
    from stillvoice_app.gui.record.page import RecordPage
    from stillvoice_app.gui.record.recorder import Recorder


class Record(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._closed = False
        self.recorder: Recorder | None = None
        self.page: RecordPage | None = None
        #: In the sidebar. It shows the clock while recording, whatever page is open.
        self.button: QPushButton | None = None
        self._unfinished = takes.unfinished()
        QTimer.singleShot(0, self, self._recover)

    @property
    def busy(self) -> bool:
        return bool(self.recorder and self.recorder.busy)

    def show(self) -> None:
        window = self._window
        if self.page is None:
            from stillvoice_app.gui.record.page import RecordPage
            from stillvoice_app.gui.record.recorder import Recorder

            self.recorder = Recorder(lambda: window.library, self)
            self.page = RecordPage(self.recorder, window.models, window.preferences)
            self.page.refreshed.connect(self._show_clock)
            self.recorder.problem.connect(window.banner.warn)
            self.recorder.ended.connect(self._on_ended)
        window.area.show_page(self.page)
        self.page.setFocus()

    def may_close(self) -> bool:
        question = "A recording is in progress. Stop it and close? What was recorded stays in the library."
        return not self.busy or confirm(self._window, "Stop and close", question)

    def close(self) -> None:
        self._closed = True
        if self.recorder and self.page:
            self.recorder.save_now()
            self.page.large.close()

    def _show_clock(self) -> None:
        if self.button and self.page:
            self.button.setText(f" {self.page.clock.text() if self.busy else 'Record'}")

    def _on_ended(self, entry_id: int | None) -> None:
        window = self._window
        if entry_id is None or self._closed:
            return
        window.library_panel.refresh()
        if window.area.page is self.page:
            window.area.show_entry(entry_id)
        self._offer_redo(entry_id, "is in the library.")

    def _recover(self) -> None:
        for captions in () if self._closed else self._unfinished:
            try:
                if (entry_id := takes.recover(self._window.library, captions)) is not None:
                    self._window.library_panel.refresh()
                    self._offer_redo(entry_id, "was interrupted, and has been recovered into the library.")
            except StillvoiceError as error:
                self._window.banner.warn(str(error))

    def _offer_redo(self, entry_id: int, news: str) -> None:
        title = self._window.library.entry(entry_id).title
        action = "Redo at full quality" if self._window.library.segments(entry_id, 0, 1) else "Transcribe it"
        self._window.banner.offer(f"“{title}” {news}", (action, lambda: self._redo(entry_id)))

    def _redo(self, entry_id: int) -> None:
        window = self._window
        try:
            entry = window.library.entry(entry_id)
        except StillvoiceError as error:
            window.banner.warn(str(error))
            return
        if entry.media and window.area.flush():
            job = Job(entry.media, Recipe.of(window.preferences.now), entry.title, redo_of=entry_id)
            if window.queue.add([job], first=True):
                window.area.show_job(job)
