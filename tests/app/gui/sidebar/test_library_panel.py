import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from tests.app.gui.driving import click_row, press, spoken, transcript_of, wait


@pytest.fixture
def panel(window):
    window.parts.library.add(
        transcript_of("Good morning.", "The lighthouse is closed."), None, "<b>Harbour</b>"
    )
    window.parts.library.add(transcript_of("Hello.", "Again.", "東京の天気は晴れです。"), None, "Tokyo")
    window.parts.library_panel.refresh()
    return window.parts.library_panel


@pytest.mark.parametrize(
    ("query", "title", "moment"), [("lighthouse", "<b>Harbour</b>", 10), ("天気", "Tokyo", 20)]
)
def test_a_search_result_opens_at_its_moment(qtbot, window, panel, query, title, moment):
    panel.search.setText(query)
    wait(qtbot, panel.hits.isVisible)
    (hit,) = spoken(panel.hits)
    assert hit.startswith(title) and query in hit and hit.endswith(f"0:{moment}")
    with qtbot.waitSignal(panel.opened) as opened:
        QTest.keyClick(panel.search, Qt.Key.Key_Return)
    assert opened.args[1] == moment and window.parts.library.entry(window.parts.area.entry_id).title == title
    QTest.keyClick(panel.search, Qt.Key.Key_Escape)
    wait(qtbot, panel.entries.isVisible)


def test_rename_and_delete(window, panel, agree, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Weather", True))
    click_row(panel.entries, 0)
    press(panel.entries, Qt.Key.Key_F2)
    assert spoken(panel.entries)[0] == "Weather, 30 s · English, Today"
    press(panel.entries, Qt.Key.Key_Delete)
    assert "“Weather”" in agree[0] and len(spoken(panel.entries)) == 1
    assert window.parts.area.welcome.isVisible()


def test_unsaved_edits_keep_their_transcript_on_screen(window, panel, monkeypatch):
    click_row(panel.entries, 0)
    shown = window.parts.area.entry_id
    monkeypatch.setattr(window.parts.area.pane, "flush", lambda: False)
    click_row(panel.entries, 1)
    assert window.parts.area.entry_id == shown and [entry.id for entry in panel.entries.selected()] == [shown]
