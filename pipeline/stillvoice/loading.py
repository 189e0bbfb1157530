"""Chooses the recognizer for an engine and a device."""

from pathlib import Path

from stillvoice.errors import DeviceError
from stillvoice.recognizer import Recognizer
from stillvoice.static import StaticRecognizer
from stillvoice_models.profiles import cpu_profile
from stillvoice_models.progress import Monitor, Progress
from stillvoice_models.store import open_model


def open_recognizer(
    name: str | Path, device: str, engine: str, download: bool, monitor: Monitor
) -> Recognizer:
    if engine == "genai":
        from stillvoice.genai import GenaiRecognizer

        return GenaiRecognizer(name, device)
    if device not in ("auto", "cpu"):
        raise DeviceError(f"No {device.upper()} was found; use the CPU.")
    model = open_model(name, download=download, monitor=monitor)
    monitor.report(Progress("loading"))
    return StaticRecognizer(model, cpu_profile())
