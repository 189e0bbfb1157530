import json
import os
import shutil
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

import stillvoice
from stillvoice.recognizers.accelerator import supervisor
from stillvoice_models.base import child
from stillvoice_models.devices import cache, hardware
from tests.support.clips import clip_path
from tests.support.paths import ROOT


class Npu:
    """Makes this computer seem to have an NPU. See stand_in.py."""

    def __init__(self, folder):
        self.folder = folder
        self.order()

    def order(self, **orders):
        """Applies to the children that start from now on."""
        (self.folder / "orders.json").write_text(json.dumps(orders))

    def hold_compiles(self):
        (self.folder / "hold").touch()

    def release_compiles(self):
        (self.folder / "hold").unlink()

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


@contextmanager
def standing_in(folder):
    module = "tests.pipeline.recognizers.accelerator.stand_in"
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from {module} import main; main()"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STAND_IN", str(folder))
        patch.setattr(child, "command", lambda module: [sys.executable, "-c", start])
        patch.setattr(hardware, "npu_chip", lambda: hardware.Chip(0x643E, has_driver=True))
        # Which device takes the first window must not depend on how busy the test machine is.
        patch.setattr(supervisor, "PATIENCE_SECONDS", 300)
        npu = Npu(folder)
        try:
            yield npu
        finally:
            for process in npu.processes():
                process.kill()


@pytest.fixture
def npu(tmp_path_factory):
    with standing_in(tmp_path_factory.mktemp("npu")) as stand_in:
        yield stand_in


@pytest.fixture(scope="session")
def checked_graphs(home_with_tiny, tmp_path_factory):
    """The cache that a job in a given language leaves."""
    folder = tmp_path_factory.mktemp("first run")
    model = home_with_tiny / "models" / "tiny"
    shutil.copytree(model, folder / "models" / "tiny", copy_function=os.link)
    with standing_in(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(folder))
        stillvoice.transcribe(clip_path("check_a"), model="tiny", device="npu", language="en")
        return cache.folder()


@pytest.fixture
def warm_npu(checked_graphs, npu):
    shutil.copytree(checked_graphs, cache.folder())
    return npu


@pytest.fixture
def unchecked_npu(warm_npu):
    """As after a compile that was ended just before its self-check."""
    for path in cache.entries():
        path.rename(path.with_suffix(".unchecked"))
    return warm_npu
