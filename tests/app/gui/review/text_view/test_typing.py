import random

import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from stillvoice.editing.long_lines import MAX_LINE_CHARACTERS
from stillvoice.editing.text import line_of
from stillvoice.transcript import Segment, Transcript, Word
from tests.app.gui.driving import news
from tests.support.transcripts_to_edit import timings, transcript_of


def test_typing_over_a_word_after_an_emoji_keeps_its_time(qtbot, pane, show, saved, press):
    show("😀😀 ask shivon today")
    pane.editor.select(0, 7, 13)
    qtbot.keyClicks(pane.editor, "Siobhan")
    assert saved()[0].words[2] == Word(" Siobhan", 1.0, 1.4, 1.0)
    press("Ctrl+Z")
    assert saved() == transcript_of("😀😀 ask shivon today").segments
    press("Ctrl+Y")
    assert pane.editor.toPlainText() == "😀😀 ask Siobhan today"


@pytest.mark.parametrize(("text", "offset"), [("one two three", 4), ("one two three", 3), ("東京|です", 2)])
@pytest.mark.parametrize("joining", [["Backspace"], ["Left", "Del"]])
def test_enter_splits_and_deleting_the_break_merges(pane, show, saved, press, text, offset, joining):
    show(text, "after")
    original = saved()
    pane.editor.select(0, offset)
    press("Return")
    assert [(s.start, s.words) for s in saved()[:2]] == [
        (0, original[0].words[:1]),
        (0.5, original[0].words[1:]),
    ]
    press(*joining)
    assert saved() == original


def test_an_input_method_saves_only_what_it_commits(pane, show, saved):
    show("私は|です")
    pane.editor.select(0, 2)
    QApplication.sendEvent(pane.editor, QInputMethodEvent("たなか", []))
    assert saved()[0].text == "私はです"
    commit = QInputMethodEvent()
    commit.setCommitString("田中")
    QApplication.sendEvent(pane.editor, commit)
    assert saved()[0].text == "私は田中です"
    assert timings(*saved())[-1] == ("です", 0.5, 0.9)


def test_paste_is_plain_text_and_limited(pane, show, saved):
    show("start end")
    data = QMimeData()
    data.setHtml("<h1>big</h1>")
    data.setText("<b>a</b>\tb\r\n\r\nc\x00")
    pane.editor.select(0, 6)
    pane.editor.insertFromMimeData(data)
    assert [s.text for s in saved()] == [" start <b>a</b> b", " c end"]
    data.setText("x" * 200_001)
    pane.editor.insertFromMimeData(data)
    assert len(saved()) == 2 and "smaller parts" in news(pane)


def longest_line(pane):
    return max(map(len, pane.editor.toPlainText().split("\n")))


def test_a_long_paragraph_is_divided_when_it_is_pasted_or_opened(pane, show, saved, press):
    text = " ".join(f"Word {n} ends." for n in range(300))
    data = QMimeData()
    data.setText(text + " ")
    show("start end")
    pane.editor.select(0, 6)
    pane.editor.insertFromMimeData(data)
    assert longest_line(pane) <= MAX_LINE_CHARACTERS and Transcript(saved()).text == f"start {text} end"
    press("Ctrl+Z")
    assert pane.editor.toPlainText() == "start end"
    show(text)
    assert longest_line(pane) <= MAX_LINE_CHARACTERS
    assert timings(*pane.editor.draft.segments) == timings(*transcript_of(text).segments)


