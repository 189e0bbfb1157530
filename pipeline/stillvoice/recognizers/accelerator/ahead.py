"""Compiling a model as soon as it is on the computer, so that its first job finds that done."""

from contextlib import closing, suppress

from stillvoice.options import Options
from stillvoice.recognizers.accelerator.choice import Accelerators
from stillvoice.recognizers.accelerator.remote import Absent, Unavailable
from stillvoice.recognizers.accelerator.supervisor import Supervisor
from stillvoice.recognizers.accelerator.work import ModelWork, SpeakerWork, Work
from stillvoice.recognizers.families import recognizer_for
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import cache, hardware
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.store import speaker_models
from stillvoice_models.store.opening import open_model


def compile_now(model: str, device: str, preset: str, monitor: Monitor) -> list[str]:
    """Compile and check it for each accelerator that `device` may use, and return their names."""
    compiled = []
    for name in hardware.accelerators_for(device):
        try:
            with Accelerators(name, monitor) as accelerators, accelerators.cancellable(monitor):
                (supervisor,) = accelerators.supervisors
                supervisor.tries_anyway = name == device
                supervisor.wait_until_ready(_work(model, preset, monitor), monitor)
        except Absent:
            if (device, name) != ("fastest", "gpu"):
                raise
        else:
            compiled.append(name)
    return compiled


def start_compiling(model: str, device: str, preset: str, monitor: Monitor) -> str | None:
    """Leave that to a process in the background, and return the accelerator if a compile has begun.

    What goes wrong there, the first job reports.
    """
    # Only one compile runs at a time, and the NPU's, which comes first, is the long one.
    if (names := hardware.accelerators_for(device)) and not cache.is_compiling():
        with suppress(Unavailable), closing(Supervisor(names[0], insist=False)) as supervisor:
            supervisor.wait_until_ready(_work(model, preset, monitor), monitor, for_compile=0)
            if supervisor.remote.compiling:
                return supervisor.name
    return None


def _work(name: str, preset: str, monitor: Monitor) -> Work:
    """Every graph that a job with this preset can need."""
    if speaker_models.is_meant(name):
        return SpeakerWork(speaker_models.open_speaker_models(download=False, monitor=monitor))
    recognizer = recognizer_for(open_model(name, download=False, monitor=monitor), Compiler(REFERENCE_CPU))
    return ModelWork.of(recognizer, Options(preset=preset, prompt="Any prompt"))
