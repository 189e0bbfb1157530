"""Parakeet as our own static graphs."""

from collections.abc import Generator, Iterator

from stillvoice.options import Options
from stillvoice.recognizers.parakeet.lanes import in_lanes
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice.recognizers.parakeet.window_reader import WindowReader
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer, WindowResult
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor
from stillvoice_models.parakeet.model import Model
from stillvoice_models.parakeet.network import Network
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.inference import Check
from stillvoice_models.runtime.profiles import cpu_profile

_CPU_LANES = 2


class ParakeetRecognizer(ModelRecognizer):
    """It takes the language to be the one given, or else the last one heard, or else that of its text."""

    model: Model
    window_seconds = 30.0

    def __init__(self, model: Model, compiler: Compiler) -> None:
        super().__init__(model, compiler)
        self._readers: dict[bool, list[Reader]] = {}

    def trial_options(self, options: Options) -> Options:
        return Options(language="en")

    def graphs(self, options: Options) -> list[Graph]:
        return self._readers_for(options)[0].network.encoder_graphs()

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        def read(reader: Reader, window: Window, check: Check) -> WindowResult:
            steps = WindowReader(reader, job, self.device, check).read(window)
            try:
                part = next(steps)
                while True:
                    part = steps.send(reader.encode(part.samples, check))
            except StopIteration as finished:
                result: WindowResult = finished.value
                return result

        return in_lanes(read, self._readers_for(job.options), windows, monitor.check)

    def close(self) -> None:
        self._readers.clear()

    def _readers_for(self, options: Options) -> list[Reader]:
        profile = self.compiler.profile
        int8 = options.preset != "accurate" and profile.int8_products is not None
        if int8 not in self._readers:
            # A step is so small that sending it to an accelerator would cost more than it saves.
            steps = self.compiler if self.device == "cpu" else Compiler(cpu_profile())
            # Each lane may use all the threads that the profile allows.
            lanes = _CPU_LANES if profile.compiles_quickly and not profile.limits_threads else 1
            networks = (
                Network(self.compiler, self.model, int8=int8, step_compiler=steps) for _ in range(lanes)
            )
            self._readers = {int8: list(map(Reader, networks))}
        return self._readers[int8]
