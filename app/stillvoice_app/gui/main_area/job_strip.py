"""The state and controls of the job whose text is showing."""

from PySide6.QtWidgets import QFrame

from stillvoice_app.gui import wording
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, ProgressBar, button, choice, column, label, row
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue

_COMPILING = "This happens once for each model and can take several minutes."
_TIMING = "To find the fastest device, each is timed once with this model."


class JobStrip(QFrame):
    def __init__(self, queue: JobQueue, models: ModelStore, preferences: Preferences) -> None:
        super().__init__()
        self.setObjectName("jobStrip")
        self._queue, self._models = queue, models
        self._job: Job | None = None
        self.status = label(bold=True, scale=1.05)
        self.facts = label(kind="muted", shrinks=True)
        self.notices = label(wrap=True, shrinks=True)
        self._bar = ProgressBar("Transcription progress")
        self.language = choice(
            "Start again in another language", wording.LANGUAGES_BY_NAME, self._redo_in_language
        )
        self.language.setCurrentIndex(-1)
        self.go = button("Pause", self._on_go)
        self.stop = button("Cancel", self._on_stop)
        self.as_before = button(
            "Continue as before",
            self._on_as_before,
            tip="Go on with the model, language and options that this recording was added with",
        )
        text = column(self.status, self.facts, spacing=2)
        top = row(text, STRETCH, self.language, self.as_before, self.go, self.stop)
        self.setLayout(column(top, self._bar, self.notices, spacing=10, margins=(16, 12)))
        for signal in (queue.changed, queue.progressed, preferences.changed, models.listed):
            signal.connect(self._refresh)

    def show_job(self, job: Job | None) -> None:
        self._job = job
        self._refresh()

    def _refresh(self) -> None:
        if not (job := self._job):
            return
        reported, running, stopped = job.reported, job.state == State.RUNNING, job.state.stopped
        percent = f"{wording.bar_fraction(job) or 0:.0%}" if running and job.fraction else ""
        phase = wording.phase(job, has_model=not self._models.lacks(*job.recipe.models))
        self.status.setText(wording.joined(phase, percent, wording.time_left(job)))
        language = wording.job_language(job)
        if language and reported.status.language_probability is not None and not job.recipe.options.language:
            language += f" ({reported.status.language_probability:.0%} sure)"
        self.facts.setText(wording.joined(language, job.recipe.model, wording.device_name(reported.device)))
        notes = [job.message, *(notice.message for notice in reported.status.notices[-3:] if running)]
        if running and reported.phase == "compiling" and reported.device != "cpu":
            notes.append(reported.note or _COMPILING)
        elif running and reported.phase == "timing":
            notes.append(_TIMING)
        self.notices.setText("\n".join(filter(None, notes)))
        self.notices.setVisible(any(notes))
        self._bar.setVisible(not stopped)
        self._bar.show_fraction(wording.bar_fraction(job))
        changed = self._queue.recipe_for_retry(job) != job.recipe
        retry = "Retry with the new settings" if changed else "Retry"
        self.go.setText(retry if stopped else "Resume" if job.state == State.PAUSED else "Pause")
        self.stop.setText("Remove" if stopped else "Cancel")
        self.language.setPlaceholderText("Redo in…" if job.started else "Language…")
        self.language.setVisible(not stopped)
        self.as_before.setVisible(changed)

    def _on_go(self) -> None:
        if job := self._job:
            (self._queue.pause if job.state.going else self._queue.retry)(job)

    def _on_stop(self) -> None:
        if job := self._job:
            (self._queue.remove if job.state.stopped else self._queue.cancel)(job)

    def _on_as_before(self) -> None:
        if self._job:
            self._queue.resume(self._job)

    def _redo_in_language(self, code: str) -> None:
        self.language.setCurrentIndex(-1)
        if (job := self._job) and code and code != job.recipe.options.language:
            self._queue.restart(job, job.recipe.with_options(language=code, candidates=()))
