"""The server as a child of the window. It takes one `Serve`, and answers only if it fails."""

import asyncio
import json
import os
import signal
import threading
from typing import BinaryIO

from stillvoice_app.base.typed_json import convert, encode
from stillvoice_app.base.wording import describe_failure
from stillvoice_app.processes.messages import Failed, Serve
from stillvoice_app.server.key import stored_key
from stillvoice_app.server.listening import listening
from stillvoice_models.base.child import take_pipes


def main() -> None:
    incoming, outgoing = take_pipes()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    task = convert(json.loads(incoming.readline()), Serve)
    threading.Thread(target=_end_with_window, args=[incoming], daemon=True).start()
    try:
        asyncio.run(_serve(task))
    except Exception as error:
        failed = Failed(describe_failure(error), trace=type(error).__name__)
        outgoing.write(encode(failed) + b"\n")
        outgoing.flush()
    os._exit(1)


async def _serve(task: Serve) -> None:
    async with listening(task.model, stored_key(), task.port):
        await asyncio.Event().wait()


def _end_with_window(incoming: BinaryIO) -> None:
    incoming.read()
    os._exit(0)
