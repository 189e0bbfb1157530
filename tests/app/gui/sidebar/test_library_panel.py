import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from stillvoice.library import DamagedLibrary
from stillvoice_models.base.storage import home
from tests.app.gui.driving import banner_texts, click, click_row, press, spoken, transcript_of, wait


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


def test_a_damaged_library_is_kept_and_a_new_one_started(open_window):
    (home() / "library.sqlite").write_bytes(b"not a database" * 100)
    window = open_window()
    (kept,) = home().glob("library-damaged*.sqlite")
    assert kept.read_bytes() == b"not a database" * 100 and str(kept) in banner_texts(window)[0]
    assert window.parts.library.entries() == []


def test_damage_found_later_is_set_aside_on_request(window, panel):
    click_row(panel.entries, 0)
    panel.failed.emit(DamagedLibrary(window.parts.library.path))
    click(window.parts.banner, "Set it aside")
    assert spoken(panel.entries) == [] and list(home().glob("library-damaged*.sqlite"))
    window.parts.area.show_entry(window.parts.library.add(transcript_of("New."), None))
    assert window.parts.area.pane.isVisible()


def test_setting_the_library_aside_asks_before_losing_edits(window, panel, agree, monkeypatch):
    click_row(panel.entries, 0)
    monkeypatch.setattr(window.parts.area.pane, "flush", lambda: False)
    panel.failed.emit(DamagedLibrary(window.parts.library.path))
    click(window.parts.banner, "Set it aside")
    assert "could not be saved" in agree[0]
