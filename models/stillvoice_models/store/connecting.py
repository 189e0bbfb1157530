"""Reaching a host by whichever of its addresses answers first."""

import errno
import os
import selectors
import socket
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from itertools import groupby, zip_longest
from typing import Any

from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.read_ahead import ReadAhead

#: How long one address is tried alone before the next joins it, as RFC 8305 advises.
_HEAD_START_SECONDS = 0.25


def connect(host: str, port: int, seconds: float) -> socket.socket:
    """Raises TimeoutError unless the name is found and an address answers in that time."""
    deadline = time.monotonic() + seconds
    (untried,) = ReadAhead(_addresses(host, port), Monitor(), threading.Event()).items(seconds)
    failure: OSError = TimeoutError()
    with selectors.DefaultSelector() as attempts:
        try:
            while untried or attempts.get_map():
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError
                try:
                    if untried:
                        _begin(untried.pop(0), attempts)
                    if connected := _first_to_answer(attempts, _HEAD_START_SECONDS if untried else left):
                        connected.settimeout(seconds)
                        return connected
                except OSError as error:
                    failure = error
        finally:
            for key in attempts.get_map().values():
                key.data.close()
    raise failure


def _addresses(host: str, port: int) -> Generator[list[Any]]:
    """IPv6 and IPv4 in turns, since a network often lacks one of them altogether."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    by_family = sorted(found, key=lambda address: address[0] != found[0][0])
    families = [list(group) for _, group in groupby(by_family, lambda address: address[0])]
    yield [address for turn in zip_longest(*families) for address in turn if address]


def _begin(address: Any, attempts: selectors.BaseSelector) -> None:
    attempt = socket.socket(*address[:3])
    try:
        attempt.setblocking(False)
        with suppress(BlockingIOError):
            attempt.connect(address[4])
    except OSError:
        attempt.close()
        raise
    attempts.register(attempt, selectors.EVENT_WRITE, data=attempt)


def _first_to_answer(attempts: selectors.BaseSelector, seconds: float) -> socket.socket | None:
    for key, _ in attempts.select(seconds):
        attempt: socket.socket = attempts.unregister(key.fileobj).data
        if code := attempt.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            attempt.close()
            raise OSError(code, os.strerror(code) if os.name == "posix" else errno.errorcode.get(code))
        return attempt
    return None
