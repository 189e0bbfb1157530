"""The public handle on a transcription. `run.py` has the work."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from stillvoice.errors import Cancelled, StillvoiceError
from stillvoice.transcript import Notice, Segment, Transcript
from stillvoice_models.base.phrases import phrase

if TYPE_CHECKING:
    from stillvoice.runs.run import Run


class Transcription:
    """Iterate it for the segments as they are found, or call `result`. Made by `Engine.transcribe`.

    Voices are told apart last, so only the segments of `result` have those speakers.
    """

    def __init__(self, run: "Run") -> None:
        #: Set by a caller that stores the result, and only then calls `discard_journal`.
        self.keep_journal = False
        self._run = run
        self._finished = False
        self._segments = self._run_to_the_end()

    def __iter__(self) -> Iterator[Segment]:
        return self

    def __next__(self) -> Segment:
        try:
            return next(self._segments)
        except StopIteration:
            if not self._finished:
                raise Cancelled(
                    phrase("The transcription was stopped before its end; start it again.")
                ) from None
            raise

    def cancel(self) -> None:
        """Make the iteration raise Cancelled. Safe from any thread."""
        self._run.monitor.cancel.set()

    def result(self) -> Transcript:
        """Do what is left, and return the whole transcript."""
        self._run.is_watched = False
        for _ in self:
            pass
        return self._run.transcript()

    def discard_journal(self) -> None:
        """With `keep_journal`, call it once the result is safely stored."""
        self._run.journal.discard()

    @property
    def language(self) -> str | None:
        """The language heard for longest so far."""
        return self._run.language

    @property
    def language_probability(self) -> float | None:
        return self._run.language_probability

    @property
    def device(self) -> str:
        return self._run.device

    @property
    def duration(self) -> float | None:
        return self._run.speech.audio.duration

    @property
    def notices(self) -> list[Notice]:
        """It only ever grows at its end."""
        return self._run.notices

    def _abandon(self) -> None:
        """Free the engine for another job. A journal stays, to be continued."""
        try:
            self._segments.close()
        except ValueError:
            raise StillvoiceError(
                phrase("This engine is busy on another thread; give each thread its own Engine.")
            ) from None

    def _run_to_the_end(self) -> Generator[Segment, None, None]:
        try:
            yield from self._run.stages()
            self._finished = True
        finally:
            self._run.speech.audio.release()
            self._run.journal.close(finished=self._finished and not self.keep_journal)
