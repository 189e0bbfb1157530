import mammoth
import pytest
from PySide6.QtWidgets import QFileDialog

from stillvoice.exports import DocumentStyle
from stillvoice_app.gui.review.export.document_dialog import DocumentDialog
from stillvoice_app.gui.widgets.basics import select
from stillvoice_app.settings import SettingsFile


@pytest.fixture
def export(qtbot, pane, tmp_path, monkeypatch):
    def write(format):
        path = tmp_path / f"out.{format}"
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        with qtbot.waitSignal(pane.exporting.done, timeout=30_000):
            pane.exporting.export(format)
        return path

    return write


@pytest.mark.thorough
def test_word_is_a_report_from_the_start(show, export, tmp_path):
    show("one two", media=tmp_path / "gone.mp3")
    with export("docx").open("rb") as file:
        assert mammoth.extract_raw_text(file).value.startswith("Interview\n\nRecording\tgone.mp3")


def test_the_layout_is_used_and_remembered(pane, show, export):
    show("one two", "three")
    pane.exporting.edit_layout()
    dialog = pane.findChild(DocumentDialog)
    select(dialog.times, "interval")
    dialog.interval.setValue(10)
    dialog.save()
    assert export("txt").read_text() == "[00:00:00] one two\n\n[00:00:10] three\n"
    select(dialog.layouts, "atlasti")
    dialog.accept()
    assert SettingsFile().load().documents == DocumentStyle(layout="atlasti")
