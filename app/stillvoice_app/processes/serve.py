"""The worker's main loop."""

import contextlib
import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import BinaryIO

from stillvoice_app.base.typed_json import decode, encode
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import Audio, Cancel, Message, Request, Task
from stillvoice_app.processes.tasks import perform
from stillvoice_models.base.child import take_pipes

_PR_SET_PDEATHSIG = 1


def main() -> None:
    incoming, outgoing = take_pipes()
    # Ctrl+C in a terminal reaches the whole process group; the window decides what happens.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # Ends the worker with the window even when native code hangs while holding the GIL.
        with contextlib.suppress(OSError, AttributeError):
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    sending = threading.Lock()

    def send(message: Message) -> None:
        with sending:
            try:
                outgoing.write(encode(message) + b"\n")
                outgoing.flush()
            except OSError:
                os._exit(0)

    tasks: SimpleQueue[tuple[Task, Caller]] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, send, tasks), daemon=True).start()
    while True:
        send(perform(*tasks.get()))


def _listen(
    incoming: BinaryIO, send: Callable[[Message], None], tasks: SimpleQueue[tuple[Task, Caller]]
) -> None:
    caller = Caller(send)
    try:
        for line in incoming:
            match decode(line, Request):
                case Cancel():
                    caller.cancel.set()
                case Audio(content):
                    caller.audio.put(content)
                case task:
                    tasks.put((task, caller := Caller(send)))
    finally:
        # The window is gone, and whatever was finished is in the journal.
        os._exit(0)
