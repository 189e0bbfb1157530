from PySide6.QtWidgets import QApplication, QFileDialog

from stillvoice import Highlight
from stillvoice_app.gui.review.export.offset_dialog import OffsetDialog
from stillvoice_app.gui.widgets.basics import select
from stillvoice_app.settings import SettingsFile
from tests.support.timecoded import broadcast_wave


def test_exports_and_quotes_start_at_the_chosen_time(qtbot, pane, show, tmp_path, monkeypatch):
    def exported():
        with qtbot.waitSignal(pane.exporting.done, timeout=30_000) as done:
            pane.exporting.export("srt")
        return path.read_text().splitlines()[1][:8], done.args[0]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    path = tmp_path / "out.srt"
    show("one two", media=broadcast_wave(tmp_path / "a.wav", 36_000))
    pane.exporting.edit_offset()
    dialog = pane.findChild(OffsetDialog)
    select(dialog.starts, "source")
    dialog.save()
    assert exported() == ("10:00:00", "Exported out.srt. The times are 10:00:00 later.")
    pane.highlights.copy(Highlight(0, 1))
    assert QApplication.clipboard().text().endswith("10:00:00)")
    select(dialog.starts, "typed")
    dialog.time.setText("one o'clock")
    dialog.accept()
    assert "a time such as" in dialog.problem.text()
    dialog.time.setText("01:00:00:00")
    dialog.accept()
    assert exported()[0] == "01:00:00" and SettingsFile().load().export_offset == "01:00:00:00"
