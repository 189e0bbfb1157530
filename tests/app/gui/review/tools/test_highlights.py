import shutil

import numpy as np
import pytest
import soundfile
from PySide6.QtWidgets import QApplication, QFileDialog

from stillvoice import Highlight, Transcript
from stillvoice_app.gui.review.tools.note_dialog import NoteDialog
from tests.app.gui.driving import answer, news
from tests.support.clips import clip_path
from tests.support.media import hiss, silence, write_media
from tests.support.transcripts_to_edit import spoken

MARKS = (Highlight(0.5, 1.4, "left home", "Why?"), Highlight(10.0, 10.4, "Yes."))


def tinted(pane):
    return [selection.cursor.selectedText() for selection in pane.editor.extraSelections()]


def listed(pane):
    rows = pane.highlights.list.rows
    return [rows.item(place).text() for place in range(rows.count())]


def test_a_highlight_and_its_note_outlast_typing_undo_and_reopening(qtbot, pane, show, press, library):
    entry_id = show("we left home then", "Yes.")
    pane.editor.select(0, 4, 10)
    press("Ctrl+Shift+H", "Ctrl+Shift+N")
    dialog = pane.findChild(NoteDialog)
    dialog.note.setPlainText("x" * 10_001)
    dialog.accept()
    assert "shorten" in dialog.problem.text()
    dialog.note.setPlainText("Why <b>?")
    dialog.accept()
    pane.editor.select(0, 8)
    qtbot.keyClicks(pane.editor, "our ")
    pane.clear()
    assert library.load(entry_id).highlights == (Highlight(0.5, 1.4, "left our home", "Why <b>?"),)
    pane.show_entry(entry_id)
    qtbot.waitUntil(lambda: tinted(pane) == ["left our home"])
    assert pane.highlights.button.text() == "1 highlight"
    for _ in range(3):
        pane.editor.draft.undo()
    assert pane.flush() and library.load(entry_id).highlights == ()
    assert pane.editor.toPlainText() == "we left home then\nYes."


def test_with_nothing_selected_the_segment_is_highlighted_and_then_cleared(pane, show, press):
    show("one two", "three four")
    pane.editor.select(1, 2)
    press("Ctrl+Shift+H")
    assert pane.editor.draft.highlights == (Highlight(10.0, 10.9, "three four"),)
    press("Ctrl+Shift+H")
    assert pane.editor.draft.highlights == ()


def test_the_list_shows_quotes_and_removes(pane, show, press):
    segments = spoken("we left home then", speaker="Ann"), spoken("Yes.", 10, speaker="Ben")
    show(Transcript(segments, duration=20, highlights=MARKS))
    press("F4")
    assert listed(pane) == ["0:00 · Ann\n“left home”\nWhy?", "0:10 · Ben\n“Yes.”"]
    press("Down", "Ctrl+C")
    assert QApplication.clipboard().text() == "“Yes.” (Ben, Interview, 0:10)"
    assert pane.editor.caret() == (1, 0) and pane.transport.player.position == 10
    pane.highlights.copy_all()
    assert QApplication.clipboard().text().startswith("“left home” (Ann, Interview, 0:00)\nWhy?\n\n“Yes.”")
    press("Up", "Del")
    assert listed(pane) == ["0:10 · Ben\n“Yes.”"]
    press("Esc")
    assert pane.editor.hasFocus()
    answer(pane, "Undo")
    assert pane.editor.draft.highlights == MARKS


def test_a_selection_is_quoted_without_being_highlighted(pane, show, press):
    show("we left home then")
    pane.editor.select(0, 3, 12)
    press("Ctrl+Shift+X")
    assert QApplication.clipboard().text() == "“left home” (Interview, 0:00)"
    assert not pane.editor.draft.highlights


@pytest.mark.thorough
def test_a_highlights_sound_is_saved(qtbot, pane, show, choose, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "clip"), "WAV (*.wav)"))
    show("we left home then", highlights=MARKS[:1])
    choose(pane.highlights.button.menu(), "Save as a clip")
    assert "relink" in news(pane)
    show("we left home then", highlights=MARKS[:1], media=shutil.copy(clip_path("sample"), tmp_path))
    pane.editor.select(0, 5)
    with qtbot.waitSignal(pane.exporting.done, timeout=30_000):
        choose(pane.highlights.button.menu(), "Save as a clip")
    assert soundfile.info(tmp_path / "clip.wav").duration == pytest.approx(1.3, abs=0.01)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("feeds", "heard", "has_the_first_channel"),
    [
        ((None, None), {"channel": 2}, False),
        ((2, 2), {"speakers_by": "channels"}, False),
        ((2, 1), {"speakers_by": "channels"}, True),
        ((None, None), {}, True),
    ],
)
def test_a_clip_leaves_out_a_channel_that_is_not_quoted(
    qtbot, pane, library, tmp_path, monkeypatch, feeds, heard, has_the_first_channel
):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "clip"), "WAV (*.wav)"))
    soundfile.write(media := tmp_path / "call.wav", np.c_[hiss(6), silence(6)], 16_000)
    segments = spoken("we left", feed=feeds[0]), spoken("home then", start=3, feed=feeds[1])
    pane.show_entry(library.add(Transcript(segments, **heard), media))
    with qtbot.waitSignal(pane.exporting.done, timeout=30_000):
        pane.exporting.export_clip(Highlight(0, 5))
    assert (abs(soundfile.read(tmp_path / "clip.wav")[0]).max() > 0.001) == has_the_first_channel


def test_a_clip_holds_each_track_that_is_quoted(qtbot, pane, library, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "clip"), "WAV (*.wav)"))
    tracks = np.r_[hiss(1), silence(1)], np.r_[silence(2), hiss(1)], np.r_[silence(1), hiss(1), silence(1)]
    call = Transcript((spoken("we left", feed=1), spoken("home then", 2, feed=2)), speakers_by="tracks")
    pane.show_entry(library.add(call, write_media(tmp_path / "call.mkv", *tracks)))
    with qtbot.waitSignal(pane.exporting.done, timeout=30_000):
        pane.exporting.export_clip(Highlight(0, 3))
    samples, rate = soundfile.read(tmp_path / "clip.wav")
    assert [abs(samples[int((n + 0.4) * rate) :][:999]).max() > 0.001 for n in range(3)] == [
        True,
        False,
        True,
    ]


def test_a_clip_is_taken_from_its_speakers_track(qtbot, pane, library, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "clip"), "WAV (*.wav)"))
    media = write_media(tmp_path / "call.mkv", hiss(3), silence(3))
    call = Transcript((spoken("we left home then", feed=2),), speakers_by="tracks")
    pane.show_entry(library.add(call, media))
    with qtbot.waitSignal(pane.exporting.done, timeout=30_000):
        pane.exporting.export_clip(MARKS[0])
    assert abs(soundfile.read(tmp_path / "clip.wav")[0]).max() < 0.001
