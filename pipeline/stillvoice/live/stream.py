"""The two threads behind `Live`: one analyses new samples, and one runs the model."""

import threading
from collections.abc import Callable, Generator
from pathlib import Path

from stillvoice.audio import SAMPLE_RATE
from stillvoice.errors import Cancelled, OptionError
from stillvoice.live import DEFAULT_LIVE_MODEL
from stillvoice.live.analyser import CHUNK, Analyser, Chunk
from stillvoice.live.backlog import Backlog
from stillvoice.live.captioner import Captioner
from stillvoice.live.update import LiveUpdate
from stillvoice.live.whisper.reader import Reader
from stillvoice.options import AUTO_MODEL, Options
from stillvoice.recognizers.families import recognizer_for
from stillvoice.recognizers.finishing import in_chinese_script
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice.transcript import Word
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.base.read_ahead import ReadAhead
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store import catalogue
from stillvoice_models.store.opening import open_model

#: Half a minute: more than the longest pass takes in.
_CHUNKS_AHEAD = 192
#: Waits are this short because Ctrl+C can't break one on Windows.
_WAIT_SECONDS = 0.1
_SMALL_LAG = 1.0


def _open_whisper(name: str | Path, download: bool, monitor: Monitor) -> WhisperRecognizer:
    name = DEFAULT_LIVE_MODEL if str(name).lower() == AUTO_MODEL else name
    # A listed model is refused before it is downloaded.
    if not (listing := catalogue.find(str(name))) or listing.abilities.takes_prompts:
        model = open_model(name, download=download, monitor=monitor)
        if isinstance(recognizer := recognizer_for(model, Compiler(cpu_profile())), WhisperRecognizer):
            return recognizer
    raise OptionError(f"The model {name} can't caption live; choose a Whisper model, such as base.")


class Stream:
    def __init__(
        self, model: str | Path, options: Options, download: bool, monitor: Monitor, backlog: Backlog
    ) -> None:
        recognizer = _open_whisper(model, download, monitor)
        recognizer.check(options)
        reader = Reader(recognizer, options)
        reader.warm_up(lambda: monitor.report(Progress("compiling")))
        self.model_name = recognizer.model_name
        self.language = reader.language
        self.notices = reader.notices
        self._script = options.chinese_script
        self._backlog = backlog
        self._monitor = Monitor()
        self._changed = threading.Condition()
        self._words: list[Word] = []
        self._delivered = 0
        self._provisional: tuple[Word, ...] = ()
        self._lag = 0.0
        self._news = self._done = False
        self._error: Exception | None = None
        bins = recognizer.model.dimensions.mel_bins
        analyser, captioner = Analyser(bins, vad=options.vad), Captioner(reader, bins)
        self._chunks = ReadAhead(self._analyse(analyser), self._monitor, self._monitor.cancel, _CHUNKS_AHEAD)
        self._thread = threading.Thread(target=self._work, args=[captioner], name="live", daemon=True)
        self._thread.start()

    def next_update(self) -> LiveUpdate | None:
        """Wait for all the news since the last call; None at the end."""
        with self._changed:
            self._wait(lambda: self._news or self._done)
            if not self._news:
                return None
            confirmed = tuple(self._words[self._delivered :])
            self._delivered, self._news = len(self._words), False
            known = self.language.settled or self._words or self._provisional
            return LiveUpdate(
                confirmed=confirmed,
                provisional=self._provisional,
                lag=self._lag,
                language=self.language.code if known else None,
            )

    def all_words(self) -> list[Word]:
        with self._changed:
            self._wait(lambda: self._done)
            return list(self._words)

    def close(self) -> None:
        self._fail(Cancelled("The captions were closed before their end."))
        self._backlog.discard()
        self._chunks.close()
        self._thread.join()

    def _wait(self, ready: Callable[[], bool]) -> None:
        while not ready():
            if self._error:
                raise self._error
            self._changed.wait(_WAIT_SECONDS)

    def _work(self, captioner: Captioner) -> None:
        try:
            self._caption(captioner)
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

    def _caption(self, captioner: Captioner) -> None:
        for chunk in self._chunks:
            captioner.hear(chunk)
            caught_up = self._backlog.total - round(captioner.heard * SAMPLE_RATE) < CHUNK
            # A machine that is behind takes in more for each pass, which is how it catches up.
            if captioner.urgent or (captioner.due and caught_up):
                self._publish(captioner.read(), captioner)
            elif caught_up and self._lag > _SMALL_LAG:
                self._publish([], captioner)
        self._publish(captioner.read(last=True), captioner, last=True)

    def _publish(self, confirmed: list[Word], captioner: Captioner, *, last: bool = False) -> None:
        words = [*confirmed, *captioner.provisional]
        if self.language.code == "zh":
            words = in_chinese_script(words, self._script)
        with self._changed:
            self._words += words[: len(confirmed)]
            self._provisional = tuple(words[len(confirmed) :])
            self._lag = round(max(0.0, self._backlog.total / SAMPLE_RATE - captioner.heard), 2)
            self._news, self._done = True, last
            self._changed.notify_all()
