"""The two threads behind `Live`: one analyses new samples, and one runs the model."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace

from stillvoice.audio import SAMPLE_RATE
from stillvoice.errors import Cancelled
from stillvoice.live.analyser import CHUNK, Analyser, Chunk
from stillvoice.live.backlog import Backlog
from stillvoice.live.reader import Reader
from stillvoice.live.update import LiveUpdate, Step
from stillvoice.transcript import Word
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.read_ahead import ReadAhead

#: Decides what is read when. It is given the chunks, and a way to ask how many seconds have been fed.
Steps = Callable[[Iterable[Chunk], Callable[[], float]], Iterator[Step]]

#: Half a minute: more than the longest pass takes in.
_CHUNKS_AHEAD = 192
#: Waits are this short because Ctrl+C can't break one on Windows.
_WAIT_SECONDS = 0.1


class Stream:
    def __init__(self, reader: Reader, steps: Steps, backlog: Backlog, *, vad: bool) -> None:
        self.reader = reader
        self._backlog = backlog
        self._monitor = reader.monitor = Monitor()
        self._changed = threading.Condition()
        self._words: list[Word] = []
        self._delivered = self._told = 0
        #: With all the notices so far, and without the confirmed words.
        self._news: LiveUpdate | None = None
        self._done = False
        self._error: Exception | None = None
        chunks = self._analyse(Analyser(vad=vad))
        self._chunks = ReadAhead(chunks, self._monitor, self._monitor.cancel, _CHUNKS_AHEAD)
        self._thread = threading.Thread(target=self._work, args=[steps], name="live", daemon=True)
        self._thread.start()

    def next_update(self) -> LiveUpdate | None:
        """Wait for all the news since the last call; None at the end."""
        with self._changed:
            self._wait(lambda: bool(self._news) or self._done)
            news, self._news = self._news, None
            if news is None:
                return None
            confirmed, notices = tuple(self._words[self._delivered :]), news.notices[self._told :]
            self._delivered, self._told = len(self._words), len(news.notices)
            return replace(news, confirmed=confirmed, notices=notices)

    def all_words(self) -> list[Word]:
        with self._changed:
            self._wait(lambda: self._done)
            return list(self._words)

    def close(self) -> None:
        self._fail(Cancelled(phrase("The captions were closed before their end.")))
        self._backlog.discard()
        self._chunks.close()
        self._thread.join()

    def _wait(self, ready: Callable[[], bool]) -> None:
        while not ready():
            if self._error:
                raise self._error
            self._changed.wait(_WAIT_SECONDS)

    def _work(self, steps: Steps) -> None:
        try:
            for step in steps(self._chunks, self._fed):
                self._publish(step)
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        with self._changed:
            self._error = self._error or error
            self._monitor.cancel.set()
            self._changed.notify_all()

    def _analyse(self, analyser: Analyser) -> Generator[Chunk]:
        while len(samples := self._backlog.take(CHUNK)):
            yield analyser.analyse(samples)

    def _fed(self) -> float:
        return self._backlog.total / SAMPLE_RATE

    def _publish(self, step: Step) -> None:
        with self._changed:
            self._words += step.confirmed
            self._news = LiveUpdate(
                provisional=tuple(step.provisional),
                lag=round(max(0.0, self._fed() - step.heard), 2),
                language=self.reader.language,
                model=self.reader.model,
                device=self.reader.device,
                notices=tuple(self.reader.notices),
            )
            self._done = step.last
            self._changed.notify_all()
