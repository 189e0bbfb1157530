import os
import socket
import subprocess
import sys

import psutil
import pytest

from stillvoice_app.cli import main
from stillvoice_app.server.key import stored_key
from tests.support.serving import FILE_HEAD, Server, wait_until, workers


@pytest.mark.thorough
def test_it_serves_on_loopback_and_leaves_nothing_after_a_kill(home, tmp_path):
    arguments = ["serve", "--port", "0", "--model", "tiny", "--device", "cpu", "--allow-host", "Laptop.test"]
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(tmp_path))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-m", "stillvoice_app", *arguments], env=environment, **pipes
    ) as run:
        try:
            address, key, example = (run.stdout.readline().split(maxsplit=1)[1].strip() for _ in range(3))
            assert address.startswith("http://127.0.0.1:") and address in example and key == stored_key()
            stored, server = set(home.rglob("*")), Server(address, key)
            assert "garden" in server.transcribe().text
            assert server.refusal(Host="laptop.test:80")[0] == 400
            # A header with a line break is malformed, and aiohttp would log it.
            assert server.begin(Authorization=f"Bearer {key}\x01").getresponse().status == 400
            uploading = server.begin(FILE_HEAD + bytes(10**6), Content_Length=10**7)
            (worker,) = workers(run.pid)
        finally:
            run.kill()
        logged = run.stdout.read() + run.stderr.read()
    uploading.close()
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert key not in logged and "garden" not in logged
    assert not list(tmp_path.iterdir()) and set(home.rglob("*")) == stored


def test_a_start_that_fails_says_why(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "is in use" in capsys.readouterr().err
    for flag, value, cause in [
        ("--api-key", "", "no spaces"),
        ("--port", "70000", "not a port"),
        ("--host", "", "give an address"),
    ]:
        assert main(["serve", flag, value]) and cause in capsys.readouterr().err


@pytest.mark.thorough
def test_other_commands_do_not_import_the_server():
    code = "import sys; from stillvoice_app.cli import main; main(['--help']); print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split())
    assert "stillvoice_app.cli.serve" in loaded
    assert not loaded & {"aiohttp", "asyncio", "stillvoice_app.settings", "stillvoice.library"}
