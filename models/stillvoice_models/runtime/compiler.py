"""Turns graphs into compiled models for one device."""

from stillvoice_models.runtime.memory import return_freed_memory
from stillvoice_models.runtime.openvino import core, ov
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.whisper.graphs import DecoderGraph, Graph
from stillvoice_models.whisper.model import Model


class Compiler:
    def __init__(self, model: Model, profile: Profile) -> None:
        self.model = model
        self.profile = profile
        #: Every graph asked for so far, in order.
        self.history: list[Graph] = []

    def compile(self, graph: Graph) -> ov.CompiledModel:
        self.history.append(graph)
        compiled = self._compile(graph)
        self.model.weights.release()
        return_freed_memory()
        return compiled

    def _compile(self, graph: Graph) -> ov.CompiledModel:
        profile, built = self.profile, graph.build(self.model, self.profile)
        tuning = profile.decoder_properties if isinstance(graph, DecoderGraph) else {}
        try:
            return core().compile_model(built, profile.plugin, {**profile.properties, **tuning})
        except RuntimeError:
            if not tuning:
                raise
            # Tuning uses internal properties, which a later OpenVINO may drop.
            return core().compile_model(built, profile.plugin, dict(profile.properties))
