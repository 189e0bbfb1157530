"""Which page the main area shows."""

import importlib
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stillvoice import Segment
from stillvoice.library import Library
from stillvoice_app.base.background import Background
from stillvoice_app.gui.main_area.job_strip import JobStrip
from stillvoice_app.gui.main_area.welcome import Welcome
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import column, frame
from stillvoice_app.jobs.job import Job
from stillvoice_app.jobs.queue import JobQueue

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane


class MainArea(QWidget):
    #: `job` or `entry_id` changed.
    switched = Signal()
    pane_made = Signal(object)

    def __init__(self, library: Library, queue: JobQueue, preferences: Preferences, strip: JobStrip) -> None:
        super().__init__()
        self.job: Job | None = None
        self.entry_id: int | None = None
        #: Shown in place of all the rest.
        self.page: QWidget | None = None
        self.welcome, self.strip = Welcome(), strip
        self._library, self._queue, self._preferences = library, queue, preferences
        self._pane: ReviewPane | None = None
        self._strip_holder = frame(column(strip, margins=(16, 14, 16, 0)))
        self._strip_holder.hide()
        self._layout = column(self._strip_holder, self.welcome, spacing=0)
        self.setLayout(self._layout)
        queue.started.connect(self._on_started)
        queue.segment_found.connect(self._on_segment)
        queue.changed.connect(self._on_queue_changed)

    @property
    def pane(self) -> "ReviewPane":
        """Made on first use, so that the window opens sooner."""
        if self._pane is None:
            from stillvoice_app.gui.review.pane import ReviewPane

            self._pane = ReviewPane(self._library, self._preferences, self)
            self._pane.hide()
            self._layout.addWidget(self._pane, 1)
            self.pane_made.emit(self._pane)
        return self._pane

    def warm_up(self) -> None:
        """Load what showing a recording needs while nothing is happening, so that a drop feels instant."""
        self.pane.ensurePolished()
        # As a write, so that the program never ends in the middle of an import.
        Background(self, writes=True).run(lambda: importlib.import_module("stillvoice.audio.reading"))

    def flush(self) -> bool:
        """False if there are edits that could not be saved."""
        return self._pane is None or self._pane.flush()

    def show_welcome(self) -> None:
        if self._pane:
            self._pane.clear()
        self._switch(None, None)

    def show_job(self, job: Job) -> None:
        if self._may_leave():
            self._switch(job, None)
            self.pane.show_running(job.title, job.media, list(job.reported.segments))

    def show_entry(self, entry_id: int, at: float | None = None) -> None:
        if (entry_id != self.entry_id or at is not None) and self._may_leave():
            self._switch(None, entry_id)
            self.pane.show_entry(entry_id, at)

    def show_page(self, page: QWidget) -> None:
        if self._may_leave():
            self.show_welcome()
            self.welcome.hide()
            self.page = page
            self._layout.addWidget(page, 1)
            page.show()

    def reload(self, entry_id: int) -> None:
        if entry_id == self.entry_id and self._may_leave():
            self.pane.show_entry(entry_id)

    def close_entry(self, entry_id: int) -> None:
        if entry_id == self.entry_id:
            self.show_welcome()

    def _may_leave(self) -> bool:
        """Unsaved edits stay on screen, where they can still be copied or exported."""
        if not (saved := self.flush()):
            self.switched.emit()
        return saved

    def _switch(self, job: Job | None, entry_id: int | None) -> None:
        self.job, self.entry_id = job, entry_id
        if self.page:
            self.page.hide()
            self._layout.removeWidget(self.page)
            self.page = None
        idle = job is None and entry_id is None
        self.welcome.setVisible(idle)
        if self._pane or not idle:
            self.pane.setVisible(not idle)
        self.strip.show_job(job)
        self._strip_holder.setVisible(job is not None)
        self.switched.emit()

    def _on_started(self, job: Job) -> None:
        if job is self.job or (self.job is None and self.entry_id is None and self.page is None):
            self.show_job(job)

    def _on_segment(self, job: Job, segment: Segment) -> None:
        if job is self.job:
            self.pane.append_segment(segment)

    def _on_queue_changed(self) -> None:
        if self.job and self.job not in self._queue.jobs:
            self.show_welcome()
