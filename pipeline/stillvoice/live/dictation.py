"""Speech whose text is wanted only at its end. It is read as a file is, but while it still comes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from stillvoice.live.analyser import Chunk
from stillvoice.live.reader import Reader
from stillvoice.live.session import Live
from stillvoice.live.stream import Stream
from stillvoice.live.update import Step
from stillvoice.options import Options
from stillvoice.recognizers.loading import Recognizers
from stillvoice.speech.levelling import levelled
from stillvoice.speech.packing import Packer
from stillvoice_models.base.progress import Monitor

#: Shorter than a file's, since the speaker waits for the last one.
_WINDOW_SECONDS = 20.0


class Dictation(Live):
    """It borrows its models, so that the next dictation finds them loaded."""

    def __init__(self, recognizers: Recognizers, options: Options, *, cold: bool = False) -> None:
        """`cold` models are tried on a sample first, while the speaker still speaks."""
        super().__init__(options=options)
        self._borrowed, self._cold = recognizers, cold

    def _open(self, monitor: Monitor) -> Stream:
        reader = Reader(self._borrowed, self._options, monitor)
        if self._cold and not self._backlog.ended:
            reader.warm_up()
        return Stream(reader, partial(_steps, reader), self._backlog, vad=True)


def _steps(reader: Reader, chunks: Iterable[Chunk], fed: Callable[[], float]) -> Iterator[Step]:
    seconds = min(_WINDOW_SECONDS, reader.window_seconds)
    for window in Packer().windows(chain.from_iterable(chunks), seconds):
        yield Step(reader.read(replace(window, samples=levelled(window.samples))), [], window.end)
    yield Step([], [], fed(), last=True)
