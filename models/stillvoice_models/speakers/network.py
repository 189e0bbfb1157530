"""Runs the speaker models' graphs."""

from dataclasses import replace

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.inference import finite
from stillvoice_models.runtime.profiles import REFERENCE_CPU, Profile, cpu_profile
from stillvoice_models.speakers.graphs.embedding import HeadGraph, TrunkGraph
from stillvoice_models.speakers.graphs.segmentation import SegmentationGraph
from stillvoice_models.speakers.model import HEAD_ROWS, SpeakerModels


def cpu_compiler(threads: int | None = None) -> Compiler:
    """With int8 convolutions, but never bf16, in which these models have not been measured."""
    return Compiler(replace(cpu_profile(), properties=REFERENCE_CPU.properties).with_threads(threads))


def graphs_for(models: SpeakerModels, profile: Profile) -> list[Graph]:
    """Those that such a device runs itself."""
    segmentation: list[Graph] = [SegmentationGraph(models)] if profile.runs_lstm else []
    return [*segmentation, TrunkGraph(models), HeadGraph(models)]


class SpeakerNetwork:
    """Each call takes well under a second, so none needs to be cancelled."""

    def __init__(self, models: SpeakerModels, compiler: Compiler) -> None:
        self.fingerprint, self.device = models.fingerprint, compiler.profile.name
        segmenting = compiler if compiler.profile.runs_lstm else cpu_compiler()
        self._segmentation = segmenting.compile(SegmentationGraph(models)).create_infer_request()
        self._trunk = compiler.compile(TrunkGraph(models)).create_infer_request()
        self._head = compiler.compile(HeadGraph(models)).create_infer_request()

    def classes(self, chunk: Floats) -> Floats:
        """[589, 7]: the chances of nobody, of each voice alone, and of the pairs 0+1, 0+2 and 1+2."""
        return finite(np.exp(self._segmentation.infer([chunk[None, None]])[0][0]))

    def features(self, energies: Floats) -> Floats:
        """[125, 2560] for [1000, 80] log energies, from which their mean has been taken."""
        return finite(self._trunk.infer([np.ascontiguousarray(energies.T)[None, None]])[0])

    def embeddings(self, means: Floats, deviations: Floats) -> Floats:
        """A unit vector for each row of pooled features."""
        pooled = np.pad(np.concatenate([means, deviations], axis=1), ((0, -len(means) % HEAD_ROWS), (0, 0)))
        batches = [self._head.infer([rows])[0] for rows in np.split(pooled, len(pooled) // HEAD_ROWS)]
        vectors = finite(np.concatenate(batches)[: len(means)])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
