"""Every kind of process asks Windows for full speed. A stand-in for Windows prints what it is asked."""

import subprocess
import sys

import pytest

PROGRAM = """
import ctypes, importlib, os, sys
from types import SimpleNamespace
from stillvoice_models.base import throttling

def ask(process, kind, state, size):
    print(ctypes.c_ssize_t(process.value).value, kind, *state, size, flush=True)
    os._exit(0)

main = importlib.import_module(sys.argv.pop()).main
throttling.sys = SimpleNamespace(platform="win32")
ctypes.windll = SimpleNamespace(kernel32=SimpleNamespace(SetProcessInformation=ask))
main()
"""


@pytest.mark.thorough
def test_the_program_and_each_kind_of_child_refuse_to_be_throttled(script):
    for module in ("stillvoice_app.cli", *script("entry").CHILD_MODULES):
        command = [sys.executable, "-c", PROGRAM, module]
        asked = subprocess.run(command, input="", capture_output=True, text=True, timeout=60).stdout
        # This process, ProcessPowerThrottling, version 1, execution speed is ours to decide, it is off.
        assert asked == "-1 4 1 1 0 12\n", module
