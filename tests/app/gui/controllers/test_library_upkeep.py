import pytest
from PySide6.QtCore import Qt

from stillvoice.library import Library
from stillvoice_app.gui.controllers import library_upkeep
from tests.app.gui.driving import answer, click_row, message_texts, press, spoken, transcript_of, wait


def repaired(qtbot, window):
    wait(qtbot, window.parts.sidebar.isEnabled)
    return message_texts(window)[-1]


def test_an_empty_file_is_reported_and_the_backup_brings_the_transcripts_back(qtbot, open_window, home):
    window = open_window()
    window.parts.library.add(transcript_of("Good morning."), None, "Harbour")
    window.close()
    (home / "library.sqlite").write_bytes(b"")
    window = open_window()
    assert (
        "was damaged" in repaired(qtbot, window)
        and "“Harbour” is taken from the backup" in message_texts(window)[0]
    )
    assert spoken(window.parts.library_panel.entries)[0].startswith("Harbour")


def test_damage_found_later_is_repaired_on_request_and_waiting_edits_are_saved(qtbot, open_window):
    with Library() as library:
        library.add(transcript_of("Spoilt."), None, "Hurt")
        sound = library.add(transcript_of("Sound."), None, "Well")
    library.path.write_bytes(library.path.read_bytes().replace(b'"text":" Spoilt', b"?" * 15))
    window = open_window()
    window.parts.area.show_entry(1)
    assert window.parts.area.pane.stage.tray.first_button().isEnabled()
    window.parts.area.show_entry(sound)
    qtbot.keyClicks(window.parts.area.pane.editor, "Still ")
    answer(window, "Repair it")
    assert "“Hurt” has lost 1 of its 1 segments" in repaired(qtbot, window)
    qtbot.keyClicks(window.parts.area.pane.editor, "quite ")
    assert window.parts.area.flush() and window.parts.library.load(sound).text == "Still quite Sound."


def test_the_backup_follows_the_library_by_itself(qtbot, open_window, home, agree, monkeypatch):
    monkeypatch.setattr(library_upkeep, "BACK_UP_EVERY_MS", 10)
    window = open_window()
    window.parts.library.add(transcript_of("Secret."), None)
    wait(qtbot, lambda: list(home.glob("library-backup/*.gz")))
    window.parts.library_panel.refresh()
    click_row(window.parts.library_panel.entries, 0)
    press(window.parts.library_panel.entries, Qt.Key.Key_Delete)
    assert not list(home.glob("library-backup/*"))


@pytest.mark.parametrize("fault", ["newer", "folder"])
def test_the_window_opens_on_a_library_that_it_cannot_use(open_window, home, fault):
    if fault == "folder":
        (home / "library.sqlite").mkdir()
    else:
        with Library() as library, library.changing() as db:
            db.execute("PRAGMA user_version = 99")
    (message,) = message_texts(open_window())
    assert ("newer Stillvoice" if fault == "newer" else "Can't use") in message
