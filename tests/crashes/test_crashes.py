import subprocess
import sys

import pytest

from tests.support.paths import ROOT


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks, and uses Linux's timers")
def test_kills_at_random_moments_lose_nothing():
    command = [sys.executable, "-m", "tests.crashes", "--kills", "40"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "40 kills in" in done.stdout, done.stderr
