import os
import subprocess
import sys

import pytest

from tests.support.paths import ROOT


@pytest.fixture
def open_window(qtbot):
    """Opens the main window on the test's home, with these settings changed."""
    from dataclasses import replace

    from PySide6.QtGui import QPalette
    from PySide6.QtWidgets import QApplication

    from stillvoice_app.gui.main_window import MainWindow
    from stillvoice_app.settings import SettingsFile

    opened, palette = [], QPalette(QApplication.palette())

    def open_one(**changes):
        if changes:
            SettingsFile().save(replace(SettingsFile().load(), **changes))
        opened.append(window := MainWindow())
        window.resize(1200, window.height())  # The offscreen screen is so narrow that the sidebar would fold.
        with qtbot.waitExposed(window):
            window.show()
        return window

    yield open_one
    for window in opened:
        window.shut_down()
        window.close()
        window.deleteLater()
    qtbot.wait(1)
    QApplication.instance().setStyleSheet("")
    QApplication.setPalette(palette)


@pytest.fixture
def window(open_window):
    return open_window(model="tiny", device="cpu")


@pytest.fixture
def no_models(monkeypatch, tmp_path):
    """A computer that has never seen a model, and is offline."""
    monkeypatch.setenv("STILLVOICE_HOME", str(tmp_path / "new home"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def agree(monkeypatch):
    """Answers every question with its first button, and lists the questions."""
    from PySide6.QtWidgets import QMessageBox

    asked = []

    def answer(box):
        asked.append(box.text())
        role = QMessageBox.ButtonRole.DestructiveRole
        next(button for button in box.buttons() if box.buttonRole(button) == role).click()

    monkeypatch.setattr(QMessageBox, "exec", answer)
    return asked


@pytest.fixture
def run_scene(sound, tmp_path):
    """Runs a function of a module in a process that knows only the test's sound server."""

    def run(module, scene):
        done = subprocess.run(
            [sys.executable, "-m", module, scene, tmp_path],
            env={**os.environ, **sound.environment},
            cwd=ROOT,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr

    return run
