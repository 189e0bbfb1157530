"""What the worker can be asked to do."""

import math
import threading
import time
from collections.abc import Callable
from pathlib import Path

from stillvoice_app.processes import Message, Send
from stillvoice_models import store
from stillvoice_models.base.progress import Monitor, Progress

_SECONDS_BETWEEN_REPORTS = 0.1


def _reporter(send: Send) -> Callable[[Progress], None]:
    last_time, last_stage = -math.inf, ("", "")

    def report(progress: Progress) -> None:
        nonlocal last_time, last_stage
        stage = (progress.phase, progress.device or "")
        due = time.monotonic() - last_time >= _SECONDS_BETWEEN_REPORTS
        # Windows finish in bursts, and the last of a burst is the one that counts.
        if due or stage != last_stage or progress.phase == "transcribing":
            last_time, last_stage = time.monotonic(), stage
            send({"event": "progress", "progress": vars(progress)})

    return report


def _transcribe(request: Message, send: Send, cancel: threading.Event) -> Message:
    # Late, so that listing models stays quick.
    from stillvoice_app.processes.transcribing import transcribe

    return transcribe(request, send, _reporter(send), cancel)


def _list(request: Message, send: Send, cancel: threading.Event) -> Message:
    return {
        "models": [
            {
                "name": entry.name,
                "installed": entry.installed,
                "available": entry.installed or store.is_available(entry.name),
                "size_bytes": entry.size_bytes or 0,
                "download_bytes": entry.download_bytes or 0,
                "languages": entry.languages,
                "translates": entry.translates,
                "advice": entry.advice,
            }
            for entry in store.list_models()
        ]
    }


def _download(request: Message, send: Send, cancel: threading.Event) -> Message:
    return {"name": store.download(request["name"], Monitor(_reporter(send), cancel))}


def _import(request: Message, send: Send, cancel: threading.Event) -> Message:
    return {"name": store.import_model(Path(request["path"]), monitor=Monitor(_reporter(send), cancel))}


def _pack(request: Message, send: Send, cancel: threading.Event) -> Message:
    store.pack(request["name"], Path(request["path"]), Monitor(_reporter(send), cancel))
    return {"name": request["name"]}


def _remove(request: Message, send: Send, cancel: threading.Event) -> Message:
    store.remove(request["name"])
    return {"name": request["name"]}


TASKS: dict[str, Callable[[Message, Send, threading.Event], Message]] = {
    "transcribe": _transcribe,
    "list": _list,
    "download": _download,
    "import": _import,
    "pack": _pack,
    "remove": _remove,
}
