"""The Subtitles view, by its keys."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from stillvoice import Transcript
from stillvoice.exports import SubtitleStyle, load, render
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.export.subtitle_dialog import SubtitleDialog
from stillvoice_app.gui.review.pane import ReviewPane
from tests.app.gui.driving import news
from tests.support.cue_desk import WALK, WALK_CUES, srt_cues
from tests.support.subtitle_files import SAMPLES
from tests.support.transcripts_to_edit import spoken

pytestmark = pytest.mark.thorough
FIRST, SECOND, THIRD, LAST = WALK_CUES


def texts(cues):
    return [text for *_, text in cues]


def type_in(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def test_the_list_shows_what_is_exported_and_looking_changes_nothing(pane, desk, press, exported):
    assert texts(exported()) == list(WALK_CUES) and not pane.stage.picture.isVisible()
    said = desk.list.model().index(1).data(Qt.ItemDataRole.AccessibleTextRole)
    assert said.startswith(f"2. {SECOND} 0:00:05.000 to ")
    press("Down", "Return", "End", "Escape", "Down", "Ctrl+Tab")
    assert pane.editor.hasFocus() and pane.editor.caret() == (1, 0)
    assert pane.current.transcript().segments == WALK.segments and not pane.current.draft.current.history.done


def test_a_correction_in_either_view_shows_in_the_other(qtbot, pane, desk, press, exported):
    press("Down", "Return", *["Backspace"] * 5)
    type_in("road.")
    press("Escape", "Ctrl+Tab")
    assert "up the road." in pane.editor.toPlainText()
    assert not any(segment.cue for segment in pane.current.draft.segments)
    pane.editor.select(1, 0, 6)
    type_in("Ann")
    press("Ctrl+Tab")
    assert desk.box.text.text == "Ann spoke."
    press("Ctrl+Z", "Ctrl+Z")
    assert texts(exported()) == list(WALK_CUES) and pane.current.transcript().segments == WALK.segments


def test_a_split_at_the_caret_a_join_and_their_undoing(desk, press, exported):
    before = exported()
    press("Return")
    desk.box.text.select(10, 10)
    press("Ctrl+K")
    assert texts(exported())[:2] == ["We walked", "along the river for most of the morning."]
    assert exported()[1][0] == WALK.segments[0].words[2].start * 1000
    press("Alt+Up", "Ctrl+M")
    assert exported() == before
    press("Ctrl+Z", "Ctrl+Z")
    assert exported() == before and not any(cue.fixed for cue in desk.list.sheet.cues)


@pytest.mark.parametrize("key", ["Space", "Return"])
def test_a_split_just_after_typing_falls_at_the_caret(desk, press, exported, key):
    press("Return")
    desk.box.text.select(10, 10)
    press(key, "Ctrl+K")
    assert texts(exported())[:2] == ["We walked", "along the river for most of the morning."]


def test_a_refused_split_leaves_the_caret_where_it_was(pane, desk, press):
    press("Return", "Ctrl+Home", "Space", "Ctrl+K")
    assert "between two" in news(pane)
    assert (desk.box.text.text, desk.box.text.selected) == (FIRST, (0, 0))


def test_from_the_list_a_cue_is_split_at_the_playhead_or_its_line_break(desk, press, exported):
    press("Ctrl+K")
    assert texts(exported())[:2] == FIRST.split("\n")
    desk.choose(2, seek=False)
    desk.seek(5800)
    press("Ctrl+K")
    assert texts(exported())[2:4] == ["And then", "we turned up the hill."]


def test_adding_emptying_and_deleting(desk, press, exported):
    desk.seek(14_000)
    press("Ctrl+N")
    type_in("[wind]x")
    press(*["Backspace"] * 7)
    type_in("[rain]")
    press("Escape", "Ctrl+I")
    assert exported()[3] == (14_000, 16_000, "<i>[rain]</i>")
    press("Up", "Shift+Down", "Delete")
    assert texts(exported()) == [FIRST, SECOND, LAST] and desk.box.text.text == LAST
    press("Ctrl+A", "Delete")
    assert not desk.list.rows and "Ctrl+N" in desk.box.remark.text()
    press("Ctrl+N")
    type_in("Anew")
    assert texts(exported()) == ["Anew"]


def test_f8_steps_through_the_cues_that_break_a_limit(pane, desk, press):
    assert pane.stage.commands.summary.text() == "Within the limits"
    press("End", "Return")
    type_in(" And it had been late for a good long while.")
    press("Alt+Up", "Alt+Up", "Escape", "Right", "Shift+Right")
    desk.box.end.setFocus()
    desk.box.end.selectAll()
    type_in("5.4")
    press("Return")
    assert pane.stage.commands.summary.text() == "2 break a limit"
    press("F8")
    assert desk.list.rows == range(3, 4) and "the limit is 42" in desk.box.remark.text()
    press("Ctrl+W", "F8")
    assert desk.list.rows == range(1, 2) and "the least is 0.83 s" in desk.box.remark.text()
    assert len(desk.list.sheet.cues[3].lines) == 2


def test_what_was_set_by_hand_outlasts_new_limits_and_a_restart(qtbot, pane, library, desk, press, exported):
    press("Down", "Return")
    desk.box.text.select(8, 9)
    press("Return", "Escape", "Shift+Right", "Shift+Right")
    mine = exported()[1]
    assert mine[2] == "And then\nwe turned up the hill."
    pane.stage.commands.summary.click()
    dialog = pane.findChild(SubtitleDialog)
    dialog.boxes["line_width"].setValue(16)
    dialog.accept()
    qtbot.waitUntil(lambda: desk.live.ready is not None)
    assert mine in exported() and FIRST not in texts(exported()) and pane.flush()
    qtbot.addWidget(again := ReviewPane(library, Preferences()))
    again.show()
    again.show_entry(pane.current.document.entry.id)
    qtbot.waitUntil(lambda: again.stage.live.ready is not None)
    assert again.stage.desk.isVisible()
    assert srt_cues(again.current.transcript(), SubtitleStyle(line_width=16)) == exported()
    again.clear()


@pytest.mark.parametrize("format", ["srt", "vtt", "ass"])
def test_imported_subtitles_keep_their_cues(pane, open_cues, press, tmp_path, format):
    (tmp_path / "in.txt").write_text(SAMPLES[format], encoding="utf-8")
    desk = open_cues(imported := load(tmp_path / "in.txt"))
    assert [cue.start for cue in desk.list.sheet.cues] == [s.start * 1000 for s in imported.segments]
    press("Return", "Alt+Down", "Alt+Down", "Escape")
    assert render(pane.current.transcript(), format) == render(imported, format)


def test_find_and_speakers_work_from_the_cues(pane, desk, press, exported):
    press("Ctrl+F")
    type_in("late")
    assert desk.list.rows == range(3, 4)
    pane.find_bar.replacement.setText("dark")
    pane.find_bar.replace_one()
    press("Escape", "Up", "Ctrl+1")
    assert texts(exported())[2:] == [f"Speaker 1: {THIRD}", "It was dark."]


def test_a_running_job_shows_its_text_and_then_its_cues(qtbot, pane, desk, show):
    pane.show_running("Talk", None, [spoken("So far")])
    assert pane.editor.isVisible() and not desk.isVisible()
    show(Transcript((spoken("So far so good."),), duration=5))
    qtbot.waitUntil(lambda: desk.box.text.text == "So far so good.")
    assert desk.list.hasFocus()


def test_too_long_a_paste_is_refused(pane, desk, press):
    press("Return")
    QApplication.clipboard().setText("word " * 300)
    press("Ctrl+V")
    assert desk.box.text.text == FIRST and "1,000 characters" in news(pane)


_MOVES = "Up Down Shift+Down Alt+Down Left Right Shift+Right Ctrl+Left Ctrl+Shift+Right Alt+Right F11 F12 F8"
_EDITS = "Ctrl+K Ctrl+M Ctrl+W Ctrl+U Ctrl+N Ctrl+I Return Escape Ctrl+Z Ctrl+Y Ctrl+Tab"


@settings(max_examples=25)
@given(keys=st.lists(st.sampled_from(f"{_MOVES} {_EDITS}".split()), min_size=10, max_size=20))
def test_any_keys_lose_no_word_overlap_no_cues_and_can_be_undone(qtbot, pane, open_cues, press, keys):
    desk, draft = open_cues(WALK), pane.current.draft
    desk.list.setFocus()
    for key in keys:
        if desk.box.text.hasFocus():
            desk.box.text.select(*desk.box.text.selected[:1] * 2)  # or Enter would replace words
        elif key == "Return" and pane.editor.hasFocus():
            continue
        press(key)
        cues = srt_cues(pane.current.transcript(), SubtitleStyle())
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(cues))
        assert "".join(pane.current.transcript().text.split()) == "".join(WALK.text.split())
    desk.end_typing()
    while draft.current.history.done:
        draft.undo()
    assert tuple(draft.segments) == WALK.segments
