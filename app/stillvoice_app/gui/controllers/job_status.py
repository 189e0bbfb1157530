"""Saying how the open job is going, with its controls."""

from functools import partial
from typing import TYPE_CHECKING

from stillvoice.options import AUTO_MODEL
from stillvoice.transcript.types import ABOUT_LANGUAGE
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.gui import wording
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.review.notices import heard_language
from stillvoice_app.gui.widgets.messages import Kind, Message, Offer
from stillvoice_app.jobs.job import Job, State

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane

_COMPILING = tr("This happens once for each model and can take several minutes.")
_TIMING = tr("To find the fastest device, each is timed once with this model.")
_ARRIVING = tr(
    "The text appears here as it is transcribed. You can listen now, and edit once it is finished."
)


class JobStatus:
    def __init__(self, parts: Parts) -> None:
        self._parts, queue = parts, parts.queue
        for signal in (queue.progressed, parts.area.arranged):
            signal.connect(self._refresh)
        parts.area.pane_made.connect(self._connect)

    def _connect(self, pane: "ReviewPane") -> None:
        pane.header.language_chosen.connect(self._restart_in)

    def _refresh(self) -> None:
        parts, job = self._parts, self._parts.area.job
        if not job or parts.area.welcome.isVisibleTo(parts.area):
            parts.messages.keep(self)
            return
        status, options = job.reported.status, job.recipe.options
        language = wording.sure_of(
            wording.job_language(job, alone=True), None if options.language else status.language_probability
        )
        used = parts.models.used_by(job.recipe)  # Of two, only the finished text knows which wrote it.
        facts = wording.made_with(
            used[0] if len(used) == 1 else wording.model_name(AUTO_MODEL), job.reported.device
        )
        parts.area.pane.header.show_facts(language or tr("Language not known yet"), facts)
        parts.area.pane.editor.setPlaceholderText("" if job.state.stopped else _ARRIVING)
        parts.messages.keep(self, self._state(job), *self._wrong_language(job))

    def _state(self, job: Job) -> Message:
        models, queue, reported = self._parts.models, self._parts.queue, job.reported
        if job.state.stopped:
            changed = queue.recipe_for_retry(job) != job.recipe
            offers: list[Offer] = [
                (tr("Retry with the new settings") if changed else tr("Retry"), partial(queue.retry, job))
            ]
            offers += [(tr("Continue as before"), partial(queue.resume, job))] * changed
            offers.append((tr("Remove"), partial(queue.remove, job)))
            return Message(job.message or tr("This job was cancelled."), Kind.OBSTACLE, tuple(offers), job.id)
        running, fraction = job.state == State.RUNNING, wording.bar_fraction(job)
        phase = wording.phase(job, has_model=not models.lacks(job.recipe))
        share = wording.percent(fraction) if running and fraction else ""
        text = wording.joined(phase, share, wording.time_left(job, models.cpu_speed))
        notes = [n.message for n in reported.status.notices if n.kind not in ABOUT_LANGUAGE][-1:]
        if reported.phase == "compiling" and reported.device != "cpu":
            notes.append(reported.note or _COMPILING)
        elif reported.phase == "timing":
            notes.append(_TIMING)
        go = (
            # Translators: a verb, on a button.
            (tr("Pause"), partial(queue.pause, job))
            if job.state.going
            else (tr("Resume"), partial(queue.retry, job))
        )
        controls = go, (tr("Cancel"), partial(queue.cancel, job))
        return Message(
            text,
            Kind.WORK,
            controls,
            job.id,
            detail="\n".join(map(shown, notes)) * running,
            fraction=fraction,
        )

    def _wrong_language(self, job: Job) -> list[Message]:
        if not (job.state.going and (heard := heard_language(job.reported.status.notices))):
            return []
        name = wording.language_name(heard)
        text = tr(
            "Some speech sounds like {language}, but is being written as {written_language}.",
            language=name,
            written_language=wording.job_language(job),
        )
        restart = tr("Start again in {language}", language=name), partial(self._restart_in, heard)
        return [Message(text, Kind.WARNING, (restart,), job.id)]

    def _restart_in(self, code: str) -> None:
        if job := self._parts.area.job:
            recipe = job.recipe.with_options(language=code, candidates=())
            if recipe != job.recipe:
                self._parts.queue.restart(job, recipe)
