"""The worker's main loop."""

import contextlib
import ctypes
import json
import os
import queue
import signal
import sys
import threading
import traceback
from typing import BinaryIO

from stillvoice_app.processes import Message, Send
from stillvoice_models.base.child import take_pipes
from stillvoice_models.base.errors import Cancelled, StillvoiceError

_PR_SET_PDEATHSIG = 1


def main() -> None:
    incoming, outgoing = take_pipes()
    # Ctrl+C in a terminal reaches the whole process group; the window decides what happens.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # Ends the worker with the window even when native code hangs while holding the GIL.
        with contextlib.suppress(OSError, AttributeError):
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    requests: queue.Queue[tuple[Message, threading.Event]] = queue.Queue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    sending = threading.Lock()

    def send(event: Message) -> None:
        with sending:
            try:
                outgoing.write(json.dumps(event).encode() + b"\n")
                outgoing.flush()
            except OSError:
                os._exit(0)

    while True:
        request, cancel = requests.get()
        send(perform(request, send, cancel))


def _listen(incoming: BinaryIO, requests: queue.Queue[tuple[Message, threading.Event]]) -> None:
    cancel = threading.Event()
    try:
        for line in incoming:
            request = json.loads(line)
            if request["task"] == "cancel":
                cancel.set()
            else:
                cancel = threading.Event()
                requests.put((request, cancel))
    finally:
        # The window is gone, and whatever was finished is in the journal.
        os._exit(0)


def perform(request: Message, send: Send, cancel: threading.Event) -> Message:
    """Run one task and return its ending."""
    try:
        # Late, so that the pipes are private before NumPy loads.
        from stillvoice_app.processes.tasks import TASKS

        return {"event": "done", **TASKS[request["task"]](request, send, cancel)}
    except Cancelled:
        return {"event": "cancelled"}
    except StillvoiceError as error:
        return {"event": "failed", "message": str(error), "kind": type(error).__name__}
    except MemoryError:
        message = "There is not enough memory; close other programs or choose a smaller model."
        return {"event": "failed", "message": message, "kind": "MemoryError"}
    except Exception as error:
        kind = type(error).__name__
        return {
            "event": "failed",
            "message": f"Something unexpected went wrong ({kind}: {str(error)[:200]}); try again.",
            "kind": kind,
            # Only the frames are logged: an error's message can quote the transcript.
            "frames": "".join(traceback.format_tb(error.__traceback__)),
        }
