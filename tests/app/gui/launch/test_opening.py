"""The window always opens."""

import shutil
import subprocess
import sys

import pytest
import soundfile

from stillvoice.library import Library
from stillvoice_app.gui.launch.single_instance import SingleInstance
from tests.app.gui.driving import transcript_of, wait
from tests.support.paths import FORMATS

#: No file can grow, as on a full disk, until the export, which stands for one to another disk.
ON_A_FULL_DISK = """
import resource, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog
from stillvoice_app.cli import main

def export():
    (window,) = (widget for widget in QApplication.topLevelWidgets() if hasattr(widget, "parts"))
    window.parts.area.show_entry(window.parts.library_panel.entries.rows.items[0].id)
    resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
    QFileDialog.getSaveFileName = lambda *_: (sys.argv[1], "")
    window.parts.area.pane.exporting.export("txt")

application = QApplication([])
QTimer.singleShot(0, export)
QTimer.singleShot(0, application.quit)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, -1))
sys.exit(main([]))
"""


@pytest.mark.parametrize("content", ["", "1\nstillvoice\nanother-computer\n"])
def test_a_lock_that_nobody_holds_stops_nobody(qapp, home, content):
    (home / "window.lock").write_text(content)
    instance = SingleInstance()
    assert instance.claim([])
    instance.release()


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
def test_on_a_full_disk_transcripts_are_read_and_exported(home, tmp_path):
    shutil.copy(FORMATS / "library-1.sqlite", home / "library.sqlite")
    done = subprocess.run([sys.executable, "-c", ON_A_FULL_DISK, tmp_path / "out.txt"], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert "Grüße" in (tmp_path / "out.txt").read_text(encoding="utf-8")


def test_recordings_follow_a_copied_data_folder(qtbot, open_window, home, tmp_path):
    name = "recordings/Recording 2026-01-02 10.30.wav"
    (home / "recordings").mkdir()
    soundfile.write(home / name, [0.0] * 160, 16000)
    with Library() as library:
        library.add(transcript_of("Hello."), tmp_path / "the old home" / name)
    window = open_window()
    wait(qtbot, lambda: window.parts.library.entry(1).media == home / name)
