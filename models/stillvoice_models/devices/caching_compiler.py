"""The compiler for devices on which a compile takes minutes."""

import io
from collections.abc import Callable, Iterable
from contextlib import suppress

from stillvoice_models.devices import identity
from stillvoice_models.devices.cache import BlobCache
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.faults import passing_cause
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import core, ov


class CachingCompiler(Compiler):
    """Compiles each graph once: then it is in memory, and for later runs on disk."""

    def __init__(self, device: Device, before_compile: Callable[[Graph], None]) -> None:
        super().__init__(device.profile)
        self.cache = BlobCache(device.name, identity.environment(device), identity.graph_code().values())
        #: False once a compiled graph could not be saved.
        self.saves = True
        self._before_compile = before_compile
        self._compiled: dict[Graph, ov.CompiledModel] = {}
        self._checked: set[Graph] = set()

    def load_checked(self, graph: Graph) -> bool:
        """Load the graph if it has passed a check before. Never compiles."""
        if graph not in self._checked and self.cache.is_checked(self._key(graph)) and self._load(graph):
            self._checked.add(graph)
        return graph in self._checked

    def approve(self, graphs: Iterable[Graph]) -> None:
        for graph in graphs:
            self._checked.add(graph)
            self.cache.mark_checked(self._key(graph))

    def discard_unchecked(self, graphs: Iterable[Graph]) -> None:
        for key in map(self._key, graphs):
            if not self.cache.is_checked(key):
                self.cache.drop(key)

    def compile(self, graph: Graph) -> ov.CompiledModel:
        if graph not in self._compiled and not self._load(graph):
            self._before_compile(graph)
            self._compiled[graph] = super().compile(graph)
            self.saves &= self._store(graph)
        return self._compiled[graph]

    def _load(self, graph: Graph) -> bool:
        if (blob := self.cache.load(self._key(graph))) is None:
            return False
        try:
            loaded = core().import_model(blob, self.profile.plugin, dict(self.profile.properties))
        except RuntimeError as error:
            if passing_cause(error):
                raise
            # The device can change in ways that its version numbers don't show.
            self.cache.drop(self._key(graph))
            return False
        self._compiled[graph] = loaded
        return True

    def _store(self, graph: Graph) -> bool:
        with suppress(RuntimeError, MemoryError):
            blob = io.BytesIO()
            self._compiled[graph].export_model(blob)
            return self.cache.store(self._key(graph), blob.getbuffer())
        return False

    def _key(self, graph: Graph) -> str:
        family = type(graph).__module__.split(".")[1]
        return f"{identity.graph_code()[family]}{identity.digest(graph)}-{graph.name}"
