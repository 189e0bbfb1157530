import threading

import pytest
from PySide6.QtWidgets import QFileDialog

from stillvoice.exports import video
from stillvoice_app.gui.review.export.video_dialog import VideoDialog
from tests.app.gui.driving import click
from tests.support.media import hiss, write_media

pytestmark = pytest.mark.thorough


@pytest.fixture
def export(pane, show, tmp_path, monkeypatch):
    """Saves a copy of film.mp4 under a name."""
    show("Hello there.")
    pane.current.media = write_media(tmp_path / "film.mp4", hiss(2), video_seconds=2)

    def save_as(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        pane.exporting.export_video()

    return save_as


def test_the_original_is_refused_as_the_copy(qtbot, pane, export):
    export("film.mp4")
    qtbot.waitUntil(lambda: bool(pane.errors))
    assert "never replaced" in pane.errors[0]


def test_a_cancelled_copy_leaves_no_file(qtbot, pane, export, tmp_path, monkeypatch):
    packets, go_on = video.shown_packets, threading.Event()

    def from_a_slow_disk(*arguments):
        for number, packet in enumerate(packets(*arguments)):
            assert number < 40 or go_on.wait(60)
            yield packet

    monkeypatch.setattr(video, "shown_packets", from_a_slow_disk)
    export("copy.mkv")
    dialog = pane.findChild(VideoDialog)
    qtbot.waitUntil(lambda: dialog.bar.value() > 0, timeout=60_000)
    click(dialog, "Cancel")
    go_on.set()
    qtbot.waitUntil(lambda: [path.name for path in tmp_path.iterdir()] == ["film.mp4"], timeout=60_000)
    assert not pane.errors
