"""`stillvoice library`: the transcripts that the window keeps."""

import argparse
from functools import partial

from stillvoice import StillvoiceError
from stillvoice_app.base.window_lock import WindowLock
from stillvoice_app.cli import streams
from stillvoice_app.cli.arguments import Commands, add_command


def register(commands: Commands) -> None:
    summary = "work on the transcripts that the window keeps"
    parser = commands.add_parser("library", help=summary, description=f"{summary.capitalize()}.")
    add = partial(add_command, parser.add_subparsers(title="actions", metavar="ACTION", required=True))
    add("repair", _repair, "check the library, and get back all that can be read if it is damaged")


def _repair(_: argparse.Namespace) -> int:
    from stillvoice.library import database, repair

    lock, path = WindowLock(), database.default_path()
    if not lock.take():
        raise StillvoiceError("The window is using the library; close it and try again.")
    try:
        if (count := repair.count_if_sound(path)) is not None:
            lines = [f"The library is sound, and holds {count:,} transcript{'s' * (count != 1)}."]
        else:
            outcome = repair.repair(path)
            lines = [outcome.summary(), *outcome.losses]
    finally:
        lock.release()
    streams.write_output("".join(f"{streams.printable(line)}\n" for line in lines).encode())
    return 0
