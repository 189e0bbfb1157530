"""The public face of live captions."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stillvoice.audio import SAMPLE_RATE
from stillvoice.errors import Cancelled, OptionError
from stillvoice.live.update import LiveUpdate
from stillvoice.options import DEFAULT_MODEL, DEVICES, Options, require_choice, require_threads
from stillvoice.transcript import Notice, Segment, Transcript, Word
from stillvoice.words.segments import segment_of, sentences
from stillvoice_models.base.closing import Closing
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor, OnProgress

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from stillvoice.live.stream import Stream
    from stillvoice.recognizers.loading import Recognizers


class Live(Closing):
    """Captions one stream: `feed` it on one thread, and iterate it for updates on another.

    Making one costs nothing. What is fed before the model has loaded is kept.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        options: Options | None = None,
        *,
        device: str = "auto",
        download: bool = True,
        threads: int | None = None,
    ) -> None:
        from stillvoice.live.backlog import Backlog

        require_threads(threads)
        require_choice("device", device, DEVICES)
        self._options = options or Options()
        if self._options.translate:
            raise OptionError(
                phrase("Live captions can't translate; record first, then translate the recording.")
            )
        self._model = model if isinstance(model, str) else Path(model)
        self._device = device
        self._download = download
        self._threads = threads
        self._recognizers: Recognizers | None = None
        self._backlog = Backlog()
        self._loading = threading.Lock()
        self._closed = False
        self._stream: Stream | None = None

    def load(self, on_progress: OnProgress | None = None, cancel: threading.Event | None = None) -> None:
        """Open the model and compile its graphs now, not at the first wait for an update."""
        self._started(Monitor(on_progress, cancel or threading.Event()))

    def feed(self, samples: "NDArray[Any]") -> None:
        """Add any number of 16 kHz mono samples, as floats from -1 to 1 or int16. It never waits."""
        from stillvoice.live.backlog import as_floats

        if self._backlog.ended:
            raise OptionError(phrase("This stream has ended; make a new Live for more audio."))
        self._backlog.put(as_floats(samples))

    def finish(self) -> None:
        """Say that no more audio will come. The updates end once all of it has captions."""
        self._backlog.end()

    def __iter__(self) -> Iterator[LiveUpdate]:
        stream = self._started(Monitor())
        while (update := stream.next_update()) is not None:
            yield update

    def result(self) -> Transcript:
        """Finish, wait for the last words, and return them all."""
        self.finish()
        stream = self._started(Monitor())
        words = stream.all_words()
        reader = stream.reader
        language = reader.language if words else self._options.language
        detected = reader.detected if words and not self._options.language else None
        return Transcript(
            segments_of(words, language),
            language=language,
            language_probability=round(detected.probability, 4) if detected else None,
            duration=round(self._backlog.total / SAMPLE_RATE, 3),
            model=reader.model,
            device=reader.device,
            notices=(*reader.notices, *([] if words else [Notice("no_speech", phrase("No speech found."))])),
        )

    def close(self) -> None:
        """Stop at once and free the model. A thread that waits for an update gets Cancelled."""
        self._closed = True
        with self._loading:
            if self._stream:
                self._stream.close()
            if self._recognizers:
                self._recognizers.close()
        self._backlog.discard()

    def _started(self, monitor: Monitor) -> "Stream":
        with self._loading:
            if self._stream is None:
                if self._closed:
                    raise Cancelled(phrase("The captions were closed; make a new Live."))
                self._stream = self._open(monitor)
            return self._stream

    def _open(self, monitor: Monitor) -> "Stream":
        from stillvoice.live.caption_reader import CaptionReader
        from stillvoice.live.captioner import Captioner
        from stillvoice.live.stream import Stream
        from stillvoice.recognizers.loading import Recognizers

        self._recognizers = self._recognizers or Recognizers(
            self._model, self._device, "static", self._download, self._threads
        )
        reader = CaptionReader(self._recognizers, self._options, monitor)
        if not self._backlog.ended:
            reader.warm_up()
        return Stream(reader, Captioner(reader).steps, self._backlog, vad=self._options.vad)


def segments_of(words: list[Word], language: str | None) -> tuple[Segment, ...]:
    return tuple(segment_of(part, language=language) for part in sentences(words, language))
