"""Taking a name out in the window."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from stillvoice import Highlight, Transcript, TranscriptLibrary
from stillvoice_app.gui.controllers.replace_dialog import ReplaceDialog
from stillvoice_app.gui.review.export.clip_dialog import ClipDialog
from tests.app.gui.driving import answer, click, news, on_screen, pick, places, press, wait
from tests.app.gui.screens import controls
from tests.support.media import hiss, read_all, write_media
from tests.support.transcripts_to_edit import spoken

pytestmark = pytest.mark.thorough
CTRL = Qt.KeyboardModifier.ControlModifier
TALK = Transcript(
    (spoken("Ask Laura or Lora now", speaker="Ben"), spoken("Yes", 5, speaker="Laura")),
    highlights=(Highlight(0, 2.4, "Ask Laura or Lora now", "Laura laughs"),),
)


@pytest.fixture
def library(tmp_path):
    made, recording = TranscriptLibrary(), write_media(tmp_path / "Laura.wav", hiss(6))
    for title, folder in ("With Laura", "Pilot"), ("Second", "Pilot"), ("Third", ""):
        made.add(TALK, recording, title=title, folder=folder)
    return made


@pytest.fixture
def pane(qtbot, library, window):
    window.parts.area.show_entry(1)
    wait(qtbot, lambda: window.parts.area.pane.current.draft.editable)
    return window.parts.area.pane


def preview(qtbot, pane):
    pane.find_bar.open()
    pane.find_bar.wanted.setText("Laura")
    pane.find_bar.replacement.setText("Eve")
    click(pane, "Everywhere…")
    dialog = pane.window().findChildren(ReplaceDialog)[-1]
    wait(qtbot, dialog.replace_button.isEnabled)
    return dialog


def shows(qtbot, pane, words):
    wait(qtbot, lambda: pane.isEnabled() and words in pane.editor.toPlainText())


def test_a_folder_is_previewed_replaced_and_undone_with_one_key(qtbot, window, pane, library):
    pane.current.draft.retype(1, 1, ["Yes indeed"])
    dialog = preview(qtbot, pane)
    pick(dialog.scope, "In the folder “Pilot”")
    assert dialog.near.item(0).text() == "Lora (1)" and not dialog.near.ticked()
    dialog.near.item(0).setCheckState(Qt.CheckState.Checked)
    assert not dialog.replace_button.isEnabled()
    wait(qtbot, dialog.replace_button.isEnabled)
    assert dialog.status.text() == "11 places in 2 transcripts" and "“Third”" in dialog.remains.toPlainText()
    row = next(n for n, m in enumerate(dialog.table.rows.mentions) if (m.entry_id, m.found) == (2, "Lora"))
    dialog.table.setCurrentIndex(dialog.table.rows.index(row, 1))
    press(dialog.table, Qt.Key.Key_Space)
    before = places(window)
    click(dialog, "Replace")
    shows(qtbot, pane, "Ask Eve or Eve now")
    assert (
        pane.current.title == "With Eve"
        and [e.title for e in window.parts.library_panel.listed][-1] == "With Eve"
    )
    assert [library.load(n).text[:15] for n in (2, 3)] == ["Ask Eve or Lora", "Ask Laura or Lo"]
    (message,) = [each for each in on_screen(window) if each.text.startswith("Replaced 10 places")]
    assert all(words in message.detail for words in ("unticked", "“Laura.wav”", "exports", "undo history"))
    assert places(window)[pane.find_bar.everywhere_button] == before[pane.find_bar.everywhere_button]

    press(pane.editor, Qt.Key.Key_Z, CTRL)
    shows(qtbot, pane, "Ask Laura or Lora now")
    assert library.load(2) == TALK and pane.current.title == "With Laura" and pane.editor.hasFocus()
    assert pane.current.draft.current.history.done  # the typing from before
    press(pane.editor, Qt.Key.Key_Y, CTRL)
    shows(qtbot, pane, "Ask Eve or Eve now")
    assert library.load(2).highlights[0].note == "Eve laughs"


def test_a_cleared_history_brings_nothing_back(qtbot, window, pane, library, agree):
    click(preview(qtbot, pane), "Replace")
    shows(qtbot, pane, "Ask Eve")
    pane.current.draft.retype(1, 1, ["No"])
    answer(window, "Clear the history…")
    wait(qtbot, lambda: news(window) == "Cleared the undo history.")
    assert "for good" in agree[0] and not pane.current.draft.can_undo
    window.replacing.undo_latest()
    assert news(window) == "There is no replacement to undo."


def test_a_scripts_replacement_shows_outlasts_typing_and_is_undone_only_on_request(
    qtbot, window, pane, library, agree
):
    library.replace("Laura", "Eve", all=True)
    pane.current.draft.retype(1, 1, ["No"])
    shows(qtbot, pane, "Ask Eve")
    stored = library.load(1)
    assert stored.text.endswith("No") and "Laura" not in repr(stored) and not pane.current.draft.can_undo
    window.replacing.undo_latest()
    shows(qtbot, pane, "Ask Laura")
    assert library.load(1).text.endswith("No") and library.load(3) == TALK


def test_the_preview_fits_a_small_screen_and_the_keys_reach_all_of_it(qtbot, pane):
    dialog = preview(qtbot, pane)
    dialog.resize(624, 440)
    dialog.activateWindow()
    shown, reached = controls(dialog), set()
    assert dialog.size().toTuple() == (624, 440) and dialog.table.height() > 130
    for _ in range(2 * len(shown)):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert set(shown) <= reached and all(each.accessibleName() or each.text() for each in shown)
    dialog.wanted.setText("?")
    wait(qtbot, lambda: "no word" in dialog.status.text())
    assert not dialog.replace_button.isEnabled() and not dialog.table.rows.mentions
    dialog.reject()


def test_a_clip_covers_the_replaced_name_and_no_suggested_file_has_it(qtbot, pane, monkeypatch, tmp_path):
    suggested = []

    def choose(_parent, _title, suggestion, _kinds):
        suggested.append(Path(suggestion).name)
        return (str(tmp_path / "clip.wav") if suggestion.endswith(".mp3") else ""), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    click(preview(qtbot, pane), "Replace")
    shows(qtbot, pane, "Ask Eve")
    pane.highlights.clip_requested.emit(pane.current.draft.highlights[0])
    (dialog,) = pane.window().findChildren(ClipDialog)
    assert [dialog.words.item(row).text() for row in dialog.words.ticked()] == ["Eve"]
    dialog.words.item(3).setCheckState(Qt.CheckState.Checked)
    pick(dialog.how, "silence")
    click(dialog, "Save…")
    wait(qtbot, lambda: "clip.wav" in news(pane))
    samples, _ = read_all(tmp_path / "clip.wav")
    heard = [samples[int(16000 * (n / 2 + 0.05)) : int(16000 * (n / 2 + 0.35))].any() for n in range(5)]
    assert heard == [True, False, True, False, True]
    pane.exporting.export_video()
    pane.exporting.export("docx")
    assert suggested == ["With Eve 0.00.mp3", "With Eve subtitled.mkv", "With Eve.docx"]
