"""The child process and its pipes. Nothing here blocks on a child that has hung."""

import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO

from stillvoice.recognizers.accelerator import serve
from stillvoice.recognizers.accelerator.messages import GREETING, Failed, Reply, Request
from stillvoice_models.base import child
from stillvoice_models.base.phrases import phrase

_TICK_SECONDS = 0.25
#: How a process ends when a person or a shutdown ends it: Task Manager gives 1, and SIGHUP is -1.
_ENDED_FROM_OUTSIDE = (1, -1, -signal.SIGINT, -signal.SIGTERM)
#: How the system ends one for lack of memory: Linux with SIGKILL, and Windows with these two.
_STARVED = (-9, 0xC0000017, 0xC000012D)


def failure_of_exit(status: int, name: str) -> Failed:
    device, code = name.upper(), f"signal {-status}" if status < 0 else f"exit code {status:#x}"
    if status in (0, *_ENDED_FROM_OUTSIDE):
        return Failed(
            phrase("The {device} lost its process ({code}).", device=device, code=code), passing=True
        )
    if status in _STARVED:
        reason = phrase(
            "The {device} lost its process, probably for lack of memory ({code}).", device=device, code=code
        )
        return Failed(reason, passing=True, new=True)
    return Failed(phrase("The {device} crashed ({code}).", device=device, code=code), new=True)


class Link:
    def __init__(self, device: str) -> None:
        self._device = device
        #: Seconds since either side spoke. Counted in ticks, so that a laptop's sleep is not a hang.
        self.silence = 0.0
        self._replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._ended = threading.Event()
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        # Detached from the terminal, so that Ctrl+C reaches only the parent and no shell waits for the child.
        self._process = subprocess.Popen(
            child.command(serve.__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=flags,
            process_group=0,
        )
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()
        threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._tick, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, request: Request) -> None:
        self.silence = 0.0
        self._requests.put(pickle.dumps(request))

    def receive(self, timeout: float) -> Reply | None:
        with suppress(queue.Empty):
            return self._replies.get(timeout=timeout)
        return None

    def let_go(self) -> None:
        """Close the child's input. It ends at once, or after the compile it has begun."""
        self._requests.put(None)

    def terminate(self) -> None:
        """End the child as if from outside, for `stillvoice doctor` to see a job survive that."""
        with suppress(OSError):
            self._process.terminate()

    def kill(self) -> None:
        with suppress(OSError):
            self._process.kill()
        self.let_go()
        # With a timeout, since a process that is stuck in a kernel driver can't be killed.
        self._ended.wait(1.0)

    def _read(self, replies: IO[bytes]) -> None:
        with replies, suppress(Exception):  # A dying child can leave half a pickle, which raises anything.
            while replies.readline() not in (GREETING, b""):
                pass
            while True:
                reply = pickle.load(replies)
                self.silence = 0.0
                self._replies.put(reply)
        self._replies.put(failure_of_exit(self._process.wait(), self._device))
        self._ended.set()
        self.let_go()

    def _write(self, requests: IO[bytes]) -> None:
        with suppress(OSError), requests:
            while content := self._requests.get():
                requests.write(content)
                requests.flush()

    def _tick(self) -> None:
        while not self._ended.wait(_TICK_SECONDS):
            self.silence += _TICK_SECONDS
