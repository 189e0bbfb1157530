"""Silero's speech detector, run on the CPU."""

from functools import cache
from importlib.resources import files

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime.openvino import core, ov

#: Samples that get one probability: 32 ms.
FRAME = 512
_LOOK_BACK = 64


@cache
def _compiled() -> ov.CompiledModel:
    # Read here and not by OpenVINO, which has failed on non-ASCII paths on Windows.
    graph = core().read_model((files("stillvoice_models") / "silero" / "silero_vad.onnx").read_bytes())
    properties = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    return core().compile_model(graph, "CPU", properties)


class SpeechModel:
    """Follows one stream of 16 kHz samples."""

    def __init__(self) -> None:
        self._request = _compiled().create_infer_request()
        self._before = np.zeros(_LOOK_BACK, np.float32)
        self.forget()

    def forget(self) -> None:
        self._memory = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}

    def probabilities(self, samples: Floats) -> Floats:
        """The chance of speech in each of the stream's next frames. `samples` are whole frames."""
        joined = np.concatenate([self._before, samples])
        self._before = joined[-_LOOK_BACK:]
        frames = np.lib.stride_tricks.sliding_window_view(joined, FRAME + _LOOK_BACK)[::FRAME]
        result = self._request.infer({"input": frames.copy(), **self._memory})
        self._memory = {"h": result["hn"], "c": result["cn"]}
        probabilities: Floats = result["speech_probs"]
        return probabilities
