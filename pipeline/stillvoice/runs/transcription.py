"""One recording on its way through an engine."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING

from stillvoice.errors import Cancelled, StillvoiceError
from stillvoice.options import Options
from stillvoice.text.timecodes import clock
from stillvoice.transcript import Notice, Segment, Transcript
from stillvoice_models.base.progress import Monitor, Progress

if TYPE_CHECKING:
    from stillvoice.recognizers.recognizer import Heard, Recognizer, WindowResult
    from stillvoice.runs.journal import Journal
    from stillvoice.speech.source import Recording


class Transcription:
    """Iterate it for the segments as they are found, or call `result`. Made by `Engine.transcribe`."""

    def __init__(
        self,
        recognizer: "Recognizer",
        recording: "Recording",
        options: Options,
        monitor: Monitor,
        journal: "Journal | None",
    ) -> None:
        #: Set by a caller that stores the result, and only then discards the journal itself.
        self.keep_journal = False
        self._recognizer = recognizer
        self._recording = recording
        self._options = options
        self._monitor = monitor
        self._journal = journal
        self._segments: list[Segment] = []
        self._heard: list[Heard] = []
        self._devices: dict[str, None] = {}
        self._notices: list[Notice] = []
        self._finished = False
        self._steps = self._run()

    def __iter__(self) -> Iterator[Segment]:
        return self

    def __next__(self) -> Segment:
        try:
            return next(self._steps)
        except StopIteration:
            if not self._finished:
                raise Cancelled("The transcription was stopped before its end; start it again.") from None
            raise

    def cancel(self) -> None:
        """Make the iteration raise Cancelled. Safe from any thread."""
        self._monitor.cancel.set()

    def result(self) -> Transcript:
        """Do what is left, and return the whole transcript."""
        for _ in self:
            pass
        return Transcript(
            tuple(self._segments),
            language=self.language,
            language_probability=self.language_probability,
            duration=round(self.duration or 0.0, 3),
            model=self._recognizer.model_name,
            device=self.device,
            notices=tuple(self.notices),
            track=self._recording.track,
        )

    @property
    def language(self) -> str | None:
        """The language heard for longest so far."""
        seconds: defaultdict[str, float] = defaultdict(float)
        for heard in self._heard:
            seconds[heard.language] += heard.seconds
        return self._options.language or max(seconds, key=seconds.__getitem__, default=None)

    @property
    def language_probability(self) -> float | None:
        language = self.language
        if self._options.language or language is None:
            return None
        weighted = [(h.probability, h.seconds or 0.01) for h in self._heard if h.language == language]
        return (
            round(sum(p * weight for p, weight in weighted) / sum(weight for _, weight in weighted), 4)
            or None
        )

    @property
    def device(self) -> str:
        return "+".join(self._devices) or self._recognizer.device

    @property
    def duration(self) -> float | None:
        return self._recording.duration

    @property
    def notices(self) -> list[Notice]:
        """It only ever grows at its end."""
        self._notices += [notice for notice in self._recording.media_notices if notice not in self._notices]
        return list(self._notices)

    def _abandon(self) -> None:
        """Free the engine for another job. A journal stays, to be continued."""
        try:
            self._steps.close()
        except ValueError:
            raise StillvoiceError(
                "This engine is busy on another thread; give each thread its own Engine."
            ) from None

    def _run(self) -> Generator[Segment, None, None]:
        from stillvoice.recognizers.recognizer import Job

        with ExitStack() as stack:
            stack.callback(self._close_journal)
            done = self._open_journal()
            self._report(0.0)
            for result in done:
                yield from self._take(result)
            windows = stack.enter_context(self._recording.windows(self._monitor))
            job = Job(self._options, self._recording.seconds, tuple(self._heard))
            results = self._recognizer.recognize(job, islice(windows, len(done), None), self._monitor)
            for result in stack.enter_context(closing(results)):
                self._write_journal(result)
                yield from self._take(result)
            if self._segments:
                self._notices += self._recording.skip_notices()
            else:
                self._heard.clear()
                remedy = "; if there is some, switch speech detection off" if self._options.vad else ""
                self._notices.append(Notice("no_speech", f"No speech found{remedy}."))
            self._report(self._recording.seconds or self.duration or 0.0)
            self._finished = True

    def _take(self, result: "WindowResult") -> Iterator[Segment]:
        self._heard += result.heard
        self._devices[result.device] = None
        self._notices += result.notices
        self._segments += result.segments
        self._report(result.end - self._options.start)
        for segment in result.segments:
            self._monitor.check()
            yield segment

    def _report(self, done: float) -> None:
        total = self._recording.seconds
        self._monitor.report(
            Progress("transcribing", min(done, total or done), total, self._recognizer.device)
        )

    def _open_journal(self) -> "list[WindowResult]":
        try:
            done = self._journal.open() if self._journal else []
        except OSError as error:
            self._go_without_journal(error)
            return []
        if done:
            self._notices.append(
                Notice("resumed", f"Continued an interrupted run from {clock(done[-1].end)}.")
            )
        return done

    def _write_journal(self, result: "WindowResult") -> None:
        try:
            if self._journal:
                self._journal.append(result)
        except OSError as error:
            self._go_without_journal(error)

    def _go_without_journal(self, error: OSError) -> None:
        if self._journal:
            self._journal.close(finished=True)
        self._journal = None
        message = (
            f"Progress can't be saved ({error.strerror}), so an interruption would start this file over; "
            "free some disk space or check Stillvoice's folder."
        )
        self._notices.append(Notice("journal", message))

    def _close_journal(self) -> None:
        if self._journal:
            self._journal.close(finished=self._finished and not self.keep_journal)
