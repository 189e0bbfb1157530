"""`stillvoice models`: list, download, import, pack and remove models."""

import argparse
import dataclasses
import json
import os
from collections.abc import Callable

from stillvoice.errors import ModelError
from stillvoice_app.cli import graphs, streams
from stillvoice_app.cli.arguments import Commands
from stillvoice_app.cli.reporting import ProgressReporter, report_error, say
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store import bundled
from stillvoice_models.store.catalogue import SPEAKERS, ModelEntry

_LIST_VERSION = 1


def register(commands: Commands) -> None:
    summary = "list, download, import, pack or remove models"
    parser = commands.add_parser("models", help=summary, description=f"{summary.capitalize()}.")
    parser.set_defaults(run=_list, json=False)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")

    def add(name: str, run: Callable[[argparse.Namespace], int], summary: str) -> argparse.ArgumentParser:
        action: argparse.ArgumentParser = actions.add_parser(name, help=summary, description=summary)
        action.set_defaults(run=run)
        return action

    listing = add("list", _list, "show the catalogue and what is installed")
    listing.add_argument("--json", action="store_true", help="print JSON instead of a table")

    download = add("download", _download, "make models ready for use without a network")
    download.add_argument(
        "names", nargs="+", metavar="NAME", help=f"a catalogue name, a Hugging Face id, or {SPEAKERS}"
    )

    importing = add("import", _import, "install a pack, a model folder or a .pt file")
    importing.add_argument("path", metavar="PATH")
    importing.add_argument("--name", help="what to call it (default: its own name)")

    pack = add("pack", _pack, "write a model to one file, to import on another computer")
    pack.add_argument("name", metavar="NAME")
    pack.add_argument("-o", "--output", required=True, metavar="FILE.zip")
    pack.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    remove = add("remove", _remove, "delete installed models")
    remove.add_argument("names", nargs="+", metavar="NAME")

    graphs.register(actions)

    for action in (download, importing, pack, remove):
        action.add_argument("-q", "--quiet", action="store_true", help="print nothing but errors")


def _list(args: argparse.Namespace) -> int:
    from stillvoice_models.store import inventory, speaker_models

    entries, speakers = inventory.list_models(), speaker_models.entry()
    if args.json:
        models = [dataclasses.asdict(entry) for entry in entries]
        listing = {"version": _LIST_VERSION, "models": models, "speakers": dataclasses.asdict(speakers)}
        text = json.dumps(listing, indent=2)
    else:
        text = _table([*entries, speakers])
    streams.write_output(f"{text}\n".encode(errors="replace"))
    return 0


def _table(entries: list[ModelEntry]) -> str:
    rows = [("NAME", "STATE", "LANGUAGES", "TRANSLATES", "ADVICE")]
    for entry in entries:
        name = "".join(character if character.isprintable() else "?" for character in entry.name)
        rows.append((name, _state(entry), entry.languages, "yes" if entry.translates else "no", entry.advice))
    # One long path must not push every other row off the screen.
    widths = [min(32, max(map(len, column))) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _state(entry: ModelEntry) -> str:

    if entry.installed:
        return f"installed, {_size(entry.size_bytes)}"
    if bundled.find(entry.name):
        return "included"
    return f"{_size(entry.download_bytes)} download" if entry.download_bytes else "in the hub cache"


def _size(count: int) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def _download(args: argparse.Namespace) -> int:
    from stillvoice_models.store import managing

    def download(name: str) -> str:
        with ProgressReporter(quiet=args.quiet) as progress:
            return f"{managing.download(name, Monitor(progress))} is ready."

    return _for_each(args, download)


def _remove(args: argparse.Namespace) -> int:
    from stillvoice_models.store import managing

    def remove(name: str) -> str:
        managing.remove(name)
        return f"Removed {name}."

    return _for_each(args, remove)


def _for_each(args: argparse.Namespace, action: Callable[[str], str]) -> int:
    """One bad name doesn't stop the others."""
    status = 0
    for name in args.names:
        try:
            _confirm(args, action(name))
        except ModelError as error:
            report_error(str(error))
            status = 1
    return status


def _import(args: argparse.Namespace) -> int:
    from stillvoice_models.store import managing, speaker_models

    with ProgressReporter(quiet=args.quiet) as progress:
        name = managing.import_model(args.path, args.name, Monitor(progress))
    flag = "--speakers auto" if speaker_models.is_meant(name) else f"--model {name}"
    _confirm(args, f"Imported {name}; use it with {flag}")
    return 0


def _pack(args: argparse.Namespace) -> int:
    from stillvoice_models.store import managing

    target = os.path.expanduser(args.output)  # noqa: PTH111 (never raises)
    if os.path.isfile(target) and not args.overwrite:  # noqa: PTH113
        raise ModelError(f"{target} already exists; choose another name or add --overwrite.")
    with ProgressReporter(quiet=args.quiet) as progress:
        managing.pack(args.name, target, Monitor(progress))
    _confirm(args, f"Wrote {target}; install it elsewhere with `stillvoice models import`.")
    return 0


def _confirm(args: argparse.Namespace, message: str) -> None:
    if not args.quiet:
        say(message)
