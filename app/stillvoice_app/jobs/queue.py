"""Runs jobs one at a time in the worker, and keeps the list on disk."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from stillvoice import StillvoiceError
from stillvoice.audio.parts import first_file
from stillvoice.exports.receipts import Receipt
from stillvoice_app.base.locale import present
from stillvoice_app.jobs.job import Job, Reported, State
from stillvoice_app.jobs.queue_file import QueueFile
from stillvoice_app.jobs.unfinished_text import UnfinishedText
from stillvoice_app.processes import messages
from stillvoice_app.processes.client import Worker
from stillvoice_app.settings import Recipe, Settings
from stillvoice_models.base.phrases import counted, phrase

MAX_JOBS = 5000
#: A job that crashes the worker this often without getting further has failed.
MAX_CRASHES = 3

_CRASHED = phrase(
    "Transcription keeps stopping unexpectedly, perhaps for lack of memory; "
    "retry to continue from here, or choose a smaller model."
)


class JobQueue(QObject):
    #: Jobs were added, removed or moved, or one changed state.
    changed = Signal()
    #: A job began an attempt, with an empty `reported`.
    started = Signal(object)
    progressed = Signal(object)
    segment_found = Signal(object, object)
    #: A job, which has left the queue, and the worker's `Filed` or `Passage`.
    filed = Signal(object, object)
    passage_redone = Signal(object, object)
    #: A job that was stopped, and the id of its partial transcript.
    text_kept = Signal(object, int)
    #: With the worker's `Failed`.
    failed = Signal(object)
    problem = Signal(object)

    def __init__(
        self, settings: Callable[[], Settings], can_run: Callable[[Recipe], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.file = QueueFile()
        self.jobs = self.file.load()
        self.worker = Worker(self)
        self.worker.reported.connect(self._on_report)
        self.worker.ended.connect(self._on_end)
        self._settings, self._can_run = settings, can_run
        self._unfinished = UnfinishedText(self)
        self._unfinished.kept.connect(self.text_kept)
        self._unfinished.problem.connect(self.problem)
        self._active: Job | None = None
        #: Whether the worker was told to leave the active job's journals, for another job's sake.
        self._sharing = False
        self._closed = self._held = False
        self._failed_on_the_library: list[Job] = []

    def add(self, jobs: Iterable[Job], *, first: bool = False) -> list[Job]:
        """Queue the jobs and return them. One that is queued already is woken, not doubled."""
        known = {job.work: job for job in self.jobs}
        queued, earlier, now = [], list(self.jobs), self._settings().recipe()
        for job in jobs:
            if same := known.get(job.work):
                self._wake(same)
            elif len(self.jobs) >= MAX_JOBS:
                self.problem.emit(
                    counted(
                        "The queue holds at most {count} recording; add the rest later.",
                        "The queue holds at most {count} recordings; add the rest later.",
                        MAX_JOBS,
                    )
                )
                break
            else:
                known[job.work], job.added_with = job, now
                self.jobs.insert(0 if first else len(self.jobs), job)
            queued.append(same or job)
        if len(self.jobs) > len(earlier):
            # A language that was chosen meanwhile was meant for these recordings, and not for a retry.
            settled = cache(lambda recipe: recipe.in_language_of(now))
            for job in earlier:
                job.added_with = job.added_with and settled(job.added_with)
        self.advance()
        return queued

    def pause(self, *jobs: Job) -> None:
        self._halt(State.PAUSED, [job for job in jobs if job.state.going])

    def cancel(self, *jobs: Job) -> None:
        """Their text so far goes into the library."""
        self._keep_text(stopping := [job for job in jobs if job.state != State.FAILED])
        self._halt(State.CANCELLED, stopping)

    def resume(self, *jobs: Job) -> None:
        """Continue paused, cancelled or failed jobs from their journals."""
        for job in jobs:
            self._wake(job)
        self.advance()

    def retry(self, *jobs: Job) -> None:
        """Like `resume`, but a stopped job takes over the settings that were changed since it was added."""
        for job in jobs:
            recipe = self.recipe_for_retry(job)
            if (recipe.model, recipe.options) != (job.recipe.model, job.recipe.options):
                self._keep_text([job])
                job.fraction, job.started = 0.0, None
            if job.state.stopped:
                job.recipe, job.added_with = recipe, self._settings().recipe()
        self.resume(*jobs)

    def recipe_for_retry(self, job: Job) -> Recipe:
        if not job.state.stopped:
            return job.recipe
        now, passage = self._settings().recipe(), job.recipe.options.end is not None
        # The first release did not note the settings that a job was added with.
        before = job.added_with or (now if passage else job.recipe.in_language_of(now))
        return job.recipe.following(before.in_language_of(now) if passage else before, now)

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
        for job in self._without_speech_model():
            job.recipe = replace(job.recipe, model=model)
        self.advance()

    def find_speakers_too(self) -> None:
        """For the jobs that were added before this computer had any model."""
        for job in self._without_speech_model():
            if job.recipe.options.speakers == "off":
                job.recipe = job.recipe.with_options(speakers="auto")
        self.advance()

    def do_without_speaker_models(self) -> None:
        """Let the jobs that are waiting for them go on, and find no speakers."""
        for job in self.jobs:
            if job.state == State.WAITING and job.recipe.options.tells_voices_apart:
                job.recipe = job.recipe.with_options(speakers="off")
        self.advance()

    def remove(self, *jobs: Job, keep_text: bool = True) -> None:
        self._keep_text(jobs if keep_text else ())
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
            self._unfinished.erase(unneeded)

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

    def hold(self) -> None:
        """Keep away from the library until `release`."""
        self._held = True
        self.stop_worker()
        self._unfinished.finish()

    def release(self) -> None:
        """Jobs that failed because the library was damaged go on too."""
        self._held = False
        failed, self._failed_on_the_library = self._failed_on_the_library, []
        self.resume(*(job for job in failed if job.state == State.FAILED))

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
        can_run = cache(self._can_run)
        ready = (job for job in self.jobs if job.state == State.WAITING and can_run(job.recipe))
        job = None if self._active or self._held else next(ready, None)
        if job:
            self._active, self._sharing = job, self._shares_recording(job)
            job.state, job.reported, job.started = State.RUNNING, Reported(), job.started or time.time()
        self._save()  # first, so that an attempt that files its result is known after a crash
        if job:
            self.worker.submit(self._task(job))
        self.changed.emit()
        if job:
            self.started.emit(job)

    def _without_speech_model(self) -> list[Job]:
        can_write = cache(lambda recipe: self._can_run(recipe.with_options(speakers="off")))
        return [job for job in self.jobs if job.state == State.WAITING and not can_write(job.recipe)]

    def _task(self, job: Job) -> messages.Transcribe:
        settings = self._settings()
        folder = settings.export_folder or str(first_file(job.media).parent)
        export = settings.export_formats, folder, settings.subtitles
        return messages.Transcribe(
            job.media,
            job.recipe,
            job.title,
            job.redo_of,
            job.attempt,
            self._sharing,
            *export,
            settings.threads,
            replace(settings.documents, locale=present().name),
            settings.export_offset,
        )

    def _shares_recording(self, job: Job) -> bool:
        return any(other.started and other.media == job.media for other in self.jobs if other is not job)

    def _keep_text(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job.started and job.recipe.options.end is None:
                self._unfinished.keep(job, own_journal=not self._shares_recording(job))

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
        reported = job.reported
        match report:
            case messages.SegmentFound(segment):
                reported.segments.append(segment)
                self.segment_found.emit(job, segment)
                return
            case messages.Status():
                reported.status = report
            case messages.Progressed(progress):
                reported.phase, reported.note = progress.phase, progress.note
                reported.device = progress.device or reported.device
                if progress.phase == "speakers":
                    reported.speakers_fraction = progress.fraction or 0.0
                    reported.speakers_time_left.update(time.monotonic(), progress.done, progress.total)
                elif progress.phase == "transcribing":
                    reported.duration = progress.total or 0.0
                    reported.time_left.update(time.monotonic(), progress.done, progress.total)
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
            if self._sharing:
                self.discard_journals(job.media)
            (self.filed if isinstance(ending, messages.Filed) else self.passage_redone).emit(job, ending)
        elif job not in self.jobs:
            self.discard_journals(job.media)
        elif job.state == State.RUNNING:
            self._on_interrupted(job, ending)
        self.advance()
        if job not in self.jobs:
            Receipt(job.attempt).discard()

    def _on_interrupted(self, job: Job, ending: messages.Ending) -> None:
        job.crashes += 1
        if not isinstance(ending, messages.Failed) and job.crashes < MAX_CRASHES:
            job.state = State.WAITING
        else:
            failure = ending if isinstance(ending, messages.Failed) else messages.Failed(_CRASHED)
            job.state, job.message = State.FAILED, failure.message
            self._failed_on_the_library += [job] if failure.library_damaged else []
            self.failed.emit(failure)

    def _save(self) -> None:
        try:
            self.file.save(self.jobs)
        except StillvoiceError as error:
            self.problem.emit(str(error))
