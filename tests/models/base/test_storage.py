import sys
import time
from pathlib import Path

import pytest

from stillvoice_models.base.storage import home, replace_file


def test_on_windows_a_rename_waits_for_a_virus_scanner(tmp_path, monkeypatch):
    (tmp_path / "new").write_text("whole")

    def held(*_):
        raise PermissionError

    with monkeypatch.context() as scanner:
        scanner.setattr(sys, "platform", "win32")
        scanner.setattr(Path, "replace", held)
        scanner.setattr(time, "sleep", lambda _: scanner.undo())
        replace_file(tmp_path / "new", tmp_path / "final")
    assert (tmp_path / "final").read_text() == "whole"


@pytest.mark.skipif(sys.platform != "linux", reason="uses POSIX permissions and XDG's folders")
def test_the_data_folder_is_its_owners_alone(tmp_path, monkeypatch):
    def mode_of_home(chosen, *files):
        monkeypatch.setenv("STILLVOICE_HOME", chosen and str(tmp_path / chosen))
        for name in files:
            (tmp_path / name).parent.mkdir(0o755, exist_ok=True)
            (tmp_path / name).touch()
        return home().stat().st_mode & 0o777

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "empty").mkdir(0o755)
    assert mode_of_home("new/folder") == mode_of_home("empty") == 0o700
    assert mode_of_home("", "stillvoice/library.sqlite") == 0o700
    assert mode_of_home("shared", "shared/notes.txt") == 0o755
