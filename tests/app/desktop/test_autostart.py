import configparser
import shlex
import sys

import pytest

from stillvoice_app.desktop import autostart


@pytest.mark.skipif(sys.platform != "linux", reason="It would change this user's registry.")
def test_the_entry_comes_and_goes_and_survives_an_odd_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", '/opt/Šimon\'s "100%" \\/python')
    autostart.choose(False)
    autostart.choose(True)
    assert autostart.is_chosen()
    entry = configparser.ConfigParser()
    entry.read(tmp_path / "autostart" / "stillvoice.desktop", "utf-8")
    program, *_, command = shlex.split(entry["Desktop Entry"]["Exec"].replace("\\\\", "\\"))
    assert (program, command) == (sys.executable, "dictate")
    autostart.choose(False)
    assert not autostart.is_chosen()
