"""Real drops, the real worker and the tiny model."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from stillvoice.options import Options
from stillvoice_app.gui.controllers.again_dialog import AgainDialog
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.settings import Recipe
from stillvoice_models.base.storage import home
from tests.app.gui.driving import (
    PATIENCE,
    answer,
    click,
    click_row,
    drop,
    message_texts,
    pick,
    pid_of,
    press,
    queued,
    recording,
    spoken,
    stored_texts,
    transcript_of,
    wait,
    wait_until_idle,
    warning,
)
from tests.app.gui.menus import choose
from tests.support.clips import clip_path, clip_samples, clip_text, word_error_rate


def test_a_dropped_folder_is_transcribed_stored_and_exported(qtbot, open_window, tmp_path):
    window = open_window(
        model="tiny", device="cpu", export_formats=("txt", "srt"), export_folder=str(tmp_path)
    )
    folder = tmp_path / "Šimon 田中"
    recording(folder / "a" / "untitled.wav", "sample")
    recording(folder / "c" / "untitled.wav", "sample")
    (folder / "a" / "z empty.mp3").touch()
    (folder / "notes.txt").write_text("not a recording")
    rows, workers = [], set()
    window.parts.queue.segment_found.connect(lambda: rows.append(spoken(window.parts.queue_panel.list)[0]))
    window.parts.queue.segment_found.connect(lambda: workers.add(pid_of(window.parts.queue.worker)))

    first, empty, _ = queued(qtbot, window, folder)
    assert window.parts.area.job is first
    wait_until_idle(qtbot, window)

    assert "CPU · English" in rows[0]
    assert len(workers) == 1
    assert window.parts.queue.jobs == [empty] and empty.message.startswith("The file is empty")
    entries = window.parts.library.entries()
    assert len(entries) == 2 and window.parts.area.entry_id == entries[-1].id
    assert word_error_rate(clip_text("sample"), window.parts.library.load(entries[0].id).text) < 0.25
    exported = sorted(path.name for path in tmp_path.glob("untitled*"))
    assert exported == ["untitled (2).srt", "untitled (2).txt", "untitled.srt", "untitled.txt"]
    assert not [path for path in (home() / "journals").rglob("*") if path.is_file()]

    shutil.copy(folder / "a" / "untitled.wav", empty.media)
    window.parts.preferences.update(export_folder=str(tmp_path / "untitled.txt" / "no folder"))
    click_row(window.parts.queue_panel.list, 0, "retry")
    wait(qtbot, lambda: not window.parts.queue.jobs)
    assert "z empty" in stored_texts(window)
    assert "in the library but was not exported" in message_texts(window)[-1]


def test_a_drop_never_asks_the_sender_to_delete_the_file(window):
    field = window.parts.library_panel.search
    event = drop(window, Path("talk.wav").absolute(), at=field.mapTo(window, field.rect().center()))
    assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
    assert field.text() == "" and window.findChild(QLabel, "dropOverlay").isHidden()


@pytest.mark.thorough
def test_redoing_in_another_language_spares_corrections(qtbot, window):
    german = clip_path("german")
    untouched = window.parts.library.add(transcript_of("Wrong.", model="tiny"), german, "untouched")
    corrected = window.parts.library.add(transcript_of("Wrong.", model="tiny"), german, "corrected")
    window.parts.library.save_edits(corrected, (), transcript_of("Mine.").segments, revision=-1)

    for entry_id in (untouched, corrected):
        window.parts.area.show_entry(entry_id)
        window.parts.area.pane.redo_language_requested.emit(entry_id, "de")
        wait(qtbot, lambda: not window.parts.queue.jobs)

    texts = stored_texts(window)
    assert texts["corrected"] == "Mine."
    assert texts["untouched"] == texts["corrected (redone)"]
    assert word_error_rate(clip_text("german"), texts["untouched"]) < 0.7
    assert window.parts.library.entry(untouched).language == "de"

    window.parts.area.show_entry(untouched)
    answer(window, "Bring back the old text")
    assert window.parts.area.pane.editor.toPlainText() == "Wrong."
    press(window.parts.library_panel.entries, Qt.Key.Key_F5, Qt.KeyboardModifier.ShiftModifier)
    assert stored_texts(window) == texts


@pytest.mark.thorough
def test_a_translation_with_a_long_glossary_runs_and_is_a_second_transcript(qtbot, open_window, tmp_path):
    names = tuple(f"Name{number}" for number in range(100))
    window = open_window(model="tiny", device="cpu", translate=True, glossary=names, preset="fast")
    pick(window.parts.options.language, "de")
    soundfile.write(tmp_path / "hafen.wav", clip_samples("german")[: 4 * 16000], 16000)
    window.parts.library.add(transcript_of("Guten Tag.", language="de"), tmp_path / "hafen.wav")
    window.parts.library_panel.refresh()
    click_row(window.parts.library_panel.entries, 0)
    press(window.parts.library_panel.entries, Qt.Key.Key_F5)
    click(window.findChild(AgainDialog), "Transcribe")
    wait_until_idle(qtbot, window)
    assert stored_texts(window)["hafen"] == "Guten Tag."
    row, header = spoken(window.parts.library_panel.entries)[0], window.parts.area.pane.header
    assert row.startswith("hafen (English)") and "English, translated from German" in row
    assert header.language.text().startswith("English, translated from German")
    assert "of the glossary's 100 terms, up to “Name" in warning(window)


@pytest.mark.slow
def test_a_running_job_shows_its_language_and_restarts_in_another(qtbot, window, tmp_path):
    (job,) = queued(qtbot, window, recording(tmp_path / "long.wav", "german", *["numbered"] * 6))
    wait(qtbot, lambda: job.reported.segments)
    header = window.parts.area.pane.header
    assert header.language.text().endswith("% sure)") and header.facts.text() == "tiny · CPU"
    choose(header.language.menu(), "French")
    wait(qtbot, lambda: job.state == State.RUNNING and job.reported.status.language == "fr")
    assert header.language.text() == "French" and header.facts.text().startswith("tiny")
    answer(window, "Cancel")
    answer(window, "Remove")
    wait(qtbot, lambda: not window.parts.queue.worker.busy)
    assert window.parts.area.welcome.isVisible() and all(e.partial for e in window.parts.library.entries())
    wait(qtbot, lambda: not list((home() / "journals").glob("*.jsonl")))


@pytest.mark.slow
def test_transcribing_again_takes_a_chosen_channel(qtbot, window, tmp_path):
    left, right = clip_samples("german"), clip_samples("sample")
    soundfile.write(tmp_path / "two.wav", np.stack([np.resize(left, len(right)), right], axis=1), 16000)
    window.parts.library.add(transcript_of("Both at once."), tmp_path / "two.wav")
    window.parts.library_panel.refresh()
    click_row(window.parts.library_panel.entries, 0)
    press(window.parts.library_panel.entries, Qt.Key.Key_F5)
    dialog = window.findChild(AgainDialog)
    pick(dialog.channel, "2")
    click(dialog, "Transcribe")
    wait(qtbot, lambda: not window.parts.queue.jobs)
    assert word_error_rate(clip_text("sample"), stored_texts(window)["two"]) < 0.25


@pytest.mark.slow
def test_a_selection_is_redone_with_a_better_model(qtbot, install_model, open_window):
    install_model("base")
    window = open_window(model="tiny", device="cpu")
    wait(qtbot, lambda: window.parts.models.rows)
    entry_id = window.parts.library.add(transcript_of("Wrong.", "Kept.", model="tiny"), clip_path("sample"))
    window.parts.area.show_entry(entry_id)
    with qtbot.waitSignal(window.parts.queue.passage_redone, timeout=PATIENCE) as finished:
        window.parts.area.pane.redo_selection_requested.emit(entry_id, 0.0, 4.0)
    assert finished.args[0].recipe.model != "tiny" and window.parts.area.flush()
    text = window.parts.library.load(entry_id).text
    assert "Wrong" not in text and text.endswith("Kept.") and len(text.split()) > 4
    pane, better = window.parts.area.pane, finished.args[0].recipe.model
    assert window.parts.library.load(entry_id).model == pane.current.transcript().model == f"tiny+{better}"
    with qtbot.waitSignal(window.parts.queue.passage_redone, timeout=PATIENCE) as finished:
        pane.redo_selection_requested.emit(entry_id, 4.0, 8.0)
    assert finished.args[0].recipe.model == better
    assert window.parts.library.details(entry_id).model == f"tiny+{better}"


@pytest.mark.slow
def test_redos_leave_no_journal_and_spare_another_recordings_transcript(qtbot, window):
    sample = clip_path("sample")
    mine = window.parts.library.add(transcript_of("Wrong.", "Kept."), sample, "mine")
    other = window.parts.library.add(transcript_of("Other."), clip_path("german"), "other")
    for entry_id, options in ((mine, Options(end=4.0)), (other, Options(end=4.0)), (other, Options())):
        window.parts.queue.add([Job(sample, Recipe("tiny", "cpu", options), "redo", redo_of=entry_id)])
        wait(qtbot, lambda: not window.parts.queue.jobs)
        assert not list((home() / "journals").glob("*.jsonl"))
    texts = stored_texts(window)
    assert "Wrong" not in texts["mine"] and texts["mine"].endswith("Kept.")
    assert texts["other"] == "Other." and "was not updated" in warning(window)
