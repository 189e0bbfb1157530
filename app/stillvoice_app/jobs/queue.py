"""Runs jobs one at a time in the worker, and keeps the list on disk."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from stillvoice.errors import StillvoiceError
from stillvoice.transcript.serialization import notice_from_dict, segment_from_dict
from stillvoice_app.jobs.job import Job, Recipe, Run, State
from stillvoice_app.jobs.queue_file import QueueFile
from stillvoice_app.processes import Message
from stillvoice_app.processes.client import Worker
from stillvoice_models.base.progress import Progress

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
    #: A job, which has left the queue, and the worker's result.
    finished = Signal(object, object)
    #: A job and the name of the error's class.
    failed = Signal(object, str)
    problem = Signal(str)

    def __init__(
        self,
        export_choices: Callable[[], Message],
        has_model: Callable[[str], bool],
        parent: QObject | None = None,
    ) -> None:
        super().__init__(parent)
        self.file = QueueFile()
        self.jobs = self.file.load()
        self.worker = Worker(self)
        self.worker.reported.connect(self._on_report)
        self.worker.ended.connect(self._on_end)
        self._export_choices = export_choices
        self._has_model = has_model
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
        self._halt(State.PAUSED, [job for job in jobs if job.state in (State.WAITING, State.RUNNING)])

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
            recipe = replace(recipe, options=replace(recipe.options, start=span.start, end=span.end))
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

    def discard_journals(self, *sources: Path) -> None:
        """Journals hold transcript text, so a recording's go as soon as no job could continue from them."""
        needed = {job.media for job in self.jobs if job.started}
        if self._active:
            needed.add(self._active.media)
        if unneeded := set(sources) - needed:
            threading.Thread(target=_discard, args=(unneeded,)).start()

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
        self._on_end({"event": "cancelled"})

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
            self.worker.submit(self._request(job))
            self._active = job
            job.state, job.run, job.started = State.RUNNING, Run(), job.started or time.time()
        self._save()
        self.changed.emit()
        if job:
            self.started.emit(job)

    def _request(self, job: Job) -> Message:
        return {
            "task": "transcribe",
            "source": str(job.media),
            "title": job.title,
            "model": job.recipe.model,
            "device": job.recipe.device,
            "options": vars(job.recipe.options),
            "redo_of": job.redo_of,
            "started": job.started,
            "last_for_source": not self._sharing,
            "export": self._export_choices(),
        }

    def _wake(self, job: Job) -> None:
        if job.state != State.RUNNING:
            job.state, job.message, job.crashes = State.WAITING, "", 0

    def _halt(self, state: State, jobs: list[Job]) -> None:
        for job in jobs:
            job.state = state
            if job is self._active:
                self.worker.cancel()
        self.advance()

    def _on_report(self, event: Message) -> None:
        if not (job := self._active):
            return
        run = job.run
        if event["event"] == "segment":
            run.segments.append(segment_from_dict(event["segment"]))
            self.segment_found.emit(job, run.segments[-1])
            return
        if event["event"] == "status":
            run.language, run.language_probability = event["language"], event["language_probability"]
            run.notices = [notice_from_dict(notice) for notice in event["notices"]]
        else:
            progress = Progress(**event["progress"])
            run.phase, run.phase_fraction = progress.phase, progress.fraction
            run.device = progress.device or run.device
            if progress.phase == "transcribing":
                run.time_left.update(time.monotonic(), progress.done, progress.total)
                if (progress.fraction or 0.0) > job.fraction:
                    job.fraction, job.crashes = progress.fraction or 0.0, 0
        self.progressed.emit(job)

    def _on_end(self, ending: Message) -> None:
        job, self._active = self._active, None
        if not job:
            return
        if ending["event"] == "done" and (job.started or job not in self.jobs):
            # Also when a pause came too late: the transcript is in the library by now.
            self.jobs = [other for other in self.jobs if other is not job]
            for other in self.jobs:
                if other.media == job.media:
                    # Or the worker would take this entry for the other job's.
                    other.started = other.started and time.time()
            if self._sharing:
                self.discard_journals(job.media)
            self.finished.emit(job, ending)
        elif job not in self.jobs:
            self.discard_journals(job.media)
        elif job.state == State.RUNNING:
            self._on_interrupted(job, ending)
        self.advance()

    def _on_interrupted(self, job: Job, ending: Message) -> None:
        job.crashes += 1
        if ending["event"] != "failed" and job.crashes < MAX_CRASHES:
            job.state = State.WAITING
        else:
            job.state, job.message = State.FAILED, ending.get("message", _CRASHED)
            self.failed.emit(job, ending.get("kind", ""))

    def _save(self) -> None:
        try:
            self.file.save(self.jobs)
        except StillvoiceError as error:
            self.problem.emit(str(error))


def _discard(sources: set[Path]) -> None:
    # This import is too slow for the window's thread.
    from stillvoice.runs import journal

    for source in sources:
        journal.discard(source)
