"""Qt's real player, against a PulseAudio null sink."""

import os
import subprocess
import sys

import pytest

from tests.support.paths import ROOT


@pytest.mark.thorough
@pytest.mark.parametrize(
    "scene", ["switch_seek_and_change_speed", "unplug", "name_the_turn_that_is_heard", "help_a_typist"]
)
def test_the_right_sound_comes_out(sound, scene, tmp_path):
    command = [sys.executable, "-m", "tests.app.gui.playback.scenes", scene, tmp_path]
    done = subprocess.run(
        command,
        env={**os.environ, **sound.environment},
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
