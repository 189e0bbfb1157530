"""Runs jobs one at a time in the worker, and keeps the list on disk."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from stillvoice import StillvoiceError
from stillvoice_app.base.background import Background
from stillvoice_app.jobs.job import Job, Run, State
from stillvoice_app.jobs.queue_file import QueueFile
from stillvoice_app.processes import messages
from stillvoice_app.processes.client import Worker
from stillvoice_app.settings import Recipe, Settings

MAX_JOBS = 5000
#: A job that crashes the worker this often without getting further has failed.
MAX_CRASHES = 3

_CRASHED = (
    "Transcription keeps stopping unexpectedly, perhaps for lack of memory; "
    "retry to continue from here, or choose a smaller model."
)


class JobQueue(QObject):
    #: Jobs were added, removed or moved, or one changed state.
    changed = Signal()
    #: A job began an attempt, with an empty `run`.
    started = Signal(object)
    progressed = Signal(object)
    segment_found = Signal(object, object)
    #: A job, which has left the queue, and the worker's `Filed` or `Passage`.
    filed = Signal(object, object)
    passage_redone = Signal(object, object)
    #: With the worker's `Failed`.
    failed = Signal(object)
    problem = Signal(str)

    def __init__(
        self, settings: Callable[[], Settings], has_model: Callable[[str], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.file = QueueFile()
        self.jobs = self.file.load()
        self.worker = Worker(self)
        self.worker.reported.connect(self._on_report)
        self.worker.ended.connect(self._on_end)
        self._settings, self._has_model = settings, has_model
        self._background = Background(self, writes=True)
        self._active: Job | None = None
        #: Whether the worker was told to leave the active job's journals, for another job's sake.
        self._sharing = False
        self._closed = False

    def add(self, jobs: Iterable[Job], *, first: bool = False) -> list[Job]:
        """Queue the jobs and return them. One that is queued already is woken, not doubled."""
        known = {(job.media, job.recipe, job.redo_of): job for job in self.jobs}
        queued = []
        for job in jobs:
            if same := known.get((job.media, job.recipe, job.redo_of)):
                self._wake(same)
            elif len(self.jobs) >= MAX_JOBS:
                self.problem.emit(f"The queue holds at most {MAX_JOBS:,} recordings; add the rest later.")
                break
            else:
                known[job.media, job.recipe, job.redo_of] = job
                self.jobs.insert(0 if first else len(self.jobs), job)
            queued.append(same or job)
        self.advance()
        return queued

    def pause(self, *jobs: Job) -> None:
        self._halt(State.PAUSED, [job for job in jobs if job.state.going])

    def cancel(self, *jobs: Job) -> None:
        self._halt(State.CANCELLED, [job for job in jobs if job.state != State.FAILED])

    def resume(self, *jobs: Job) -> None:
        """Continue paused, cancelled or failed jobs from their journals."""
        for job in jobs:
            self._wake(job)
        self.advance()

    def restart(self, job: Job, recipe: Recipe) -> None:
        """Run a job again in another way."""
        if job is self._active:
            self.worker.cancel()
        if job.redo_of is not None:
            span = job.recipe.options
            recipe = recipe.with_options(start=span.start, end=span.end)
        job.recipe, job.fraction, job.started, job.state = recipe, 0.0, None, State.CANCELLED
        self.resume(job)

    def switch_model(self, model: str) -> None:
        """Give `model` to the jobs that are waiting for one this computer lacks."""
        for job in self.jobs:
            if job.state == State.WAITING and not self._has_model(job.recipe.model):
                job.recipe = replace(job.recipe, model=model)
        self.advance()

    def remove(self, *jobs: Job) -> None:
        leaving = set(jobs)
        self.jobs = [job for job in self.jobs if job not in leaving]
        if self._active in leaving:
            self.worker.cancel()
        self.discard_journals(*(job.media for job in jobs))
        self.advance()

    def discard_journals(self, *recordings: Path) -> None:
        """Journals hold transcript text, so a recording's go as soon as no job could continue from them."""
        needed = {job.media for job in self.jobs if job.started}
        if self._active:
            needed.add(self._active.media)
        if unneeded := set(recordings) - needed:
            self._background.run(lambda: _discard(unneeded))

    def move(self, jobs: list[Job], position: int) -> None:
        moving, position = set(jobs), max(0, position)
        self.jobs = [job for job in self.jobs if job not in moving]
        self.jobs[position:position] = jobs
        self.advance()

    def stop_worker(self) -> None:
        """Let go of the model and the library, which Windows can't delete or move while they are open.

        A running job continues in a new worker.
        """
        self.worker.stop()
        self._on_end(messages.Stopped())

    def close(self) -> None:
        self._closed = True
        self.worker.stop()
        job, self._active = self._active, None
        if job:
            self.discard_journals(job.media)
        self._save()

    def advance(self) -> None:
        """Start the next job if the worker is free, and store and announce the queue."""
        if self._closed:
            return
        ready = (job for job in self.jobs if job.state == State.WAITING and self._has_model(job.recipe.model))
        job = None if self._active else next(ready, None)
        if job:
            self._sharing = any(o.started and o.media == job.media for o in self.jobs if o is not job)
            self.worker.submit(self._task(job))
            self._active = job
            job.state, job.run, job.started = State.RUNNING, Run(), job.started or time.time()
        self._save()
        self.changed.emit()
        if job:
            self.started.emit(job)

    def _task(self, job: Job) -> messages.Transcribe:
        settings = self._settings()
        export = settings.export_formats, settings.export_folder, settings.subtitles
        return messages.Transcribe(
            job.media, job.recipe, job.title, job.redo_of, job.started, self._sharing, *export
        )

    def _wake(self, job: Job) -> None:
        if job.state != State.RUNNING:
            job.state, job.message, job.crashes = State.WAITING, "", 0

    def _halt(self, state: State, jobs: list[Job]) -> None:
        for job in jobs:
            job.state = state
            if job is self._active:
                self.worker.cancel()
        self.advance()

    def _on_report(self, report: messages.Report) -> None:
        if not (job := self._active):
            return
        run = job.run
        match report:
            case messages.SegmentFound(segment):
                run.segments.append(segment)
                self.segment_found.emit(job, segment)
                return
            case messages.Status():
                run.status = report
            case messages.Progressed(progress):
                run.phase, run.phase_fraction = progress.phase, progress.fraction
                run.device = progress.device or run.device
                if progress.phase == "transcribing":
                    run.time_left.update(time.monotonic(), progress.done, progress.total)
                    if (progress.fraction or 0.0) > job.fraction:
                        job.fraction, job.crashes = progress.fraction or 0.0, 0
        self.progressed.emit(job)

    def _on_end(self, ending: messages.Ending) -> None:
        job, self._active = self._active, None
        if not job:
            return
        if isinstance(ending, messages.Filed | messages.Passage) and (job.started or job not in self.jobs):
            # Also when a pause came too late: the transcript is in the library by now.
            self.jobs = [other for other in self.jobs if other is not job]
            for other in self.jobs:
                if other.media == job.media:
                    # Or the worker would take this entry for the other job's.
                    other.started = other.started and time.time()
            if self._sharing:
                self.discard_journals(job.media)
            (self.filed if isinstance(ending, messages.Filed) else self.passage_redone).emit(job, ending)
        elif job not in self.jobs:
            self.discard_journals(job.media)
        elif job.state == State.RUNNING:
            self._on_interrupted(job, ending)
        self.advance()

    def _on_interrupted(self, job: Job, ending: messages.Ending) -> None:
        job.crashes += 1
        if not isinstance(ending, messages.Failed) and job.crashes < MAX_CRASHES:
            job.state = State.WAITING
        else:
            failure = ending if isinstance(ending, messages.Failed) else messages.Failed(_CRASHED)
            job.state, job.message = State.FAILED, failure.message
            self.failed.emit(failure)

    def _save(self) -> None:
        try:
            self.file.save(self.jobs)
        except StillvoiceError as error:
            self.problem.emit(str(error))


def _discard(recordings: set[Path]) -> None:
    # This import is too slow for the window's thread.
    from stillvoice.runs import journal

    for recording in recordings:
        journal.discard(recording)
