"""What the computer plays on its default outputs, read from a child process."""

import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, cast

from stillvoice_app.capture.pcm import read_pcm
from stillvoice_models.base import child

_RETRY_SECONDS = 5.0


class SystemSound:
    """Both callbacks run on its thread. `lost` is called once for each gap, and it keeps trying."""

    def __init__(self, sink: Callable[[bytes], None], lost: Callable[[], None]) -> None:
        self._sink, self._lost = sink, lost
        self._stopped, self._starting = threading.Event(), threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._run, name="system-sound", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._starting:
            self._stopped.set()
            if self._child:
                self._child.kill()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        first = True
        while not self._stopped.is_set():
            heard = self._read_child()
            if (heard or first) and not self._stopped.is_set():
                self._lost()
            first = False
            self._stopped.wait(0.2 if heard else _RETRY_SECONDS)

    def _read_child(self) -> bool:
        """Until it ends. Returns whether it gave any sound."""
        heard = False
        with suppress(OSError):
            with self._starting:
                if self._stopped.is_set():
                    return False
                self._child = _start_child()
            with self._child:
                for pcm in read_pcm(cast(BinaryIO, self._child.stdout)):
                    heard = True
                    self._sink(pcm)
        return heard


def _start_child() -> "subprocess.Popen[bytes]":
    """Out of the reach of Ctrl+C, which is for the parent to act on."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        child.command("stillvoice_app.capture.loopback"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=flags,
        process_group=0,
    )
