from dataclasses import replace

from PySide6.QtWidgets import QApplication

from stillvoice.editing.operations import Stretch
from stillvoice.transcript import Highlight, Notice, Transcript
from tests.app.gui.driving import answer, type_name, warning
from tests.support.transcripts_to_edit import spoken, timings


def test_find_steps_wraps_and_replaces(qtbot, pane, show, saved, press):
    show("😀 Jon met jon", "nobody", "bye Jon")
    before, bar = saved(), pane.find_bar
    press("Ctrl+F")
    qtbot.keyClicks(bar.wanted, "jon")
    tallies = [bar.tally.text()]
    for key in ("Return", "F3", "F3", "Shift+F3"):
        press(key)
        tallies.append(bar.tally.text())
    assert tallies == ["1 of 3", "2 of 3", "3 of 3", "1 of 3", "3 of 3"]
    press("Tab")
    qtbot.keyClicks(bar.replacement, "Joan")
    press("Return")
    assert pane.editor.toPlainText() == "😀 Jon met jon\nnobody\nbye Joan"
    bar.replace_all_button.click()
    assert pane.editor.toPlainText() == "😀 Joan met Joan\nnobody\nbye Joan"
    assert [time[1:] for time in timings(*saved())] == [time[1:] for time in timings(*before)]
    with qtbot.waitSignal(pane.glossary_added) as added:
        answer(pane, "Add to the glossary")
    assert added.args == ["Joan"]
    press("Esc", "Ctrl+Z", "Ctrl+Z")
    assert bar.isHidden() and saved() == before


def test_replace_all_says_where_a_name_remains_and_leaves_nothing_selected(qtbot, pane, show):
    said = spoken("Ask Laura now", speaker="Laura"), spoken("Yes Laura", 9, speaker="Ben")
    show(Transcript(said, highlights=(Highlight(0, 0.4, "Ask", "laura laughs"),)))
    pane.current.rename(pane.current.document, "With Laura")
    (bar := pane.find_bar).open()
    bar.wanted.setText("Laura")
    bar.replacement.setText("P1")
    assert not warning(pane)
    bar.replace_all()
    assert all(place in warning(pane) for place in ("a speaker's name", "a note", "the title"))
    assert not pane.editor.textCursor().hasSelection()
    with qtbot.waitSignal(bar.everywhere_wanted) as wanted:
        answer(pane, "Replace everywhere…")
    assert wanted.args == ["Laura", "P1", False]


def test_the_word_at_the_caret_goes_to_the_glossary(qtbot, pane, show, press):
    show("ask Siobhán, please")
    pane.editor.select(0, 6)
    with qtbot.waitSignal(pane.glossary_added) as added:
        press("Ctrl+G")
    assert added.args == ["Siobhán"]


def test_speakers_are_assigned_by_key_and_renamed(pane, show, saved, press, choose):
    show("a", "b", "c", "d")
    press("Ctrl+1", "Down", "Shift+Down", "Shift+Down", "Ctrl+2", "Ctrl+End", "Ctrl+1", "Ctrl+T")
    choose(QApplication.activePopupWidget(), "Rename Speaker 1")
    type_name("Q&A host")
    assert [s.speaker for s in saved()] == ["Q&A host", "Speaker 2", "Speaker 2", "Q&A host"]


def test_places_to_check_close_when_corrected_or_confirmed(qtbot, pane, show, press):
    segments = (spoken("fine"), spoken("dubious", 5, probability=0.2), spoken("worse", 9, probability=0.1))
    show(Transcript(segments, duration=30, notices=(Notice("missed_speech", "Missed.", 20, 22),)))
    qtbot.waitUntil(lambda: pane.checks.summary.text() == "3 to check")
    qtbot.waitUntil(
        lambda: [s.cursor.selectedText() for s in pane.editor.extraSelections()][-1:] == ["worse"]
    )
    visited = []
    for key in ("F8", "F8", "F8", "F8", "Shift+F8", "Shift+F8"):
        press(key)
        visited.append(pane.transport.player.position)
    assert visited == [5, 9, 20, 5, 20, 9]
    qtbot.keyClicks(pane.editor, "better")
    press("F8", "F7")
    assert pane.editor.textCursor().selectedText() == "dubious"
    press("F7")
    assert pane.checks.summary.text() == "Nothing to check"
    press("Ctrl+Z")
    qtbot.waitUntil(lambda: pane.checks.summary.text() == "1 to check")


def test_checked_places_stay_checked_and_no_others_take_their_room(qtbot, pane, show, press):
    segments = tuple(spoken("dubious", 2 * n, probability=0.1 + n / 100) for n in range(9))
    notices = (Notice("missed_speech", "Missed.", 20, 22),)
    entry_id = show(Transcript(segments, duration=30, notices=notices))
    qtbot.waitUntil(lambda: pane.checks.summary.text() == "4 to check")
    press("F8", "F7", "F7", "F7", "F7")
    show("another")
    pane.show_entry(entry_id)
    qtbot.waitUntil(pane.checks.isVisible)
    assert pane.checks.summary.text() == "Nothing to check"
    pane.apply_redo(entry_id, 9.9, 10.5, [spoken("redone", 10, probability=0.1)])
    qtbot.waitUntil(lambda: pane.checks.summary.text() == "1 to check")


def test_a_redo_by_channel_closes_only_the_places_in_its_stretches(pane, show):
    def said(text, start, feed, probability=0.1):
        return replace(spoken(text, start, probability=probability), feed=feed)

    old = said("first", 1, 1), said("second", 2, 2), said("kept", 4, 2)
    entry_id = show(Transcript(old, duration=10))
    fresh = [said("one", 1, 1, 0.99), said("two", 2, 2, 0.99)]
    pane.apply_redo(entry_id, 0.9, 8, fresh, (Stretch(0.9, 8, 1), Stretch(1.9, 3, 2)))
    assert [place.text for place in pane.current.document.places_to_check()] == ["kept"]


def test_a_large_replace_all_keeps_typing_done_meanwhile_and_is_one_step(qtbot, pane, show, saved):
    show(*["Jon spoke"] * 320)
    editor, bar = pane.editor, pane.find_bar
    bar.open()
    bar.wanted.setText("Jon")
    bar.replacement.setText("Joan")
    editor.select(200, 9)
    with qtbot.waitSignal(bar.replaced, timeout=60_000):
        bar.replace_all()
        assert bar.tally.text() == "Replacing…"
        qtbot.keyClicks(editor, "n")
    lines = [*["Joan spoke"] * 200, "Joan spoken", *["Joan spoke"] * 119]
    assert editor.toPlainText().splitlines() == [segment.text.strip() for segment in saved()] == lines
    assert editor.textCursor().blockNumber() == 200 and editor.is_in_view(200)
    editor.draft.undo()
    assert editor.toPlainText().splitlines() == [line.replace("Joan", "Jon") for line in lines]
