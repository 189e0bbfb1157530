import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from stillvoice import TranscriptLibrary
from tests.app.gui.driving import answer, message_texts, stored_texts, transcript_of, wait
from tests.app.gui.menus import choose
from tests.support.command_line import names_in


@pytest.mark.thorough
def test_a_selection_is_exported_and_the_library_backed_up_and_restored(qtbot, window, tmp_path, monkeypatch):
    def told(news):
        wait(qtbot, lambda: any(text.startswith(news) for text in message_texts(window)))

    parts, panel = window.parts, window.parts.library_panel
    for title in "abc":
        TranscriptLibrary().add(transcript_of("Words."), title=title)
    monkeypatch.setattr(window, "isActiveWindow", lambda: True)
    QApplication.sendEvent(window, QEvent(QEvent.Type.ActivationChange))
    parts.area.show_entry(1)
    qtbot.keyClicks(parts.area.pane.editor, "New ")
    panel.entries.mark(1, 3)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    choose(panel.entries, "Export", "Plain text…")
    told("Exported 2 transcripts")
    assert names_in(tmp_path) == ["a.txt", "c.txt"] and "New Words." in (tmp_path / "a.txt").read_text()

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "all"), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "all.zip"), ""))
    choose(parts.sidebar.menu, "Back &up the library…")
    told("Backed up 3 transcripts to all.zip")
    parts.library.delete(2)
    qtbot.keyClicks(parts.area.pane.editor, "er ")
    choose(parts.sidebar.menu, "Rest&ore a backup…")
    told("Added 1 transcript. 1 was there already. The library keeps")
    answer(window, "Keep both")
    told("Added 1 transcript. 2 were there")
    assert stored_texts(window) == {
        "a": "New er Words.", "a (from backup)": "New Words.", "b": "Words.", "c": "Words.",
    }  # fmt: skip
    assert len(panel.entries.rows.items) == 4
    choose(parts.sidebar.menu, "Back &up the library…")
    told(f"{tmp_path / 'all.zip'} exists already")
