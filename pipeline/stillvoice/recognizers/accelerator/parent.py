"""The child's view of its parent: requests in, replies out, and what to do when the parent has gone."""

import faulthandler
import os
import pickle
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from stillvoice.recognizers.accelerator.messages import GREETING, Busy, Reply, Request

#: The parent ends a hung child first, and records why. This margin is for a child with no parent.
_ORPHAN_MARGIN_SECONDS = 60.0
_REPEAT_SECONDS = 0.5


class Parent:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        #: Whether the work in hand is worth finishing without a parent.
        self.worth_finishing: Callable[[], bool] = lambda: False
        self.gone = False
        self._outgoing = outgoing
        self._requests: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._said: tuple[Reply | None, float] = (None, 0.0)
        self._write(b"\n" + GREETING)
        threading.Thread(target=self._listen, args=[incoming], daemon=True).start()

    @property
    def has_spoken(self) -> bool:
        return not self._requests.empty()

    def receive(self) -> Request | None:
        """None once the parent has gone."""
        faulthandler.cancel_dump_traceback_later()
        self._said = (None, 0.0)
        if (request := self._requests.get()) is None:
            self._requests.put(None)
        return request

    def send(self, reply: Reply) -> None:
        self._write(pickle.dumps(reply))

    def promise(self, seconds: float, *, compiling: bool = False, graph: str = "", note: str = "") -> None:
        """The child is ended unless it reports again within `seconds`. Cheap enough for every token."""
        busy, now = Busy(seconds, compiling, graph, note), time.monotonic()
        if busy != self._said[0] or now - self._said[1] >= _REPEAT_SECONDS:
            self._said = (busy, now)
            # This timer works even if hung native code holds the GIL.
            faulthandler.dump_traceback_later(seconds + _ORPHAN_MARGIN_SECONDS, file=self._nowhere, exit=True)
            self.send(busy)

    def _write(self, content: bytes) -> None:
        with suppress(OSError):
            self._outgoing.write(content)
            self._outgoing.flush()

    def _listen(self, incoming: BinaryIO) -> None:
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._requests.put(pickle.load(incoming))
        finally:
            self.gone = True
            if not self.worth_finishing():
                os._exit(0)
            self._requests.put(None)
