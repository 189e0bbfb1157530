"""A hub on the loopback interface that serves one folder under any name, and can misbehave."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WEIGHTS = (".safetensors", ".onnx")


class LocalHub(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        #: For the repositories that have another.
        self.folders = {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()
        self.status = None
        #: The headers of the HTTP 429 answers to give first, one each.
        self.limits = []
        self.sign_in_page = self.silent = self.only_main = False
        # These affect only the weights.
        self.bytes_per_response = self.redirect_to = None
        self.delay = 0
        self.stalls = self.ignores_range = self.corrupts = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def weight_requests(self):
        return [headers for path, headers in self.requests if path.endswith(WEIGHTS)]


def listing(path):
    content = path.read_bytes()
    blob = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    large = {"lfs": {"oid": hashlib.sha256(content).hexdigest()}} if path.suffix == ".safetensors" else {}
    return {"type": "file", "path": path.name, "size": len(content), "oid": blob, **large}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with suppress(ConnectionError):
            self.answer(self.server)

    def answer(self, hub):
        if hub.silent:
            hub.closing.wait(30)
        elif hub.limits:
            self.send(b"", 429, **hub.limits.pop(0))
        elif hub.status or hub.sign_in_page:
            self.send(b"<html>Welcome to the hotel</html>", hub.status or 200)
        elif "/revision/" in self.path:
            self.send(json.dumps({"sha": "a" * 40}).encode())
        elif "/tree/" in self.path:
            self.send(json.dumps([listing(path) for path in self.folder().iterdir()]).encode())
        elif hub.only_main and "/resolve/main/" not in self.path:
            self.send(b"", 404)
        elif not self.path.endswith(WEIGHTS):
            self.send(self.content())
        elif hub.redirect_to:
            self.send(b"", 302, Location=hub.redirect_to + self.path)
        else:
            hub.closing.wait(hub.delay)
            content = self.content()[:-1] + b"?" if hub.corrupts else self.content()
            start = 0 if hub.ignores_range else int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send(content[start:], 206 if start else 200, hub.bytes_per_response)
            if hub.stalls:
                hub.closing.wait(30)

    def content(self):
        return (self.folder() / self.path.rpartition("/")[2]).read_bytes()

    def folder(self):
        hub = self.server
        return next((folder for name, folder in hub.folders.items() if f"/{name}/" in self.path), hub.folder)

    def send(self, content, status=200, limit=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[:limit])

    def log_message(self, *_):
        pass
