"""One HTTP response as blocks, abandoned at once on cancellation. The only code that opens a connection."""

import http.client
import ssl
import threading
import urllib.error
import urllib.request
from collections.abc import Generator
from typing import Any
from urllib.parse import urlsplit

import truststore

from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.read_ahead import ReadAhead

#: How long to wait for an answer to begin, and then for each further block.
CONNECT_SECONDS, STALL_SECONDS = 10.0, 30.0
_BLOCK_BYTES = 2**18


class Unreachable(Exception):
    """The connection failed, stalled or broke off."""


class Refused(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(f"HTTP {status}")
        self.status = status


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req: urllib.request.Request, *details: Any, **named: Any) -> Any:
        following = super().redirect_request(req, *details, **named)
        # Large files come from another host, which must not see the user's token.
        if following and urlsplit(following.full_url)[:2] != urlsplit(req.full_url)[:2]:
            following.remove_header("Authorization")
        return following


def blocks(url: str, headers: dict[str, str], monitor: Monitor, start: int = 0) -> Generator[bytes]:
    """The body from byte `start`. Close the generator to drop the connection."""
    # Neither a name look-up nor a read can be interrupted, so they run in a thread that we can leave behind.
    monitor.check()
    abandoned = threading.Event()
    try:
        yield from ReadAhead(_body(url, headers, start), monitor, abandoned, depth=16).items(CONNECT_SECONDS)
    except TimeoutError:
        raise Unreachable("no answer") from None
    finally:
        abandoned.set()


def _body(url: str, headers: dict[str, str], start: int) -> Generator[bytes]:
    if start:
        headers = {**headers, "Range": f"bytes={start}-"}
    try:
        # The system's certificates, so that an employer's or a university's proxy is trusted.
        secure = urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        opener = urllib.request.build_opener(secure, _Redirects)
        with opener.open(urllib.request.Request(url, headers=headers), timeout=STALL_SECONDS) as response:
            if start and response.status != 206:
                raise Refused(416)  # It ignored the range, which comes to the same as refusing it.
            while block := response.read1(_BLOCK_BYTES):
                yield block
    except urllib.error.HTTPError as error:
        error.close()
        raise Refused(error.code) from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", None) or error
        raise Unreachable(str(getattr(cause, "strerror", None) or cause)[:120]) from error
