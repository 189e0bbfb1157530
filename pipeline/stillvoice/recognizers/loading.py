"""Chooses the recognizer, and the analyser of voices, for an engine and a device."""

from pathlib import Path

from stillvoice.recognizers.families import recognizer_for
from stillvoice.recognizers.recognizer import ModelRecognizer, Recognizer
from stillvoice.speakers.analysis import Analyser, cpu_analyser
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.devices import hardware
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model
from stillvoice_models.store.speaker_models import open_speaker_models


def open_recognizer(
    name: str | Path, device: str, engine: str, download: bool, monitor: Monitor, threads: int | None = None
) -> Recognizer:
    if engine == "genai":
        from stillvoice.recognizers.whisper.genai import GenaiRecognizer

        return GenaiRecognizer(name, device, threads)

    def open_cpu() -> ModelRecognizer:
        model = open_model(name, download=download, monitor=monitor)
        monitor.report(Progress("loading"))
        return recognizer_for(model, Compiler(cpu_profile().with_threads(threads)))

    if not hardware.accelerators_for(device):
        return open_cpu()

    from stillvoice.recognizers.accelerator.choice import Accelerators
    from stillvoice.recognizers.accelerator.recognizer import SupervisedRecognizer

    # Before the model, so that nothing is downloaded for a device that isn't there.
    accelerators = Accelerators(device, monitor, threads)
    with accelerators.closed_on_error():
        return SupervisedRecognizer(open_cpu(), accelerators)


def open_analyser(device: str, download: bool, monitor: Monitor, threads: int | None = None) -> Analyser:
    if not hardware.accelerators_for(device):
        models = open_speaker_models(download=download, monitor=monitor)
        monitor.report(Progress("compiling", device="cpu"))
        return cpu_analyser(models, threads)

    from stillvoice.recognizers.accelerator.analyser import SupervisedAnalyser
    from stillvoice.recognizers.accelerator.choice import Accelerators

    accelerators = Accelerators(device, monitor, threads)
    with accelerators.closed_on_error():
        return SupervisedAnalyser(
            open_speaker_models(download=download, monitor=monitor), accelerators, threads
        )
