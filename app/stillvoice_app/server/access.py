"""Who may use the server."""

import hmac
import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from aiohttp import web

from stillvoice_app.server.refusals import Refusal


class Access:
    def __init__(self, key: str, host: str, other_names: Iterable[str]) -> None:
        self._key = key.encode()
        own = () if is_loopback(host) else (socket.gethostname(), f"{socket.gethostname()}.local")
        self._names = {name.lower() for name in (host, *own, *map(_without_port, other_names)) if name}

    def check(self, request: web.Request) -> None:
        # Only browsers send these, and a page can't leave them out.
        if "Origin" in request.headers or "Sec-Fetch-Site" in request.headers:
            raise Refusal(403, "Web pages may not use this server; call it from a program.", code="browser")
        # A page whose own name is made to point here still sends that name.
        name = _without_port(request.headers.get("Host", ""))
        reached_at = request.get_extra_info("sockname", [None])[0]
        if not (is_loopback(name) or name in self._names or name == reached_at):
            advice = "use the address that it printed, or start it with --allow-host NAME"
            raise Refusal(403, f"The Host header does not name this server; {advice}.", code="foreign_host")
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        given = key.strip().encode(errors="replace")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given, self._key):
            advice = "send the one that Stillvoice shows, as 'Authorization: Bearer KEY'"
            raise Refusal(401, f"The API key is missing or wrong; {advice}.", code="invalid_api_key")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _without_port(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
