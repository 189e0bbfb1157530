"""Which page the main area shows."""

import importlib
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from stillvoice import Segment
from stillvoice.library import Library
from stillvoice_app.base.background import Background
from stillvoice_app.gui.main_area.welcome import Welcome
from stillvoice_app.gui.model_manager.first_step import ModelStep
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import column
from stillvoice_app.gui.widgets.message_tray import MessageTray
from stillvoice_app.gui.widgets.messages import RECORD, WELCOME, Messages
from stillvoice_app.jobs.job import Job
from stillvoice_app.jobs.queue import JobQueue

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane


class MainArea(QWidget):
    #: `job` or `entry_id` changed.
    switched = Signal()
    #: Another page may be showing, or a job's text afresh.
    arranged = Signal()
    pane_made = Signal(object)

    def __init__(
        self, library: Library, queue: JobQueue, preferences: Preferences, messages: Messages, step: ModelStep
    ) -> None:
        super().__init__()
        self.job: Job | None = None
        self.entry_id: int | None = None
        #: Shown in place of all the rest.
        self.page: QWidget | None = None
        self.welcome, self._step, self._messages = Welcome(step), step, messages
        self._library, self._queue, self._preferences = library, queue, preferences
        self._pane: ReviewPane | None = None
        self._welcome_page = MessageTray(messages, self.welcome, covers=True)
        self._welcome_page.left.connect(self.setFocus)
        self._layout = column(self._welcome_page, spacing=0)
        messages.turn_to(WELCOME)
        self.setLayout(self._layout)
        queue.started.connect(self._on_started)
        queue.segment_found.connect(self._on_segment)
        queue.changed.connect(self._on_queue_changed)
        step.changed.connect(self._arrange)

    @property
    def pane(self) -> "ReviewPane":
        """Made on first use, so that the window opens sooner."""
        if self._pane is None:
            from stillvoice_app.gui.review.pane import ReviewPane

            self._pane = ReviewPane(self._library, self._preferences, self._messages, self)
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
            self.arranged.emit()

    def show_entry(self, entry_id: int, at: float | None = None) -> None:
        if (entry_id != self.entry_id or at is not None) and self._may_leave():
            self._switch(None, entry_id)
            self.pane.show_entry(entry_id, at)

    def show_page(self, page: QWidget, subject: str = RECORD) -> None:
        if self._may_leave():
            self.show_welcome()
            self.page = page
            self._arrange()
            self._messages.turn_to(subject)
            self._layout.addWidget(page, 1)
            page.show()

    def reload(self, entry_id: int) -> None:
        if entry_id == self.entry_id and self._may_leave():
            self.pane.show_entry(entry_id)

    def close_entry(self, entry_id: int) -> None:
        if entry_id == self.entry_id:
            self.show_welcome()

    def focusInEvent(self, event: QFocusEvent) -> None:
        (self.page or (self.pane if self._welcome_page.isHidden() else self.welcome)).setFocus()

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
        self._messages.turn_to(job.id if job else entry_id or WELCOME)
        self._arrange()
        self.switched.emit()

    def _arrange(self) -> None:
        """A job that waits for its model shows the same step as an empty window does."""
        is_free = self.entry_id is None and self.page is None
        has_step = is_free and self._step.show_for(self.job)
        welcomes = has_step or (is_free and self.job is None)
        reviews = not welcomes and self.page is None
        focused = self.window().focusWidget()
        had_focus = focused is not None and self.isAncestorOf(focused) and focused.isVisible()
        self.welcome.show_step(has_step)
        self._welcome_page.setVisible(welcomes)
        if self._pane or reviews:
            self.pane.setVisible(reviews)
        self.arranged.emit()
        if had_focus and focused and not focused.isVisible():
            self.setFocus()

    def _on_started(self, job: Job) -> None:
        if job is self.job or (self.job is None and self.entry_id is None and self.page is None):
            self.show_job(job)

    def _on_segment(self, job: Job, segment: Segment) -> None:
        if job is self.job:
            self.pane.append_segment(segment)

    def _on_queue_changed(self) -> None:
        if self.job and self.job not in self._queue.jobs:
            self.show_welcome()
        self._arrange()