def test_typing_past_the_limit_divides_the_paragraph_and_keeps_the_caret(qtbot, pane, show, saved, press):
    show("word " * (MAX_LINE_CHARACTERS // 5))
    original = saved()
    pane.editor.select(0, 904)
    qtbot.keyClicks(pane.editor, "ily")
    assert len(saved()) == 2 and Transcript(saved()).text.split()[180] == "wordily"
    press("Ctrl+Z", "Ctrl+Z")
    assert saved() == original


def test_line_breaks_and_markup_in_a_segment_stay_one_line_of_text(pane, show):
    show(Transcript((Segment(0, 1, " <i>a</i> &amp;\n\nb\u2029c"), Segment(9, 10, " d"))))
    assert pane.editor.toPlainText() == "<i>a</i> &amp;  b c\nd"


@pytest.mark.parametrize("seed", range(4))
def test_random_keys_keep_screen_and_disk_alike(pane, show, saved, press, seed):
    show("one 😀 two", "東京|です", "שלום עולם", "last line here")
    original, chance = saved(), random.Random(seed)
    keys = [
        "A", "B", "Space", "Return", "Shift+Return", "Backspace", "Backspace", "Del", "Ctrl+Backspace",
        "Right", "Up", "Down", "Home", "End", "Shift+Down", "Shift+Left", "Shift+Up", "Ctrl+X", "Ctrl+V",
        "Ctrl+Z", "Ctrl+Y", "Ctrl+0", "Ctrl+End", "Left",
    ]  # fmt: skip
    for turn in range(250):
        press("Ctrl+A" if turn == 200 else chance.choice(keys))
        editor, lines = pane.editor, list(map(line_of, pane.editor.draft.segments))
        assert [editor.cursor_at(n, 0, len(line)).selectedText() for n, line in enumerate(lines)] == lines
        assert "".join(editor.toPlainText().split()) == "".join("".join(lines).split())
        if turn % 50 == 0:
            assert list(saved()) == pane.editor.draft.segments
    while pane.editor.draft.current.history.done:
        pane.editor.draft.undo()
    assert saved() == original
    assert pane.editor.toPlainText() == "\n".join(map(line_of, original))


def test_arabic_runs_from_the_right_with_the_gutter_beside_it(qtbot, pane, show):
    show("Intel شركة كبيرة", language="ar")
    editor = pane.editor
    last_word = editor.cursorRect(editor.cursor_at(0, 12)).x()
    assert editor.viewport().width() / 2 < last_word < editor.cursorRect(editor.cursor_at(0, 2)).x()
    qtbot.waitUntil(lambda: pane.gutter.x() > editor.viewport().geometry().right())
    show("plain English")
    assert editor.cursorRect(editor.cursor_at(0, 0)).x() < 10 and pane.gutter.x() == 0


def test_a_running_job_is_read_only_and_keeps_the_readers_place(qtbot, pane, library, press):
    transcript = transcript_of(*(f"line {n}" for n in range(80)))
    pane.show_running("Job", None, [])
    pane.editor.setFocus()
    for segment in transcript.segments[:79]:
        pane.append_segment(segment)
    assert pane.editor.is_in_view(78)
    pane.editor.scroll_to_top(20)
    pane.append_segment(transcript.segments[79])
    press("X", "Return", "Backspace", "Ctrl+1")
    assert tuple(pane.editor.draft.segments) == transcript.segments
    pane.show_entry(library.add(transcript, None))
    assert pane.editor.firstVisibleBlock().blockNumber() == 20 and not pane.editor.isReadOnly()


def test_a_transcript_without_speech_survives_every_key(pane, show, saved, press):
    show(Transcript(()))
    press("A", "Return", "F8", "F7", "F3", "Ctrl+G", "Ctrl+R", "Ctrl+T", "Ctrl+1", "Ctrl+Return", "Ctrl+Z")
    assert saved() == () and pane.errors == []


def test_tab_reaches_only_named_controls(qtbot, pane, show, press):
    show("one two", media=__file__)
    press("Ctrl+F")
    seen = []
    while (widget := QApplication.focusWidget()) not in seen:
        seen.append(widget)
        assert widget.accessibleName() or widget.text()
        qtbot.keyClick(widget, Qt.Key.Key_Tab)
    assert {pane.editor, pane.header.export_button, pane.header.language, pane.transport.seek_bar} <= set(
        seen
    )
