"""Silero's speech detector, run on the CPU."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import core, ov
from stillvoice_models.runtime.profiles import REFERENCE_CPU, Profile

#: Samples that get one probability: 32 ms.
FRAME = 512
_LOOK_BACK = 64


#: One thread, beside the speech model's.
_PROFILE = replace(REFERENCE_CPU, properties={**REFERENCE_CPU.properties, "INFERENCE_NUM_THREADS": 1})


@dataclass(frozen=True)
class SileroGraph(Graph):
    frames: int
    weight_count = 300_000

    @property
    def name(self) -> str:
        return f"silero-{self.frames}"

    def build(self, profile: Profile) -> ov.Model:
        # Read here and not by OpenVINO, which has failed on non-ASCII paths on Windows.
        graph = core().read_model((files("stillvoice_models") / "silero" / "silero_vad.onnx").read_bytes())
        graph.reshape({"input": [self.frames, FRAME + _LOOK_BACK]})
        return graph


@cache
def _compiled(frames: int) -> ov.CompiledModel:
    return Compiler(_PROFILE).compile(SileroGraph(frames))


class SileroVAD:
    """Follows one stream of 16 kHz samples, `frames` at a time."""

    def __init__(self, frames: int) -> None:
        self._length = frames * FRAME
        self._request = _compiled(frames).create_infer_request()
        self._before = np.zeros(_LOOK_BACK, np.float32)
        self.forget()

    def forget(self) -> None:
        self._memory = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}

    def probabilities(self, samples: Floats) -> Floats:
        """The chance of speech in each of the stream's next frames. Only its last may be fewer."""
        joined = np.concatenate([self._before, np.pad(samples, (0, self._length - len(samples)))])
        self._before = joined[-_LOOK_BACK:]
        frames = np.lib.stride_tricks.sliding_window_view(joined, FRAME + _LOOK_BACK)[::FRAME]
        result = self._request.infer({"input": frames.copy(), **self._memory})
        self._memory = {"h": result["hn"], "c": result["cn"]}
        probabilities: Floats = result["speech_probs"][: len(samples) // FRAME]
        return probabilities
