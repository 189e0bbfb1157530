import sys
import time
from pathlib import Path

from stillvoice_models.base.storage import replace_file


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
