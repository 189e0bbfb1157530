"""`stillvoice dictate`."""

import argparse

from stillvoice import OptionError
from stillvoice_app.cli.arguments import Commands, add_command
from stillvoice_app.cli.streams import write_output


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "dictate",
        _run,
        "dictate into any program",
        "Start Stillvoice in the tray, or control the dictation of the one that is running.",
        "",
    )
    parser.set_defaults(mostly_idle=True)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--toggle", action="store_true", help="start a dictation, or end the one that is going on")
    add("--cancel", action="store_true", help="end the dictation and drop its text")
    parser.add_argument("--print", action="store_true", help="with --toggle: print the text, not insert it")


def _run(args: argparse.Namespace) -> int:
    if args.print and not args.toggle:
        raise OptionError("--print goes with --toggle; give both.")
    if not (args.toggle or args.cancel):
        from stillvoice_app.gui.launch.application import run

        return run([], in_tray=True)
    from stillvoice_app.gui.launch.single_instance import give_order

    # No line break follows, since the text may be piped to a program that types it.
    write_output(give_order("cancel" if args.cancel else "print" if args.print else "toggle").encode())
    return 0
