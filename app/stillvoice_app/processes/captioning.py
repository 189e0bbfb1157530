"""The child process that makes the window's captions.

In: a line of JSON with the model and options, then PCM until the pipe closes. Out: a line of JSON for
each event: "ready", any number of "update", then "done" or "failed".
"""

import json
import os
import signal
import threading
from dataclasses import astuple
from typing import Any, BinaryIO

from stillvoice import Live, Options, StillvoiceError
from stillvoice_app.capture.pcm import read_pcm, samples_of
from stillvoice_models.base.child import take_pipes


def main() -> None:
    incoming, outgoing = take_pipes()
    # Ctrl+C in a terminal reaches the whole process group; the window decides what happens.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sending = threading.Lock()

    def send(event: str, **fields: Any) -> None:
        with sending:
            try:
                outgoing.write(json.dumps({"event": event, **fields}).encode() + b"\n")
                outgoing.flush()
            except OSError:
                os._exit(0)

    try:
        request = json.loads(incoming.readline())
        live = Live(request["model"], Options(**request["options"]), download=False)
        threading.Thread(target=_feed, args=(incoming, live), daemon=True).start()
        live.load()
        send("ready")
        for update in live:
            send(
                "update",
                confirmed=[astuple(word) for word in update.confirmed],
                provisional=[astuple(word) for word in update.provisional],
                lag=update.lag,
                language=update.language,
            )
        send("done")
    except StillvoiceError as error:
        send("failed", message=str(error))
    except MemoryError:
        send("failed", message="There is not enough memory; close other programs or choose a smaller model.")
    except Exception as error:
        send("failed", message=f"Something unexpected went wrong ({type(error).__name__}).")
    os._exit(0)


def _feed(incoming: BinaryIO, live: Live) -> None:
    try:
        for pcm in read_pcm(incoming):
            live.feed(samples_of(pcm))
    except Exception:
        os._exit(1)
    live.finish()
