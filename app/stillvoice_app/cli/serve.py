"""`stillvoice serve`: OpenAI's transcription interface, for other programs."""

import argparse
import os

from stillvoice_app.base.address import DEFAULT_PORT, LOOPBACK, MAX_PORT
from stillvoice_app.cli.arguments import Commands, add_command, add_device_argument, add_model_argument
from stillvoice_app.cli.reporting import ProgressReporter, say

KEY_VARIABLE = "STILLVOICE_API_KEY"


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", _run, "let other programs transcribe, through OpenAI's interface")
    # The server keeps the computer awake only while it works.
    parser.set_defaults(mostly_idle=True)
    add = parser.add_argument
    ports = f"0 takes any free one (default: {DEFAULT_PORT})"
    add("--port", default=DEFAULT_PORT, type=_port, metavar="N", help=ports)
    add("--api-key", metavar="KEY", help=f"what clients must send (default: {KEY_VARIABLE}, or a stored one)")
    add_model_argument(add)
    add_device_argument(add)
    add("--host", default=LOOPBACK, type=_host, metavar="ADDRESS", help=f"to listen on (default: {LOOPBACK})")
    add("--allow-host", action="append", default=[], metavar="NAME", help="another name for this computer")


def _run(args: argparse.Namespace) -> int:
    import asyncio

    from stillvoice_app.processes.messages import ServedModel
    from stillvoice_app.server.access import is_loopback
    from stillvoice_app.server.key import require_key, stored_key
    from stillvoice_app.server.listening import listening

    given = os.environ.get(KEY_VARIABLE) or None if args.api_key is None else args.api_key
    key = stored_key() if given is None else require_key(given)
    model, progress = ServedModel(args.model, args.device), ProgressReporter()

    async def serve() -> None:
        async with listening(
            model, key, args.port, args.host, args.allow_host, download=True, on_progress=progress
        ) as address:
            progress.close()
            example = (
                f'curl {address}/audio/transcriptions -H "Authorization: Bearer {key}" -F file=@talk.mp3'
            )
            print(f"Address: {address}\nKey:     {key}\nExample: {example}", flush=True)
            if not is_loopback(args.host):
                say("Other computers can connect, and nothing is encrypted; use only a network you trust.")
            say("Press Ctrl+C to stop.")
            await asyncio.Event().wait()

    with progress:
        asyncio.run(serve())
    return 0


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= MAX_PORT):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to {MAX_PORT}")
    return int(text)


def _host(text: str) -> str:
    """An empty one, as from a variable that is not set, would mean every network."""
    if not (host := text.strip().strip("[]")):
        raise argparse.ArgumentTypeError(f"give an address, such as {LOOPBACK}")
    return host
