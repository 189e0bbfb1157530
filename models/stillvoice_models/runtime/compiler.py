"""Turns graphs into compiled models for one device."""

import ctypes
import sys
import threading

from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import core, ov
from stillvoice_models.runtime.profiles import Profile


class Compiler:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile

    def compile(self, graph: Graph) -> ov.CompiledModel:
        compiled = self._tuned(graph)
        graph.release_weights()
        return_freed_memory()
        return compiled

    def _tuned(self, graph: Graph) -> ov.CompiledModel:
        profile, built, tuning = self.profile, graph.build(self.profile), graph.tuning(self.profile)
        try:
            return core().compile_model(built, profile.plugin, {**profile.properties, **tuning})
        except RuntimeError:
            if not tuning:
                raise
            # Tuning uses internal properties, which a later OpenVINO may drop.
            return core().compile_model(built, profile.plugin, dict(profile.properties))


class SharingCompiler(Compiler):
    """Gives every thread that asks for a graph the same compiled model, on which they take turns."""

    def __init__(self, compiler: Compiler) -> None:
        super().__init__(compiler.profile)
        self._compiler = compiler
        self._locks: dict[Graph, threading.Lock] = {}
        self._compiled: dict[Graph, ov.CompiledModel] = {}

    def compile(self, graph: Graph) -> ov.CompiledModel:
        with self._locks.setdefault(graph, threading.Lock()):
            if graph not in self._compiled:
                self._compiled[graph] = self._compiler.compile(graph)
            return self._compiled[graph]


def return_freed_memory() -> None:
    """A compile and a first inference free hundreds of megabytes, which glibc would keep."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
