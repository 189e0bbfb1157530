"""Runs the speaker models' graphs."""

from dataclasses import replace
from queue import LifoQueue

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.inference import finite
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.runtime.profiles import REFERENCE_CPU, Profile, cpu_profile
from stillvoice_models.speakers.graphs.embedding import HeadGraph, TrunkGraph
from stillvoice_models.speakers.graphs.segmentation import SegmentationGraph
from stillvoice_models.speakers.model import HEAD_ROWS, SpeakerModels

#: An LSTM keeps only one core busy, so the CPU runs this many inferences at once.
_CPU_LANES = 2


def cpu_compiler(threads: int | None = None) -> Compiler:
    """With int8 convolutions, but never bf16, in which these models have not been measured."""
    properties = {**REFERENCE_CPU.properties, "NUM_STREAMS": min(_CPU_LANES, threads or _CPU_LANES)}
    return Compiler(replace(cpu_profile(), properties=properties).with_threads(threads))


def graphs_for(models: SpeakerModels, profile: Profile) -> list[Graph]:
    """Those that such a device runs itself."""
    segmentation: list[Graph] = [SegmentationGraph(models)] if profile.runs_lstm else []
    return [*segmentation, TrunkGraph(models), HeadGraph(models)]


class _Runner:
    """A compiled graph with one input and one output, which `lanes` threads can run at once."""

    def __init__(self, compiled: ov.CompiledModel, lanes: int) -> None:
        self._idle = LifoQueue[ov.InferRequest]()
        for _ in range(lanes):
            self._idle.put(compiled.create_infer_request())

    def run(self, values: Floats) -> Floats:
        request = self._idle.get()
        try:
            result: Floats = request.infer([values])[0]
            return result
        finally:
            self._idle.put(request)


class SpeakerNetwork:
    """Each call takes well under a second, so none needs to be cancelled."""

    def __init__(self, models: SpeakerModels, compiler: Compiler) -> None:
        self.fingerprint, self.device = models.fingerprint, compiler.profile.name
        #: How many threads should call it at once.
        self.lanes: int = compiler.profile.properties.get("NUM_STREAMS", 1)
        segmenting = compiler if compiler.profile.runs_lstm else cpu_compiler()
        self._segmentation = _Runner(segmenting.compile(SegmentationGraph(models)), self.lanes)
        self._trunk = _Runner(compiler.compile(TrunkGraph(models)), self.lanes)
        self._head = _Runner(compiler.compile(HeadGraph(models)), self.lanes)

    def classes(self, chunk: Floats) -> Floats:
        """[589, 7]: the chances of nobody, of each voice alone, and of the pairs 0+1, 0+2 and 1+2."""
        return finite(np.exp(self._segmentation.run(chunk[None, None])[0]))

    def features(self, energies: Floats) -> Floats:
        """[125, 2560] for [1000, 80] log energies, from which their mean has been taken."""
        return finite(self._trunk.run(np.ascontiguousarray(energies.T)[None, None]))

    def embeddings(self, means: Floats, deviations: Floats) -> Floats:
        """A unit vector for each row of pooled features."""
        pooled = np.pad(np.concatenate([means, deviations], axis=1), ((0, -len(means) % HEAD_ROWS), (0, 0)))
        batches = [self._head.run(rows) for rows in np.split(pooled, len(pooled) // HEAD_ROWS)]
        vectors = finite(np.concatenate(batches)[: len(means)])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
