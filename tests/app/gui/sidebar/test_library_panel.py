import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from tests.app.gui.driving import click_row, press, spoken, transcript_of, type_name, wait
from tests.app.gui.menus import choose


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


def test_rename_and_delete(window, panel, agree):
    click_row(panel.entries, 0)
    press(panel.entries, Qt.Key.Key_F2)
    type_name("Never mind", Qt.Key.Key_Escape)
    assert titles(panel)[0] == "Tokyo" and panel.entries.hasFocus()
    press(panel.entries, Qt.Key.Key_F2)
    type_name("Weather")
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


def titles(panel):
    return [row.partition(",")[0] for row in spoken(panel.entries)]


def test_folders_and_sorting(panel):
    choose(panel.folders.menu(), "Sort by", "Title")
    assert titles(panel) == ["<b>Harbour</b>", "Tokyo"]
    panel.entries.mark(2)
    choose(panel.entries, "Move to folder", "New folder…")
    type_name("R&D")
    choose(panel.folders.menu(), "R&&D")
    choose(panel.folders.menu(), "Rename this folder…")
    type_name("Asia")
    assert (panel.folders.text(), titles(panel)) == ("Asia", ["Tokyo"])
    choose(panel.folders.menu(), "In no folder")
    assert titles(panel) == ["<b>Harbour</b>"]
    panel.mark(2)
    assert panel.folders.text() == "Library" and [entry.folder for entry in panel.entries.selected()] == [
        "Asia"
    ]
    choose(panel.folders.menu(), "Asia")
    choose(panel.folders.menu(), "Remove this folder, keeping its transcripts")
    assert (panel.folders.text(), panel.folders.names, len(titles(panel))) == ("Library", [], 2)


@pytest.mark.parametrize(("made_here", "ticked"), [(True, True), (True, False), (False, False)])
def test_deleting_offers_a_recording_that_stillvoice_made(
    window, panel, home, monkeypatch, made_here, ticked
):
    def answer(box):
        offers.append(box.checkBox() and box.checkBox().isChecked())
        if ticked:
            box.checkBox().click()
        next(button for button in box.buttons() if button.text() == "Delete").click()

    offers, media = [], home / ("recordings" if made_here else "mine") / "Recording 2026-03-01 10.15.wav"
    media.parent.mkdir(exist_ok=True)
    media.write_bytes(b"")
    window.parts.library.add(transcript_of("Secret."), media)
    panel.refresh()
    monkeypatch.setattr(QMessageBox, "exec", answer)
    click_row(panel.entries, 0)
    press(panel.entries, Qt.Key.Key_Delete)
    assert offers == [False if made_here else None] and media.exists() != ticked
    assert len(panel.listed) == 2
