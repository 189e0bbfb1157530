from dataclasses import replace

from PySide6.QtWidgets import QApplication, QFileDialog

from stillvoice.exports import FORMATS, load
from stillvoice_app.gui.review.export.subtitle_dialog import SubtitleDialog
from stillvoice_app.settings import SettingsFile


def test_unsaved_edits_reach_the_clipboard_and_every_export(
    qtbot, pane, show, press, choose, tmp_path, monkeypatch
):
    show("one two")
    qtbot.keyClicks(pane.editor, "Zero ")
    press("End", "Return")  # a blank segment, which is left out
    with qtbot.waitSignal(pane.exporting.done):
        press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == "Zero one two"
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    pane.header.export_button.click()
    assert {a.text().partition("\t.")[2] for a in QApplication.activePopupWidget().actions()} >= set(FORMATS)
    with qtbot.waitSignal(pane.exporting.done, timeout=30_000):
        choose(QApplication.activePopupWidget(), "All formats")
    assert {path.name for path in tmp_path.iterdir()} == {f"Interview.{name}" for name in FORMATS}
    assert all(b"Zero" in path.read_bytes() for path in tmp_path.iterdir() if path.suffix != ".docx")
    assert [segment.text for segment in load(tmp_path / "Interview.json").segments] == [" Zero one two"]


def test_subtitle_limits_are_checked_used_and_remembered(qtbot, pane, show, tmp_path, monkeypatch):
    show("several words that need more than one short line")
    default = SettingsFile().load().subtitles
    pane.exporting.edit_limits()
    dialog = pane.findChild(SubtitleDialog)
    dialog.boxes["min_duration"].setValue(9)
    dialog.accept()
    assert dialog.isVisible() and "minimum duration" in dialog.problem.text()
    dialog.boxes["min_duration"].setValue(0.83)
    dialog.boxes["line_width"].setValue(14)
    dialog.accept()
    assert SettingsFile().load().subtitles == replace(default, line_width=14)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "cues"), ""))
    with qtbot.waitSignal(pane.exporting.done):
        pane.exporting.export("srt")
    written = (tmp_path / "cues.srt").read_text(encoding="utf-8")
    assert max(len(line) for line in written.splitlines() if "-->" not in line) <= 14
    with qtbot.waitSignal(pane.failed):  # the dialog never asked about replacing cues.srt
        pane.exporting.export("srt")
