"""`stillvoice doctor`: devices, drivers, versions and cache, in a form to paste into a bug report."""

import argparse
import os
import platform
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice.errors import DeviceError, attempting
from stillvoice_app.cli import streams
from stillvoice_app.cli.arguments import Commands, add_command, add_model_argument
from stillvoice_app.cli.reporting import ProgressReporter
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.storage import home

if TYPE_CHECKING:
    from stillvoice_models.devices.discovery import Device


def register(commands: Commands) -> None:
    summary = "show the devices, and why one is missing"
    add = add_command(commands, "doctor", _run, summary, f"{summary.capitalize()}.").add_argument
    add("--benchmark", action="store_true", help="time each device on the sample recording")
    add_model_argument(add, what="the model to time, downloaded if need be")
    add("--clear-cache", action="store_true", help="delete compiled models and forget the devices' faults")


def _run(args: argparse.Namespace) -> int:
    from importlib.metadata import version

    from stillvoice.diagnosis import examine
    from stillvoice_models.devices import discovery

    if args.clear_cache:
        _clear()
    _print(f"Stillvoice {version('stillvoice')}, OpenVINO {discovery.openvino_version()}")
    _print(f"Python {platform.python_version()} on {platform.platform()}, {os.cpu_count()} threads", "")
    found = []
    for name in ("cpu", "npu", "gpu"):
        if isinstance(device := examine(name), DeviceError):
            _print(f"{name.upper()}: {device}")
        else:
            found.append(name)
            _describe(device)
    _describe_storage()
    working = _benchmark(args.model, found) if args.benchmark else found
    return 0 if working else 1


def _clear() -> None:
    from stillvoice_models.devices import cache, faults

    with attempting(f"clear the cache in {home()}", "close Stillvoice and try again"):
        cache.clear()
        faults.forget_all()
    _print("Deleted the compiled models and forgot the devices' faults.", "")


def _describe(device: "Device") -> None:
    from stillvoice_models.devices import faults, hardware

    details = [f"{label} {version}" for label, version in device.versions]
    if device.name == "cpu" and device.profile.int8_products == "matmul":
        details.append("int8 instructions")
    _print(f"{device.name.upper()}: {', '.join([device.description, *details])}")
    if device.name == "gpu" or (device.name == "npu" and hardware.npu_chip() is None):
        _print(f"  Used only with --device {device.name}.")
    if remembered := faults.of(device):
        _print(*(f"  With {fault.model} it {fault.reason}." for fault in remembered))
        _print("  Update its driver, or run `stillvoice doctor --clear-cache` to give it another try.")


def _describe_storage() -> None:
    from stillvoice_models.devices import cache

    sizes = [state.st_size for state in cache.entries().values()]
    _print("", f"Folder: {_without_user_name(home())}")
    _print(
        f"Compiled graphs: {len(sizes)}, {sum(sizes) / 1e6:.0f} MB of at most {cache.MOST_BYTES / 1e9:.0f} GB"
    )
    if cache.is_compiling():
        _print("A model is being compiled now. That process ends by itself when it is done.")


def _benchmark(model: str, devices: list[str]) -> list[str]:
    """Print a table, and return the devices that ran the model."""
    from stillvoice.diagnosis import time_sample
    from stillvoice_models.store.opening import open_model

    # Downloading is no part of any device's time.
    with ProgressReporter() as progress:
        name = open_model(model, monitor=Monitor(progress)).name
    rows, remarks, working = [], [], []
    for device in devices:
        try:
            with ProgressReporter("the sample") as progress:
                timing = time_sample(model, device, progress)
        except DeviceError as error:
            rows.append(f"| {device} | | | | failed |")
            remarks.append(str(error))
            continue
        working.append(device)
        first = f"{timing.first_seconds:.1f} s{' with compiling' if timing.compiled else ''}"
        warm = f"{timing.seconds:.2f} s for {timing.audio_seconds:.0f} s"
        speed = timing.audio_seconds / timing.seconds
        rows.append(f"| {device} | {first} | {warm} | {speed:.1f} | {'right' if timing.right else 'wrong'} |")
        if not timing.right:
            remarks.append(f"The {device.upper()} heard: {timing.text}")
    _print("", f"Model: {name}", "")
    _print("| device | first run | later runs | x real time | text |", "|---" * 5 + "|", *rows)
    if remarks:
        _print("", *remarks)
    return working


def _without_user_name(path: Path) -> Path:
    user = Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    return "~" / path.relative_to(user) if path.is_relative_to(user) else path


def _print(*lines: str) -> None:
    for line in lines:
        streams.write_output(f"{streams.printable(line)}\n".encode())
