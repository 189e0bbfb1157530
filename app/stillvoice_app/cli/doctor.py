"""`stillvoice doctor`: devices, drivers, versions and cache, in a form to paste into a bug report."""

import argparse
import os
import platform
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice.errors import DeviceError, attempting
from stillvoice_app.cli import automatic, streams
from stillvoice_app.cli.arguments import Commands, add_command, add_model_argument
from stillvoice_app.cli.doctor_report import findings, public_name, without_paths
from stillvoice_app.cli.reporting import ProgressReporter
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.storage import home

if TYPE_CHECKING:
    from stillvoice_models.devices.discovery import Device


def register(commands: Commands) -> None:
    summary = "show the devices, and why one is missing"
    add = add_command(commands, "doctor", _run, summary, f"{summary.capitalize()}.").add_argument
    add(
        "--benchmark",
        action="store_true",
        help="try and time each device, for a verdict and a report to paste",
    )
    add_model_argument(add, what="the model to try, downloaded if need be")
    add("--clear-cache", action="store_true", help="delete compiled models, and forget faults and speeds")


def _run(args: argparse.Namespace) -> int:
    from importlib.metadata import version

    from stillvoice.diagnosis import examine
    from stillvoice_models.devices import discovery, memory
    from stillvoice_models.store.inventory import list_models

    def say(*lines: str) -> None:
        for line in map(without_paths, lines) if args.benchmark else lines:
            streams.write_output(f"{streams.printable(line)}\n".encode())

    if args.clear_cache:
        _clear()
        say("Deleted the compiled models and forgot the devices' faults and speeds.", "")
    say(f"Stillvoice {version('stillvoice')}, OpenVINO {discovery.openvino_version()}")
    computer = f"{os.cpu_count()} threads, {memory.free_bytes() / 1e9:.1f} GB of memory free"
    say(f"Python {platform.python_version()} on {platform.platform()}, {computer}", "")
    found = {}
    for name in ("cpu", "npu", "gpu"):
        if isinstance(device := examine(name), DeviceError):
            say(f"{name.upper()}: {device}")
        else:
            found[name] = device
            say(*_describe(device, public_name if args.benchmark else str))
    say("", *([] if args.benchmark else [f"Folder: {_without_user_name(home())}"]), *_describe_storage())
    say(f"Models: {automatic.description(list_models(), public_name if args.benchmark else str)}")
    if args.benchmark:
        if "cpu" not in found:
            return 1
        say(*_benchmark(args.model, [device for name, device in found.items() if name != "cpu"]))
    return 0 if found else 1


def _clear() -> None:
    from stillvoice_models.devices import cache, faults, genai_cache, records, speeds

    with attempting(f"Can't clear the cache in {home()}.", "Close Stillvoice and try again."):
        cache.clear()
        genai_cache.clear()
        records.forget_all(faults.folder())
        records.forget_all(speeds.folder())


def _describe(device: "Device", model_name: Callable[[str], str]) -> Iterator[str]:
    from stillvoice_models.devices import faults, hardware

    details = [f"{label} {version}" for label, version in device.versions]
    if device.name == "cpu" and device.profile.int8_products == "matmul":
        details.append("int8 instructions")
    yield f"{device.name.upper()}: {', '.join([device.description, *details])}"
    if device.name == "gpu":
        yield "  Used only with --device gpu or fastest."
    elif device.name == "npu" and hardware.npu_chip() is None:
        yield "  Used only with --device npu."
    remembered = faults.of(device)
    for fault in remembered:
        outlook = (
            "" if fault.lasts else " It rests for a day." if fault.rests else " The next job tries again."
        )
        yield f"  With {model_name(fault.model)}: “{fault.reason}”{outlook}"
    if any(fault.lasts or fault.rests for fault in remembered):
        yield "  Update its driver, or run `stillvoice doctor --clear-cache` to give it another try."


def _describe_storage() -> Iterator[str]:
    from stillvoice_models.devices import cache, genai_cache

    def amount(files: dict[Path, os.stat_result]) -> str:
        size = sum(state.st_size for state in files.values())
        return f"{len(files)}, {size / 1e6:.0f} MB of at most {cache.MOST_BYTES / 1e9:.0f} GB"

    yield f"Compiled graphs: {amount(cache.entries())}"
    if files := genai_cache.entries():
        yield f"Compiled by GenAI: {amount(files)}"
    if cache.is_compiling():
        yield "A model is being compiled now. That process ends by itself when it is done."


def _benchmark(name: str, accelerators: list["Device"]) -> Iterator[str]:
    from stillvoice.diagnosis import Benchmark
    from stillvoice_models.store import speaker_models
    from stillvoice_models.store.opening import open_model

    with ProgressReporter() as progress:
        monitor = Monitor(progress)
        model, speakers = open_model(automatic.models_for(name)[0], monitor=monitor), None
        if accelerators and speaker_models.entry().installed:
            speakers = speaker_models.open_speaker_models(download=False, monitor=monitor)
        benchmark = Benchmark(model, speakers, monitor)
        reports = [benchmark.try_cpu(), *map(benchmark.try_accelerator, accelerators)]
    if accelerators and not speakers:
        yield "The speaker models are not tried; `stillvoice models download speakers` gets them."
    yield from findings(reports, public_name(model.catalogue_name or ""), benchmark.passage_seconds)


def _without_user_name(path: Path) -> Path:
    user = Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    return "~" / path.relative_to(user) if path.is_relative_to(user) else path
