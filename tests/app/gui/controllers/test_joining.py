"""One recording in several files, through the real worker."""

import shutil

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from stillvoice import join_recordings
from stillvoice.audio.parts import parts_of
from stillvoice.library import Library
from stillvoice_app.capture.takes import follow_folder
from stillvoice_app.gui.widgets.join_dialog import JoinDialog
from tests.app.gui.driving import answer, click, message_texts, queued, transcript_of, wait, wait_until_idle
from tests.app.gui.menus import choose
from tests.support.clips import clip_samples, clip_text, word_error_rate
from tests.support.media import write_media


@pytest.fixture
def files(tmp_path):
    (tmp_path / "card").mkdir()
    thirds = np.array_split(clip_samples("sample"), 3)
    names = "rec1.wav", "rec2.flac", "rec10.mp3"
    return [write_media(tmp_path / "card" / name, part) for name, part in zip(names, thirds, strict=True)]


@pytest.mark.thorough
def test_dropped_files_are_joined_when_asked_then_exported_and_redone(qtbot, open_window, files):
    window = open_window(model="tiny", device="cpu", export_formats=("txt",))
    parts = window.parts
    parts.queue.hold()
    assert len(queued(qtbot, window, *reversed(files))) == 3
    qtbot.wait(1)
    answer(window, "Join them…")
    click(window.findChild(JoinDialog), "Join")
    wait(qtbot, lambda: [job.title for job in parts.queue.jobs] == ["rec1 (joined)"])
    assert message_texts(window) == []
    parts.queue.release()
    wait_until_idle(qtbot, window)
    (entry,) = parts.library.entries()
    assert word_error_rate(clip_text("sample"), files[0].with_name("rec1 (joined).txt").read_text()) < 0.15

    seconds, peaks = len(clip_samples("sample")) / 16000, parts.area.pane.transport.peaks
    wait(qtbot, lambda: max(peaks.between(0.7 * seconds, seconds)) > 100)
    parts.area.pane.redo_language_requested.emit(entry.id, "en")
    assert [job.media for job in parts.queue.jobs] == [entry.media]
    wait_until_idle(qtbot, window)
    redone = parts.library.load(entry.id)
    assert redone.language_probability is None and word_error_rate(clip_text("sample"), redone.text) < 0.15


def test_the_dialog_names_a_damaged_part_and_can_leave_it_out_and_reorder(qtbot, window, files, monkeypatch):
    window.parts.queue.hold()
    files[0].write_bytes(b"")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, files)), ""))
    choose(window.parts.sidebar.menu, "&Join the parts of a recording…")
    dialog = window.findChild(JoinDialog)
    click(dialog, "Join")
    wait(qtbot, lambda: "rec1.wav is empty" in dialog.problem.text())
    for name in ("&Leave out", "Move &down", "Join"):
        click(dialog, name)
    wait(qtbot, lambda: window.parts.queue.jobs)
    assert [part.path for part in parts_of(window.parts.queue.jobs[0].media)] == [files[2], files[1]]


def test_moved_parts_are_named_and_relinked(qtbot, window, files, tmp_path, monkeypatch):
    library, transport = window.parts.library, window.parts.area.pane.transport
    entry = library.add(transcript_of("One."), join_recordings(files))
    moved = sorted(files[0].parent.rename(tmp_path / "moved").iterdir())
    window.parts.area.show_entry(entry)
    wait(qtbot, lambda: f"no longer at {files[0]}" in transport.message.text())
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, moved)), ""))
    transport.relink_button.click()
    click(window.findChild(JoinDialog), "Join")
    wait(qtbot, lambda: transport.player.media)
    assert [part.path for part in parts_of(library.entry(entry).media)] == [moved[0], moved[2], moved[1]]


def test_the_parts_are_still_known_when_the_data_folder_has_moved(files, tmp_path, monkeypatch):
    monkeypatch.setenv("STILLVOICE_HOME", str(tmp_path / "old"))
    with Library() as library:
        entry = library.add(transcript_of("One."), join_recordings(files))
    monkeypatch.setenv("STILLVOICE_HOME", str(shutil.move(tmp_path / "old", tmp_path / "new")))
    with Library() as library:
        follow_folder(library)
        assert [part.path for part in parts_of(library.entry(entry).media)] == files


@pytest.mark.thorough
@pytest.mark.parametrize("scene", ["play_across_parts", "show_each_parts_picture"])
def test_the_real_player_goes_from_part_to_part(run_scene, scene):
    run_scene("tests.app.gui.playback.joined_scenes", scene)
