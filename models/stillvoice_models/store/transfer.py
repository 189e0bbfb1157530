"""One HTTP response as blocks, abandoned at once on cancellation. The only code that opens a connection."""

import http.client
import re
import ssl
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Generator
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import truststore

from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.read_ahead import ReadAhead
from stillvoice_models.store.connecting import connect

#: How long to wait for a connection, and for the answer or its next block.
CONNECT_SECONDS, STALL_SECONDS = 10.0, 30.0
#: A mirror or a virus scanner may fetch much of a large file before it passes on the first byte.
FILE_SECONDS = 180.0
_BLOCK_BYTES = 2**18
_NO_ANSWER = phrase("There was no answer.")


class Unreachable(Exception):
    """The connection failed, stalled or broke off."""


class Refused(Exception):
    def __init__(self, status: int, retry_after: float | None = None) -> None:
        super().__init__(f"HTTP {status}")
        self.status = status
        #: The seconds that the server asked us to wait.
        self.retry_after = retry_after


class _Connections(urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
    """Quick to give up on a host that can't be reached, and patient with one that has been."""

    def http_open(self, req: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(partial(_connection, http.client.HTTPConnection), req)

    def https_open(self, req: urllib.request.Request) -> http.client.HTTPResponse:
        # The system's certificates, so that an employer's or a university's proxy is trusted.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return self.do_open(partial(_connection, http.client.HTTPSConnection), req, context=context)


def _connection(kind: Any, host: str, **settings: Any) -> Any:
    connection = kind(host, **settings)
    establish = connection.connect

    def establish_then_be_patient() -> None:
        establish()
        connection.sock.settimeout(FILE_SECONDS)

    connection._create_connection = lambda address, *_: connect(address[0], address[1], CONNECT_SECONDS)
    connection.connect = establish_then_be_patient
    return connection


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req: urllib.request.Request, *details: Any, **named: Any) -> Any:
        following = super().redirect_request(req, *details, **named)
        # Large files come from another host, which must not see the user's token.
        if following and urlsplit(following.full_url)[:2] != urlsplit(req.full_url)[:2]:
            following.remove_header("Authorization")
        return following


def blocks(
    url: str, headers: dict[str, str], monitor: Monitor, start: int = 0, *, large: bool = False
) -> Generator[bytes]:
    """The body from byte `start`. Close the generator to drop the connection."""
    # Neither a name look-up nor a read can be interrupted, so they run in a thread that we can leave behind.
    monitor.check()
    abandoned = threading.Event()
    try:
        body = ReadAhead(_body(url, headers, start), monitor, abandoned, depth=16)
        yield from body.items(FILE_SECONDS if large else STALL_SECONDS, STALL_SECONDS)
    except TimeoutError:
        raise Unreachable(_NO_ANSWER) from None
    finally:
        abandoned.set()


def _body(url: str, headers: dict[str, str], start: int) -> Generator[bytes]:
    if start:
        headers = {**headers, "Range": f"bytes={start}-"}
    try:
        opener = urllib.request.build_opener(_Connections, _Redirects)
        with opener.open(urllib.request.Request(url, headers=headers)) as response:
            if start and response.status != 206:
                raise Refused(416)  # It ignored the range, which comes to the same as refusing it.
            while block := response.read1(_BLOCK_BYTES):
                yield block
    except urllib.error.HTTPError as error:
        error.close()
        raise Refused(error.code, retry_after(error.headers)) from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", None) or error
        if isinstance(cause, TimeoutError):
            raise Unreachable(_NO_ANSWER) from error
        reason = str(getattr(cause, "strerror", None) or cause)[:120].rstrip(".")
        raise Unreachable(phrase("The system says “{reason}”.", reason=reason)) from error


def retry_after(headers: Message) -> float | None:
    """From Retry-After, in seconds or as a date, or else from the hub's own RateLimit header."""
    stated = str(headers.get("Retry-After", "")).strip()
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(stated).timestamp() - time.time())
    seconds = re.fullmatch(r"([0-9]{1,9})(\.[0-9]*)?", stated) or re.search(
        r"\bt=([0-9]{1,9})", str(headers.get("RateLimit", ""))
    )
    return float(seconds[1]) if seconds else None
