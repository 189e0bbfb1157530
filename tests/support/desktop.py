"""A private X server, with real keys and other programs on it."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.support.paths import ROOT

HOTKEY = "super+alt+space"


def wait_for(condition, seconds=300, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


class Desktop:
    def __init__(self, environment=()):
        self.environment = {
            **os.environ,
            **dict(environment),
            "QT_QPA_PLATFORM": "xcb",
            "XDG_SESSION_TYPE": "x11",
        }

    def __enter__(self):
        if not all(map(shutil.which, ("Xvfb", "xdotool"))):
            pytest.skip("Xvfb or xdotool is not installed.")
        self._processes = []
        server = self.start(
            "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x600x24"
        )
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            process.terminate()
            try:
                process.communicate(timeout=60)
            except subprocess.TimeoutExpired:
                process.kill()

    def start(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._processes.append(subprocess.Popen(command, env=self.environment, cwd=ROOT, **pipes))
        return self._processes[-1]

    def run(self, *command):
        return subprocess.run(command, env=self.environment, cwd=ROOT, capture_output=True, encoding="utf-8")

    def do(self, *arguments):
        return self.run("xdotool", *map(str, arguments)).stdout.strip()

    def indicator(self):
        """Its window, while it shows."""
        return self.do("search", "--onlyvisible", "--name", "Stillvoice dictation")

    def open_field(self):
        """It has the focus."""
        field = Program(self.start(sys.executable, "-m", "tests.support.text_field"))
        field.window = str(field.ask("state")["window"])
        self.do("windowfocus", "--sync", field.window)
        return field


class Program:
    def __init__(self, process):
        self.process = process

    def ask(self, order):
        self.process.stdin.write(f"{order}\n".encode())
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def text(self):
        return self.ask("state")["text"]
