"""The NPU's profile on hardware that every computer has."""

import importlib
import json
import os
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from stillvoice.recognizers.accelerator import supervisor
from stillvoice_models.base import child
from stillvoice_models.devices import hardware
from stillvoice_models.runtime.profiles import NPU, REFERENCE_CPU
from tests.support.paths import ROOT

PROFILES = {
    "cpu": replace(
        NPU,
        plugin="CPU",
        properties=REFERENCE_CPU.properties,
        decoder_properties=REFERENCE_CPU.decoder_properties,
    ),
    "npuw": replace(
        NPU, properties={"NPU_USE_NPUW": "YES", "NPUW_DEVICES": "CPU", "NPUW_ONLINE_PIPELINE": "NONE"}
    ),
}


class Npu:
    """Makes this computer seem to have an NPU. See npu_stand_in.py."""

    def __init__(self, folder):
        self.folder = folder
        if not (folder / "orders.json").exists():
            self.order()

    def order(self, **orders):
        """Applies to the children that start from now on."""
        (self.folder / "orders.json").write_text(json.dumps(orders))

    def hold_compiles(self):
        (self.folder / "hold").touch()

    def release_compiles(self):
        (self.folder / "hold").unlink()

    def leave_memory(self, *, enough):
        marker = self.folder / "memory is short"
        marker.unlink(missing_ok=True) if enough else marker.touch()

    def events(self, kind):
        log = self.folder / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        return [line.partition(" ")[2] for line in lines if line.partition(" ")[0] == kind]

    def processes(self):
        running = []
        for pid in self.events("started"):
            with suppress(psutil.Error):
                process = psutil.Process(int(pid))
                if process.status() != psutil.STATUS_ZOMBIE and "stand_in" in " ".join(process.cmdline()):
                    running.append(process)
        return running

    def wait_for(self, condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def wait_until_gone(self):
        self.wait_for(lambda: not self.processes())


def _command(module):
    """The accelerator's child is the stand-in, and the window's worker starts that in turn."""
    is_accelerator = module.endswith("accelerator.serve")
    start = (
        "from tests.support.npu_stand_in import main; main()"
        if is_accelerator
        else f"from tests.support.npu import serve; serve({module!r})"
    )
    return [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r}); {start}"]


def serve(module):
    with standing_in(Path(os.environ["STAND_IN"])):
        importlib.import_module(module).main()


@contextmanager
def standing_in(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STAND_IN", str(folder))
        patch.setattr(child, "command", _command)
        patch.setattr(hardware, "npu_chip", lambda: hardware.Chip(0x643E, has_driver=True))
        # Which device takes the first window must not depend on how busy the test machine is.
        patch.setattr(supervisor, "PATIENCE_SECONDS", 300)
        npu = Npu(folder)
        try:
            yield npu
        finally:
            for process in npu.processes():
                process.kill()
