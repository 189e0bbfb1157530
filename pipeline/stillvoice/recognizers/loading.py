"""Chooses the recognizer for an engine and a device."""

from pathlib import Path

from stillvoice.recognizers.recognizer import Recognizer
from stillvoice.recognizers.static import StaticRecognizer
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.devices import hardware
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model


def open_recognizer(
    name: str | Path, device: str, engine: str, download: bool, monitor: Monitor, threads: int | None = None
) -> Recognizer:
    if engine == "genai":
        from stillvoice.recognizers.genai import GenaiRecognizer

        return GenaiRecognizer(name, device, threads)

    def open_cpu() -> StaticRecognizer:
        model = open_model(name, download=download, monitor=monitor)
        monitor.report(Progress("loading"))
        return StaticRecognizer(model, Compiler(cpu_profile().with_threads(threads)))

    # `auto` passes over the GPU: nothing here has been checked on one, and many are slower than their CPU.
    if device == "cpu" or (device == "auto" and hardware.npu_chip() is None):
        return open_cpu()

    from stillvoice.recognizers.accelerator.remote import Remote, Unavailable
    from stillvoice.recognizers.accelerator.supervisor import SupervisedRecognizer

    insist = device != "auto"
    try:
        remote = Remote(device if insist else "npu")
    except Unavailable:
        if insist:
            raise
        return open_cpu()
    try:
        if insist:
            # Before the model, so that nothing is downloaded for a device that isn't there.
            remote.wait_for_device(monitor)
        return SupervisedRecognizer(open_cpu(), remote, insist=insist)
    except BaseException:
        remote.kill()
        raise
