"""With a model present nothing attempts a connection, in a new home and with no opt-out set."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.store import managing
from tests.support.clips import clip_path, clip_text

# As sitecustomize it also runs in every child process. It stops an attempt as well as noting it.
WATCHER = """
import os, sys

def watch(event, details):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        with open(os.environ["WATCH_LOG"], "a", encoding="utf-8") as log:
            print(event, details, file=log)
        raise OSError("no network in this test")

sys.addaudithook(watch)
"""
COMMAND = "import sys; from stillvoice_app.cli import main; sys.exit(main())"
CLIP = str(clip_path("check_a"))
KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "USERNAME")


class NewUser:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "attempts.log"
        (folder / "hooks").mkdir(parents=True)
        (folder / "hooks" / "sitecustomize.py").write_text(WATCHER)
        self.log.touch()
        self.environment = {
            **{name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(folder)),
            "STILLVOICE_HOME": str(folder / "data"),
            "PYTHONPATH": str(folder / "hooks"),
            "WATCH_LOG": str(self.log),
            "QT_QPA_PLATFORM": "offscreen",
        }
        self.tracer = []

    def start(self, *arguments):
        command = [*self.tracer, sys.executable, "-c", COMMAND, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL)

    def run(self, *arguments):
        return self.start(*arguments).wait(600)

    def trace_system_calls(self):
        """Also see what native code does, where strace is installed and allowed."""
        calls = "trace=connect,sendto,sendmsg,sendmmsg"
        tracer = ["strace", "-D", "-f", "-qq", "--seccomp-bpf", "-e", calls, "-A", "-o", str(self.log)]
        if shutil.which("strace") and subprocess.run([*tracer, "true"]).returncode == 0:
            self.tracer = tracer

    def attempts(self):
        lines = self.log.read_text("utf-8", "replace").splitlines()
        return [line for line in lines if line.startswith("socket.") or "AF_INET" in line]


@pytest.fixture
def user(tmp_path):
    return NewUser(tmp_path / "Šimon 田中")


def test_the_watcher_sees_a_download(user, hub):
    user.environment["HF_ENDPOINT"] = hub.url
    assert user.run("models", "download", "tiny") == 1
    assert user.attempts() and hub.requests == []


@pytest.mark.thorough
def test_transcribing_attempts_no_connection(user, home):
    shutil.copytree(home / "models" / "tiny", user.folder / "data" / "models" / "tiny")
    assert user.run("transcribe", CLIP, "--model", "tiny", "-o", "out") == 0
    assert user.attempts() == []


@pytest.mark.slow
def test_no_command_attempts_a_connection(user):
    managing.pack("tiny", user.folder / "stick.zip")
    (user.folder / "words.txt").write_text(clip_text("check_a"), "utf-8")
    user.trace_system_calls()
    for arguments in (
        ["--version"],
        ["models", "import", "stick.zip"],
        ["models", "list"],
        ["models", "download", "tiny"],
        ["models", "pack", "tiny", "-o", "again.zip"],
        ["transcribe", CLIP, "--model", "tiny", "--format", "json", "-o", "out"],
        ["align", CLIP, "words.txt", "--model", "tiny", "-o", "aligned"],
        ["export", "out", "--format", "docx", "-o", "out"],
        ["live", "--input", CLIP, "--model", "tiny"],
        ["doctor"],
        ["models", "graphs", "tiny", "-o", "graphs"],
        ["models", "remove", "tiny"],
    ):
        assert user.run(*arguments) == 0, arguments
        assert user.attempts() == [], arguments


@pytest.mark.slow
def test_the_window_attempts_no_connection(user, home, monkeypatch):
    shutil.copytree(home / "models" / "tiny", user.folder / "data" / "models" / "tiny")
    monkeypatch.setenv("STILLVOICE_HOME", user.environment["STILLVOICE_HOME"])
    SettingsFile().save(Settings(model="tiny", export_formats=("txt",), export_folder=str(user.folder)))
    user.trace_system_calls()
    window, transcript = user.start(CLIP), user.folder / "check_a.txt"
    try:
        deadline = time.monotonic() + 600
        while not transcript.exists() and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
    finally:
        window.terminate()
        window.wait(60)
    assert transcript.read_text("utf-8").strip()
    assert user.attempts() == []
