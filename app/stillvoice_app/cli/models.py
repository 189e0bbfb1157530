"""`stillvoice models`: list, download, import, pack and remove models."""

import argparse
import json
import os
from functools import partial
from typing import Any

from stillvoice import DeviceError, ModelError
from stillvoice_app.base import model_costs
from stillvoice_app.base.wording import size
from stillvoice_app.cli import automatic, graphs, streams
from stillvoice_app.cli.arguments import Commands, add_command, add_device_argument
from stillvoice_app.cli.reporting import ProgressReporter, report_error, say
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store import bundled, recommending
from stillvoice_models.store.catalogue import FIRST_MODEL, SPEAKERS, ModelEntry

_LIST_VERSION = 1


def register(commands: Commands) -> None:
    summary = "list, download, import, pack or remove models"
    parser = add_command(commands, "models", _list, summary, f"{summary.capitalize()}.")
    parser.set_defaults(json=False)
    add = partial(add_command, parser.add_subparsers(title="actions", dest="action", metavar="ACTION"))

    listing = add("list", _list, "show the catalogue, what is installed, and what suits this computer")
    listing.add_argument("--json", action="store_true", help="print JSON instead of a table")

    download = add("download", _change, "make models ready for use without a network")
    download.add_argument(
        "names", nargs="+", metavar="NAME", help=f"a catalogue name, a Hugging Face id, auto or {SPEAKERS}"
    )
    download.add_argument(
        "--compile", action="store_true", help="then compile for the NPU, which takes minutes"
    )
    add_device_argument(download.add_argument, "what --compile is for")

    importing = add("import", _change, "install a pack, a model folder or a .pt file")
    importing.add_argument("path", metavar="PATH")
    importing.add_argument("--name", help="what to call it (default: its own name)")

    pack = add("pack", _change, "write a model to one file, to import on another computer")
    pack.add_argument("name", metavar="NAME")
    pack.add_argument("-o", "--output", required=True, metavar="FILE.zip")
    pack.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    remove = add("remove", _change, "delete installed models")
    remove.add_argument("names", nargs="+", metavar="NAME")

    ir = add("graphs", graphs.run, "write the graphs that a device would compile, as OpenVINO IR")
    ir.add_argument("name", metavar="NAME", help=f"a model, or {SPEAKERS}")
    devices, absent = ("npu", "gpu", "cpu"), "it need not be present (default: npu)"
    ir.add_argument("--device", default="npu", type=str.lower, choices=devices, help=absent)
    ir.add_argument("-o", "--output", required=True, metavar="DIR")
    ir.add_argument("--overwrite", action="store_true", help="replace files that exist")

    for action in (download, importing, pack, remove, ir):
        action.add_argument("-q", "--quiet", action="store_true", help="print nothing but errors")


def _list(args: argparse.Namespace) -> int:
    from stillvoice_models.devices import cpu_speed
    from stillvoice_models.store import inventory, speaker_models

    entries, speakers, speed = inventory.list_models(), speaker_models.entry(), cpu_speed.estimate()
    suggested = recommending.suggestion(entries, speed)
    if args.json:
        listing = {
            "version": _LIST_VERSION,
            "models": [_fields(entry, speed) for entry in entries],
            "speakers": _fields(speakers, speed),
            "suggested": suggested.name if suggested else FIRST_MODEL,
            "auto": automatic.fields(entries),
        }
        lines = [json.dumps(listing, indent=2)]
    else:
        costs = [f"  {line}" for line in _aligned(model_costs.comparison(entries, speed))]
        lines = [*_table([*entries, speakers]), "", "On this computer:", *costs, "", model_costs.CAVEAT]
        lines += [model_costs.suggesting(suggested)] if suggested else []
        lines += [
            f"For English and {len(entry.abilities.languages) - 1} other European languages, "
            f"{entry.name} is the one to get: `stillvoice models download {entry.name}`."
            for entry in entries
            if entry.abilities.needs_detector and not (entry.installed or entry.bundled)
        ]
        lines += [streams.printable(automatic.description(entries))]
    streams.write_output("".join(f"{line}\n" for line in lines).encode(errors="replace"))
    return 0


def _fields(entry: ModelEntry, speed: float) -> dict[str, Any]:
    measured = entry.measured
    return {
        **{name: value for name, value in vars(entry).items() if name not in ("abilities", "measured")},
        "languages": model_costs.languages(entry),
        "translates": entry.abilities.translates,
        "estimated_seconds_per_hour": measured and round(measured.seconds / speed),
        "wer_english": measured and measured.wer_english,
        "wer_other_languages": measured and measured.wer_other_languages,
    }


def _table(entries: list[ModelEntry]) -> list[str]:
    rows: list[tuple[str, ...]] = [("NAME", "STATE", "LANGUAGES", "TRANSLATES", "ADVICE")]
    for entry in entries:
        name = streams.printable(entry.name)
        translates = "yes" if entry.abilities.translates else "no"
        rows.append((name, _state(entry), model_costs.languages(entry), translates, entry.advice))
    return _aligned(rows)


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    # One long path must not push every other row off the screen.
    widths = [min(32, max(map(len, column))) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _state(entry: ModelEntry) -> str:
    if entry.installed:
        return f"installed, {size(entry.size_bytes)}"
    if bundled.find(entry.name):
        return "included"
    return f"{size(entry.download_bytes)} download" if entry.download_bytes else "in the hub cache"


def _change(args: argparse.Namespace) -> int:
    """One bad name doesn't stop the others."""
    from stillvoice_models.store.inventory import list_models

    names = args.names if "names" in args else [args.name]
    if args.action == "download":
        names = [model for name in names for model in automatic.models_for(name)]
    status, before = 0, automatic.description(list_models())
    for name in names:
        try:
            with ProgressReporter(quiet=args.quiet) as progress:
                outcome = _perform(args, name, Monitor(progress))
            if not args.quiet:
                say(outcome)
        except (ModelError, DeviceError) as error:
            report_error(str(error))
            status = 1
    if not args.quiet and (after := automatic.description(list_models())) != before:
        say(after)
    return status


def _perform(args: argparse.Namespace, name: str, monitor: Monitor) -> str:
    """Returns what was done, as a sentence."""
    from stillvoice_models.store import managing, speaker_models

    if args.action == "download":
        label = managing.download(name, monitor)
        return _compile(name, label, args.device, monitor) if args.compile else f"{label} is ready."
    if args.action == "remove":
        managing.remove(name)
        return f"Removed {name}."
    if args.action == "import":
        name = managing.import_model(args.path, name, monitor)
        flag = "--speakers auto" if speaker_models.is_meant(name) else f"--model {name}"
        return f"Imported {name}; use it with {flag}"
    target = os.path.expanduser(args.output)  # noqa: PTH111 (never raises)
    if os.path.isfile(target) and not args.overwrite:  # noqa: PTH113
        raise ModelError(f"{target} already exists; choose another name or add --overwrite.")
    detector = managing.pack(name, target, monitor)
    also = f", with {detector} to tell the language" if detector else ""
    return f"Wrote {target}{also}; install it elsewhere with `stillvoice models import`."


def _compile(name: str, label: str, device: str, monitor: Monitor) -> str:
    from stillvoice.recognizers.accelerator.ahead import compile_now

    try:
        compiled = " and the ".join(map(str.upper, compile_now(name, device, "balanced", monitor)))
    except DeviceError as error:
        raise DeviceError(f"{label} is downloaded, but not compiled. {error}") from error
    return f"{label} is ready, " + (
        f"and compiled for the {compiled}." if compiled else "and the CPU needs no compile."
    )
