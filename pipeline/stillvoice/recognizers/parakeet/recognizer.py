"""Parakeet as our own static graphs."""

from collections.abc import Generator, Iterator

from stillvoice.options import Options
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice.recognizers.parakeet.window_reader import WindowReader
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer, WindowResult
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor
from stillvoice_models.parakeet.model import Model
from stillvoice_models.parakeet.network import Network
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.profiles import cpu_profile


class ParakeetRecognizer(ModelRecognizer):
    """It takes no language and reports none, so the job's own is assumed: the given one, or the last heard."""

    model: Model
    window_seconds = 30.0

    def __init__(self, model: Model, compiler: Compiler) -> None:
        super().__init__(model, compiler)
        self._readers: dict[bool, Reader] = {}

    def trial_options(self, options: Options) -> Options:
        return Options(language="en")

    def graphs(self, options: Options) -> list[Graph]:
        return self._reader(options).network.encoder_graphs()

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        reader = self._reader(job.options)
        window_reader = WindowReader(reader, job, self.device, monitor.check)
        for window in windows:
            steps = window_reader.read(window)
            try:
                part = next(steps)
                while True:
                    part = steps.send(reader.encode(part.samples, monitor.check))
            except StopIteration as finished:
                yield finished.value

    def close(self) -> None:
        self._readers.clear()

    def _reader(self, options: Options) -> Reader:
        int8 = options.preset != "accurate" and self.compiler.profile.int8_products is not None
        if int8 not in self._readers:
            # A step is so small that sending it to an accelerator would cost more than it saves.
            steps = self.compiler if self.device == "cpu" else Compiler(cpu_profile())
            self._readers = {int8: Reader(Network(self.compiler, self.model, int8=int8, step_compiler=steps))}
        return self._readers[int8]
