"""The `stillvoice` command. Commands import heavy libraries in their handlers, so that it starts at once."""

import atexit
import difflib
import gc
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NoReturn

from stillvoice import Cancelled, OptionError
from stillvoice_app.cli import streams
from stillvoice_app.cli.arguments import Parser, expand_wildcards
from stillvoice_app.cli.reporting import describe, report_error, say
from stillvoice_models.base.awake import staying_awake
from stillvoice_models.base.throttling import refuse_throttling

FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    streams.prepare()
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        streams.write_output(b"")  # Flushes what was printed.
    except (KeyboardInterrupt, Cancelled):
        say("Interrupted.")
        if argv is None:
            _leave(INTERRUPTED)
        return INTERRUPTED
    except BrokenPipeError:
        streams.abandon(sys.stdout)
        return PIPE_CLOSED
    except Exception as error:
        report_error(describe(error))
        return FAILED
    return status


def _leave(status: int) -> NoReturn:
    """Python's own exit waits for every thread, and aborts if it tears down one that is inside OpenVINO."""
    try:
        threading.Timer(1.0, os._exit, [status]).start()  # in case a clean-up hangs
        atexit._run_exitfuncs()
        sys.stdout.flush()
    finally:
        os._exit(status)


def _dispatch(arguments: list[str]) -> int:
    # Plain import statements, so that the bundler of the frozen program finds each module.
    from stillvoice_app.cli import (
        align,
        dictate,
        doctor,
        export,
        library,
        live,
        models,
        people,
        retime,
        serve,
        speakers,
        transcribe,
    )

    refuse_throttling()
    parser = Parser(
        prog="stillvoice",
        usage="stillvoice [FILE ...]\n       stillvoice COMMAND ...",
        description="Offline transcription with Whisper and Parakeet. Without a command, opens the window.",
        epilog="`stillvoice COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="stillvoice")
    for command in (
        transcribe,
        live,
        dictate,
        align,
        retime,
        speakers,
        people,
        export,
        library,
        serve,
        models,
        doctor,
    ):
        command.register(commands)
    if not arguments or not (arguments[0] in commands.choices or arguments[0].startswith("-")):
        try:
            files = _files_for_window(arguments, list(commands.choices))
        except OptionError as error:
            report_error(str(error))
            return MISUSED
        from stillvoice_app.gui.launch.application import run

        return run(files)
    try:
        args = parser.parse_args(arguments)
        if not args.version and not hasattr(args, "run"):
            parser.error("a command is missing")
    except SystemExit as stop:
        return int(stop.code or 0)
    if args.version:
        from importlib.metadata import version

        print(f"stillvoice {version('stillvoice')}")
        return 0
    # Spares Python a last search for garbage, which takes as long as a short command.
    atexit.register(gc.freeze)
    with nullcontext() if hasattr(args, "mostly_idle") else staying_awake():
        return int(args.run(args))


def _files_for_window(arguments: list[str], commands: list[str]) -> list[str]:
    """Refuse what was meant for the command line: a window would hide the mistake, and hang a script."""
    files = expand_wildcards(arguments)
    if files and not os.path.lexists(files[0]):
        first = files[0]
        if close := difflib.get_close_matches(first.lower(), commands, n=1):
            raise OptionError(f"Unknown command {first!r}; did you mean {close[0]}?")
        if Path(first).stem == first:
            raise OptionError(
                f"{first!r} is neither a command nor a file; use {', '.join(commands)} or --help."
            )
    for file in files:
        if file.startswith("-") and not os.path.lexists(file):
            raise OptionError(f"{file} needs a command before it, as in: stillvoice transcribe FILE {file}")
    return files
