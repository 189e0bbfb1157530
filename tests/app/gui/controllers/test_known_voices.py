"""Known voices in the window, through the real worker and the real models."""

import zipfile
from dataclasses import replace

import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from stillvoice import People, VoiceMatch
from stillvoice.people.store import Store
from stillvoice_app.gui.widgets.name_box import NameBox
from tests.app.gui.driving import (
    answer,
    click,
    click_row,
    message_texts,
    news,
    places,
    press,
    spoken,
    type_name,
    wait,
    warning,
)
from tests.support.conversations import conversation
from tests.support.people import remember, stored

thorough = pytest.mark.thorough


@pytest.fixture
def add(window, tmp_path):
    """Puts an interview into the library, and returns its id."""
    rows, text = conversation("ABABAB")
    soundfile.write(media := tmp_path / "interview.wav", rows.sum(axis=0), 16000)

    def add_one(*names, title="Interview", matches=()):
        names = (names or ("Speaker 1", "Speaker 2")) * 3
        said = (
            replace(s, speaker=n, speaker_probability=0.9) for s, n in zip(text.segments, names, strict=True)
        )
        entry_id = window.parts.library.add(
            replace(text, segments=tuple(said), voice_matches=matches), media, title
        )
        window.parts.library_panel.refresh()
        return entry_id

    return add_one


def show(qtbot, window, entry_id):
    window.parts.area.show_entry(entry_id)
    pane = window.parts.area.pane
    wait(qtbot, lambda: pane.current.draft.editable and pane.transport.player.media)
    return pane


def speakers(window, entry_id):
    window.parts.area.flush()
    return list(dict.fromkeys(segment.speaker for segment in window.parts.library.segments(entry_id)))


def finish(qtbot, window):
    wait(qtbot, lambda: window.parts.voice_work.task is None)


def people_page(qtbot, window):
    next(
        action for action in window.parts.sidebar.menu.actions() if action.iconText() == "People and voices"
    ).trigger()
    return window.people.page


@thorough
def test_a_named_speaker_is_remembered_on_request_and_known_in_old_transcripts(
    qtbot, speaker_models, window, add
):
    first, second, third = add(), add(), add()
    wait(qtbot, lambda: window.parts.models.speakers)
    pane = show(qtbot, window, first)
    before = places(window)[pane.header.export_button]
    pane.speakers.ask_and_rename("Speaker 1")
    type_name("Ann")
    assert message_texts(window) == ["Remember the voice of Ann?"] and People().list() == []
    answer(window, "Remember")
    assert places(window)[pane.header.export_button] == before
    finish(qtbot, window)
    assert news(window) == "The voice of Ann is remembered, from 1 recording."

    show(qtbot, window, second).speakers.fill_menu(menu := QMenu())
    next(action for action in menu.actions() if action.iconText() == "Name known voices").trigger()
    finish(qtbot, window)
    assert speakers(window, second) == ["Ann", "Speaker 2"]
    answer(window, "Undo")
    assert speakers(window, second) == ["Speaker 1", "Speaker 2"]

    click(people_page(qtbot, window), "&Name them in all transcripts")
    finish(qtbot, window)
    assert news(window) == "Listened to 3 transcripts. Named 2 speakers."
    assert speakers(window, second) == speakers(window, third) == ["Ann", "Speaker 2"]


@thorough
def test_a_suggestion_is_no_name_until_it_is_confirmed(qtbot, speaker_models, window, add):
    remember(Bo="B")
    bo = VoiceMatch("Speaker 2", "Bo", False, Store().get("Bo").id)
    cy = VoiceMatch("Speaker 1", "Cy", False, stored("Cy").id)
    wait(qtbot, lambda: window.parts.models.speakers)
    show(qtbot, window, entry_id := add(matches=(cy, bo)))
    assert message_texts(window) == ["Is Speaker 1 Cy?", "Is Speaker 2 Bo?"]
    click(window, "No")
    window.parts.area.show_welcome()
    show(qtbot, window, entry_id)
    assert message_texts(window) == ["Is Speaker 2 Bo?"] and "Bo" not in speakers(window, entry_id)
    answer(window, "Yes")
    finish(qtbot, window)
    assert speakers(window, entry_id) == ["Speaker 1", "Bo"]
    assert message_texts(window) == ["The voice of Bo is remembered, from 2 recordings."]

    window.parts.area.pane.speakers.rename("Speaker 1", "Cy")
    answer(window, "Improve")
    finish(qtbot, window)
    assert "unlike the one remembered as “Cy”" in warning(window)


@thorough
def test_renaming_offers_the_names_in_use_and_undo_takes_the_offer_back(qtbot, window, add):
    stored("Annabel"), add("Joanna", "annabel")
    pane = show(qtbot, window, entry_id := add("Speaker 1", "Hannah"))
    pane.speakers.ask_and_rename("Speaker 1")
    completer = (box := window.findChild(NameBox)).completer()
    assert completer.model().stringList() == ["Annabel", "Joanna"] and completer.popup().isVisible()
    QTest.keyClicks(box, "oan")
    QTest.keyClick(completer.popup(), Qt.Key.Key_Down)
    QTest.keyClick(completer.popup(), Qt.Key.Key_Return)
    assert speakers(window, entry_id) == ["Joanna", "Hannah"]
    assert message_texts(window) == ["Remember the voice of Joanna?"]
    pane.current.draft.undo()
    assert message_texts(window) == []

    pane.speakers.ask_and_rename("Speaker 1")
    type_name("Ann")
    assert speakers(window, entry_id) == ["Ann", "Hannah"]


@thorough
def test_the_people_page_lists_searches_renames_and_forgets(qtbot, window, add, agree):
    stored("Ann"), stored("Bo")
    entry_id, _ = add("Ann", "Bo", title="Both"), add("Cy", "Bo", title="Other")
    page = people_page(qtbot, window)
    wait(qtbot, lambda: spoken(page.entries))
    assert [row.split(",")[0] for row in spoken(page.people) + spoken(page.entries)] == ["Ann", "Bo", "Both"]
    click(page, "&Rename")
    type_name("Anna")
    wait(qtbot, lambda: spoken(page.people)[0].startswith("Anna,"))
    assert speakers(window, entry_id) == ["Anna", "Bo"]

    click_row(page.people, 1)
    press(page.people, Qt.Key.Key_Delete)
    wait(qtbot, lambda: "Bo is forgotten" in news(window))
    assert [person.name for person in People().list()] == ["Anna"] and len(agree) == 2

    QTest.keyClicks(page.search, "the")
    wait(qtbot, lambda: spoken(page.hits))
    assert {hit.speaker for hit in page.hits.rows.items} == {"Anna"}
    click_row(page.hits, 0)
    assert window.parts.area.entry_id == entry_id and page.isHidden()


@thorough
@pytest.mark.parametrize("ticked", [False, True])
def test_a_backup_has_voices_only_if_that_is_ticked(qtbot, window, tmp_path, monkeypatch, ticked):
    def reply(box):
        if ticked:
            box.checkBox().click()
        next(button for button in box.buttons() if button.text() == "Back up").click()

    stored("Ann")
    monkeypatch.setattr(QMessageBox, "exec", reply)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "all.zip"), ""))
    next(a for a in window.parts.sidebar.menu.actions() if a.iconText().startswith("Back up")).trigger()
    wait(qtbot, lambda: "Backed up" in news(window))
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert any(name.startswith("people/") for name in archive.namelist()) == ticked
