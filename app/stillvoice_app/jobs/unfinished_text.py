"""The text of jobs that stop early: keeping it in the library, and erasing the journals that hold it."""

import copy
from collections import Counter
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from stillvoice import Notice, StillvoiceError, Transcript
from stillvoice.library import Library
from stillvoice.library.entry import PARTIAL
from stillvoice.library.filing import file_transcript
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.background import Background
from stillvoice_app.jobs.job import Job
from stillvoice_models.base.phrases import phrase, sentences


class UnfinishedText(QObject):
    """Works on a thread, in the order of asking. The journal's module is too slow to load on the window's."""

    #: A job, and the id of its partial transcript.
    kept = Signal(object, int)
    problem = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._background = Background(self, writes=True)
        #: Recordings whose journals hold text that the library could not take.
        self._unkept: set[Path] = set()

    def keep(self, job: Job, *, own_journal: bool) -> None:
        """`own_journal` is False if the recording's newest journal may be another job's."""
        now, heard = copy.copy(job), _heard(job)

        def work() -> int | None:
            self._unkept.add(now.media)
            entry_id = _file(
                now, max(heard, _journalled(now) if own_journal else heard, key=lambda t: t.duration)
            )
            self._unkept.discard(now.media)
            return entry_id

        def failed(error: StillvoiceError) -> None:
            loss = phrase("The text of “{title}” so far could not be put in the library.", title=job.title)
            self.problem.emit(sentences(loss, str(error)))

        self._background.run(
            work, lambda entry_id: self.kept.emit(job, entry_id) if entry_id else None, failed
        )

    def erase(self, recordings: set[Path]) -> None:
        def work() -> None:
            from stillvoice.runs import journal

            for recording in recordings - self._unkept:
                journal.discard(recording)

        self._background.run(work)

    def finish(self) -> None:
        self._background.finish()


def _heard(job: Job) -> Transcript:
    """What the worker has sent, which is all there is if the disk had no room for a journal."""
    segments, language = tuple(job.reported.segments), job.reported.status.language
    end = max((segment.end for segment in segments), default=0.0)
    return Transcript(segments, language=language, duration=end, device=job.reported.device)


def _journalled(job: Job) -> Transcript:
    from stillvoice.runs import journal

    windows, seconds = journal.latest(job.media, job.started or 0.0), Counter[str]()
    for span in (span for window in windows for span in window.languages):
        seconds.update({span.language: span.seconds})
    return Transcript(
        tuple(sorted((s for window in windows for s in window.segments), key=lambda s: s.start)),
        language=max(seconds, key=seconds.__getitem__, default=None),
        duration=round(max((window.end for window in windows), default=0.0), 3),
        device="+".join(dict.fromkeys(window.device for window in windows)),
        notices=tuple(dict.fromkeys(notice for window in windows for notice in window.notices)),
    )


def _file(job: Job, text: Transcript) -> int | None:
    """None if there is nothing that the library doesn't have."""
    if not text.segments:
        return None
    options, end = job.recipe.options, text.duration
    message = phrase("This transcript is partial: its job was stopped at {time}.", time=short_timecode(end))
    spoken = options.language or text.language
    translated = options.translate and spoken not in (None, "en")
    transcript = replace(
        text,
        language="en" if translated else spoken,
        translated_from=spoken if translated else None,
        model=job.recipe.model,
        track=options.track,
        channel=options.channel,
        speakers_by=str(options.speakers) if options.hears_feeds_apart else None,
        notices=(*text.notices, Notice(PARTIAL, message, end, end)),
    )
    with Library() as library:
        if any(e.job == job.attempt and (not e.partial or e.duration >= end) for e in library.entries()):
            return None
        return file_transcript(library, transcript, job.media, job.title, job.redo_of, job.attempt)
