"""A real server on a free loopback port, on a thread of this process."""

import asyncio
import http.client
import json
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import openai
import psutil

from stillvoice_app.processes.messages import ServedModel
from stillvoice_app.server.listening import listening
from tests.support.clips import clip_path

KEY = "sk-for-the-tests"
FILE_HEAD = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.flac"\r\n\r\n'
FORM_END = b"\r\n--cut--\r\n"


class Server:
    def __init__(self, address, key=KEY):
        self.port, self.key = urlsplit(address).port, key
        direct = openai.DefaultHttpxClient(trust_env=False)
        self.client = openai.OpenAI(base_url=address, api_key=key, max_retries=0, http_client=direct)

    def transcribe(self, clip="check_a", **fields):
        file = clip_path(clip) if isinstance(clip, str) else clip
        return self.client.audio.transcriptions.create(**{"file": file, "model": "whisper-1", **fields})

    def begin(self, body=b"", **headers):
        """Sends a request, which may be unfinished, and returns its connection."""
        usual = {"Authorization": f"Bearer {self.key}", "Content-Type": "multipart/form-data; boundary=cut"}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        connection.request("POST", "/v1/audio/transcriptions", body, usual | headers)
        return connection

    def refusal(self, body=b"", **headers):
        return refusal_of(self.begin(body, **headers))


def refusal_of(connection):
    """The status and the message."""
    with connection.getresponse() as response:
        return response.status, json.load(response)["error"]["message"]


def workers(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    living = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
    return {child for child in living if "processes.serve" in " ".join(child.cmdline())}


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(model="tiny", **settings):
    loop, others = asyncio.new_event_loop(), workers()
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    context = listening(ServedModel(model, "cpu"), KEY, 0, **settings)
    try:
        server = Server(asyncio.run_coroutine_threadsafe(context.__aenter__(), loop).result())
        (server.worker,) = workers() - others
        try:
            with server.client:
                yield server
        finally:
            asyncio.run_coroutine_threadsafe(context.__aexit__(None, None, None), loop).result()
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
