"""Two outputs of a real PulseAudio, one of which is named as Windows would name its default for calls."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.support.clips import clip_samples

PROGRAM = """
import sys
from stillvoice_app.capture.loopback import played

output, sys.argv = sys.argv[1], ["Stillvoice"]
for pcm in played(lambda: output):
    sys.stdout.buffer.write(pcm)
"""


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("for_calls", "heard"),
    [("headset", ["speakers", "headset"]), ("speakers", ["speakers"]), ("unplugged", ["speakers"])],
)
def test_both_default_outputs_are_heard_and_each_only_once(sound, tmp_path, for_calls, heard):
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def pause(seconds):
        size = path.stat().st_size + seconds * 32000
        wait(lambda: path.stat().st_size > size)

    sound.add_output("headset")
    sound.add_output("speakers")
    path, command = tmp_path / "played.pcm", [sys.executable, "-c", PROGRAM, for_calls]
    with (
        path.open("wb") as file,
        subprocess.Popen(command, stdout=file, env={**os.environ, **sound.environment}) as child,
    ):
        try:
            wait(lambda: all(sound.is_recorded(f"{output}.monitor") for output in heard))
            for output in heard:
                sound.play("check_a", output)
            pause(1.5)
        finally:
            child.kill()
    energy = ((np.fromfile(path, "<i2") / 32768) ** 2).sum() / (clip_samples("check_a") ** 2).sum()
    assert energy == pytest.approx(len(heard), rel=0.1)
