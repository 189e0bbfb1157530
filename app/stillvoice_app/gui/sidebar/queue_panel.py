"""The queue in the sidebar."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QListView, QWidget

from stillvoice_app.base.locale import shown, tr
from stillvoice_app.gui import wording
from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_app.gui.sidebar.rows import Row
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, label, row
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue

_VISIBLE_ROWS = 4.5
#: Of the height that the sidebar's buttons and headings leave to its lists.
_LARGEST_SHARE = 0.55
_TAKEN_HEIGHT = 290


class QueuePanel(QWidget):
    def __init__(self, queue: JobQueue, models: ModelStore) -> None:
        super().__init__()
        self._queue, self._models = queue, models
        self._heading = label(kind="section", scale=0.9, bold=True)
        self.pause_all = button(tr("Pause all"), self.toggle_all, "link")
        self.list = RowList(tr("Queue"), self._describe, lambda job: job.id, bars=True)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setDragDropMode(QListView.DragDropMode.InternalMove)
        self.list.rows.dragged.connect(lambda job, position: queue.move([job], position))
        self.list.button_clicked.connect(self._on_button)
        add = self.list.add_command
        self._pause_command = add(tr("Pause or resume"), "Space", self._toggle)
        self._retry_command = add(tr("Retry"), "R", self._retry)
        self._cancel_command = add(tr("Cancel"), "C", lambda jobs: queue.cancel(*jobs))
        add(tr("Transcribe next"), "Ctrl+Shift+Home", lambda jobs: self._shift(jobs, -len(queue.jobs)))
        add(tr("Move up"), "Ctrl+Shift+Up", lambda jobs: self._shift(jobs, -1))
        add(tr("Move down"), "Ctrl+Shift+Down", lambda jobs: self._shift(jobs, 1))
        add(tr("Remove from the queue"), "Del", lambda jobs: queue.remove(*jobs))
        self.list.selectionModel().selectionChanged.connect(self._enable_commands)
        self.setLayout(
            column(row(10, self._heading, STRETCH, self.pause_all, spacing=0), self.list, spacing=2)
        )
        queue.changed.connect(self._refresh)
        queue.progressed.connect(self._repaint)
        models.listed.connect(self._repaint)
        self.hide()

    def toggle_all(self) -> None:
        self._toggle(self._queue.jobs)

    def _describe(self, job: Job) -> Row:
        running, stopped = job.state == State.RUNNING, job.state.stopped
        phase = wording.phase(job, has_model=not self._models.lacks(job.recipe))
        if job.state == State.FAILED:
            detail, aside = shown(job.message), ""
        else:
            detail = wording.joined(phase, wording.time_left(job, self._models.cpu_speed))
            device = wording.device_name(job.reported.device) if running else ""
            aside = wording.joined(device, wording.job_language(job, alone=True))
        return Row(
            job.title,
            detail,
            aside,
            fraction=(wording.bar_fraction(job) or 0.0)
            if running or (job.fraction and not stopped)
            else None,
            active=running,
            failed=job.state == State.FAILED,
            buttons=("close", "retry" if stopped else "resume" if job.state == State.PAUSED else "pause"),
            tip=f"{job.media}\n{shown(job.message)}".strip(),
        )

    def _refresh(self) -> None:
        jobs = self._queue.jobs
        self.list.set_items(jobs)
        self.setVisible(bool(jobs))
        self._heading.setText(wording.joined(tr("Queue"), str(len(jobs))))
        states = {job.state for job in jobs}
        going = any(state.going for state in states)
        self.pause_all.setText(tr("Pause all") if going else tr("Resume all"))
        self.pause_all.setVisible(going or State.PAUSED in states)
        if jobs:
            self._fit()
        self._enable_commands()

    def _fit(self) -> None:
        """The library keeps its share of a low window."""
        row_height, count = self.list.sizeHintForRow(0), len(self._queue.jobs)
        room = max(row_height, _LARGEST_SHARE * (self.window().height() - _TAKEN_HEIGHT))
        self.list.setFixedHeight(int(min(row_height * min(count, _VISIBLE_ROWS), room)) + 2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._queue.jobs:
            self._fit()
        return False

    def _repaint(self) -> None:
        self.list.viewport().update()

    def _enable_commands(self) -> None:
        stopped = {job.state.stopped for job in self.list.selected()}
        self._pause_command.setEnabled(False in stopped)
        self._cancel_command.setEnabled(False in stopped)
        self._retry_command.setEnabled(True in stopped)

    def _toggle(self, jobs: list[Job]) -> None:
        if any(job.state.going for job in jobs):
            self._queue.pause(*jobs)
        else:
            self._queue.resume(*(job for job in jobs if job.state == State.PAUSED))

    def _retry(self, jobs: list[Job]) -> None:
        self._queue.retry(*(job for job in jobs if job.state.stopped))

    def _shift(self, jobs: list[Job], places: int) -> None:
        self._queue.move(jobs, self._queue.jobs.index(jobs[0]) + places)

    def _on_button(self, job: Job, name: str) -> None:
        if name == "pause":
            self._queue.pause(job)
        elif name != "close":
            self._queue.retry(job)
        elif job.state in (State.RUNNING, State.PAUSED):
            self._queue.cancel(job)
        else:
            self._queue.remove(job)
