"""What `stillvoice doctor` finds out: each device's state, and its speed on the sample."""

import statistics
import time
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from stillvoice.audio import SAMPLE, SAMPLE_RATE
from stillvoice.audio.reading import open_audio
from stillvoice.engine import Engine
from stillvoice.errors import DeviceError
from stillvoice.options import Options
from stillvoice.recognizers.accelerator.remote import Remote, Unavailable
from stillvoice.recognizers.accelerator.self_check import known_text, likeness
from stillvoice_models.base.progress import Monitor, OnProgress, Progress
from stillvoice_models.devices import discovery

#: Whisper pays for 30 s however short the clip, so the sample is repeated to fill about one window.
_WINDOW_SECONDS = 28
_TIMED_RUNS = 3
_LEAST_LIKENESS = 0.9


@dataclass(frozen=True)
class Timing:
    #: Opening the device and the model, compiling if need be, and the sample once.
    first_seconds: float
    compiled: bool
    text: str
    audio_seconds: float
    #: The median of the later runs.
    seconds: float

    @property
    def right(self) -> bool:
        return likeness(self.text, known_text("sample")) >= _LEAST_LIKENESS


def examine(name: str) -> discovery.Device | DeviceError:
    """The device, or why it can't be used. An accelerator's driver is loaded only in a child."""
    try:
        if name == "cpu":
            # Choosing its profile compiles and runs a small graph.
            return discovery.find(name)
        with closing(Remote(name)) as remote:
            return remote.wait_for_device(Monitor())
    except Unavailable as error:
        return error
    except RuntimeError as error:
        detail = " ".join(str(error).split())[-200:]
        return DeviceError(f"OpenVINO can't run on this CPU ({detail}); reinstall Stillvoice.")


def time_sample(model: str, device: str, on_progress: OnProgress) -> Timing:
    sample = np.concatenate(list(open_audio(SAMPLE).blocks()))
    repeated = np.tile(sample, max(1, _WINDOW_SECONDS * SAMPLE_RATE // len(sample)))
    options, phases = Options(language="en"), set()

    def watch(progress: Progress) -> None:
        phases.add(progress.phase)
        on_progress(progress)

    started = time.perf_counter()
    with Engine(model, device) as engine:
        text = engine.transcribe(sample, options, on_progress=watch).result().text
        first, runs = time.perf_counter() - started, []
        for _ in range(_TIMED_RUNS):
            started = time.perf_counter()
            engine.transcribe(repeated, options).result()
            runs.append(time.perf_counter() - started)
    return Timing(first, "compiling" in phases, text, len(repeated) / SAMPLE_RATE, statistics.median(runs))
