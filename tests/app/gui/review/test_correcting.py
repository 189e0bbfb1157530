from dataclasses import replace

from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog

from stillvoice.exports import FORMATS, load
from stillvoice.transcript import Notice, Transcript
from stillvoice_app.gui.review.export.subtitle_dialog import SubtitleDialog
from stillvoice_app.settings import SettingsFile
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
        pane.toast.button.click()
    assert added.args == ["Joan"]
    press("Esc", "Ctrl+Z", "Ctrl+Z")
    assert bar.isHidden() and saved() == before


def test_the_word_at_the_caret_goes_to_the_glossary(qtbot, pane, show, press):
    show("ask Siobhán, please")
    pane.editor.select(0, 6)
    with qtbot.waitSignal(pane.glossary_added) as added:
        press("Ctrl+G")
    assert added.args == ["Siobhán"]


def test_speakers_are_assigned_by_key_and_renamed(pane, show, saved, press, choose, monkeypatch):
    show("a", "b", "c", "d")
    press("Ctrl+1", "Down", "Shift+Down", "Shift+Down", "Ctrl+2", "Ctrl+End", "Ctrl+1", "Ctrl+T")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Q&A host", True))
    choose(QApplication.activePopupWidget(), "Rename Speaker 1")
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


def test_the_language_shows_its_confidence_and_can_be_redone(qtbot, pane, show, choose):
    entry_id = show("hallo", language="nl", language_probability=0.42)
    assert pane.header.language.text() == "Dutch (42% sure)" and pane.header.warning.isVisible()
    with qtbot.waitSignal(pane.redo_language_requested) as request:
        choose(pane.header.language.menu(), "German")
    assert request.args == [entry_id, "de"]


def test_unsaved_edits_reach_the_clipboard_and_every_export(
    qtbot, pane, show, press, choose, tmp_path, monkeypatch
):
    show("one two")
    qtbot.keyClicks(pane.editor, "Zero ")
    press("End", "Return")  # a blank segment, which is left out
    with qtbot.waitSignal(pane.exporting.done):
        press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == "Zero one two"
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    pane.header.export_button.click()
    assert {a.text().partition("\t.")[2] for a in QApplication.activePopupWidget().actions()} >= set(FORMATS)
    with qtbot.waitSignal(pane.exporting.done, timeout=30_000):
        choose(QApplication.activePopupWidget(), "All formats")
    assert {path.name for path in tmp_path.iterdir()} == {f"Interview.{name}" for name in FORMATS}
    assert all(b"Zero" in path.read_bytes() for path in tmp_path.iterdir() if path.suffix != ".docx")
    assert [segment.text for segment in load(tmp_path / "Interview.json").segments] == [" Zero one two"]


def test_subtitle_limits_are_checked_used_and_remembered(qtbot, pane, show, tmp_path, monkeypatch):
    show("several words that need more than one short line")
    default = SettingsFile().load().subtitles
    pane.exporting.edit_limits()
    dialog = pane.findChild(SubtitleDialog)
    dialog.boxes["min_duration"].setValue(9)
    dialog.accept()
    assert dialog.isVisible() and "minimum duration" in dialog.problem.text()
    dialog.boxes["min_duration"].setValue(0.83)
    dialog.boxes["line_width"].setValue(14)
    dialog.accept()
    assert SettingsFile().load().subtitles == replace(default, line_width=14)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "cues"), ""))
    with qtbot.waitSignal(pane.exporting.done):
        pane.exporting.export("srt")
    written = (tmp_path / "cues.srt").read_text(encoding="utf-8")
    assert max(len(line) for line in written.splitlines() if "-->" not in line) <= 14
    with qtbot.waitSignal(pane.error):  # the dialog never asked about replacing cues.srt
        pane.exporting.export("srt")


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
    editor.undo()
    assert editor.toPlainText().splitlines() == [line.replace("Joan", "Jon") for line in lines]
