"""Running the `stillvoice` command, in this process or in a new one."""

import contextlib
import io
import os
import subprocess
import sys
from typing import NamedTuple

from stillvoice_app.cli import main

COMMAND = [sys.executable, "-m", "stillvoice_app"]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def errors(self):
        return [line for line in self.err.splitlines() if line.startswith("stillvoice: ")]


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(list(map(str, arguments)))
    return Result(status, out.getvalue(), err.getvalue())


def start(*arguments, **environment):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, **environment},
    )


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
