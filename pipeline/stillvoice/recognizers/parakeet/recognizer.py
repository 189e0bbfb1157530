"""Parakeet as our own static graphs."""

from collections.abc import Generator, Iterator
from queue import LifoQueue

from stillvoice.options import Options
from stillvoice.recognizers.parakeet.pace import HURRIED, NATURAL
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice.recognizers.parakeet.window_reader import WindowReader
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer, WindowResult
from stillvoice.speech.window import Window
from stillvoice_models.base.lanes import in_lanes
from stillvoice_models.base.progress import Monitor
from stillvoice_models.parakeet.model import Model
from stillvoice_models.parakeet.network import Network
from stillvoice_models.runtime.compiler import Compiler, SharingCompiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.inference import Check
from stillvoice_models.runtime.profiles import cpu_profile

_CPU_LANES = 2


class ParakeetRecognizer(ModelRecognizer):
    """It takes the language to be the one given, or else the last one heard, or else that of its text."""

    model: Model
    window_seconds = 30.0
    # Half a window would favour the CPU, since an accelerator takes as long for it as for a full one.
    timed_repeats = 2

    def __init__(self, model: Model, compiler: Compiler) -> None:
        super().__init__(model, compiler)
        self._readers: dict[str, list[Reader]] = {}

    def trial_options(self, options: Options) -> Options:
        return Options(language="en")

    def graphs(self, options: Options) -> list[Graph]:
        return self._readers_for(options)[0].graphs()

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        readers, idle = self._readers_for(job.options), LifoQueue[Reader]()
        for reader in reversed(readers):
            idle.put(reader)

        def read(window: Window, check: Check) -> WindowResult:
            reader = idle.get()
            try:
                steps = WindowReader(reader, job, self.device, check).read(window)
                part = next(steps)
                while True:
                    part = steps.send(reader.encode(part, check))
            except StopIteration as finished:
                result: WindowResult = finished.value
                return result
            finally:
                idle.put(reader)

        return in_lanes(read, windows, len(readers), monitor.check)

    def close(self) -> None:
        self._readers.clear()

    def _readers_for(self, options: Options) -> list[Reader]:
        if options.preset not in self._readers:
            self._readers = {options.preset: self._new_readers(options)}
        return self._readers[options.preset]

    def _new_readers(self, options: Options) -> list[Reader]:
        """One for each lane."""
        profile = self.compiler.profile
        if not profile.compiles_quickly:
            # A step is so small that sending it to an accelerator would cost more than it saves.
            steps = self.compiler if self.device == "cpu" else Compiler(cpu_profile())
            # Its one encoder takes as long for fewer frames, so there is no reason to hurry.
            return [Reader(Network(self.compiler, self.model, int8=False, step_compiler=steps))]
        shared, int8 = SharingCompiler(self.compiler), options.preset != "accurate"
        pace = HURRIED if options.preset == "fast" else NATURAL
        # Each lane may use all the threads that the profile allows.
        lanes = 1 if profile.limits_threads else _CPU_LANES
        return [
            Reader(Network(shared, self.model, int8=int8, step_compiler=self.compiler), pace)
            for _ in range(lanes)
        ]
