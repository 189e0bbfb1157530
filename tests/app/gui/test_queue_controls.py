"""With no model the jobs stay put, so the controls can be tried at leisure."""

import pytest
from PySide6.QtCore import QModelIndex, Qt

from stillvoice.transcript import Notice
from stillvoice.transcript.serialization import notice_to_dict
from stillvoice_app.jobs import queue, watch
from stillvoice_app.jobs.job import Job, State
from tests.app.gui.driving import click, click_row, drop, pick, press, queued, spoken, wait

MOVE = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def window(no_models, open_window):
    return open_window()


@pytest.fixture
def jobs(qtbot, window, tmp_path):
    return queued(qtbot, window, *(tmp_path / f"{name}.wav" for name in "abc"))


def order(window):
    return "".join(job.title for job in window.queue.jobs)


def test_reordering_by_keyboard_and_by_dragging(window, jobs):
    view = window.queue_panel.list
    click_row(view, 2)
    press(view, Qt.Key.Key_Up, MOVE)
    assert order(window) == "acb" and view.selected() == [jobs[2]]
    press(view, Qt.Key.Key_Home, MOVE)
    press(view, Qt.Key.Key_Up, MOVE)
    assert order(window) == "cab"
    view.rows.moveRow(QModelIndex(), 0, QModelIndex(), 2)
    assert order(window) == "acb"
    press(view, Qt.Key.Key_Delete)
    assert order(window) == "ab"


def test_pause_cancel_and_retry_outlive_the_window(open_window, window, jobs):
    view = window.queue_panel.list
    click_row(view, 0, "pause")
    click_row(view, 1)
    press(view, Qt.Key.Key_C)
    window.close()

    window = open_window()
    view = window.queue_panel.list
    assert [job.state for job in window.queue.jobs] == [State.PAUSED, State.CANCELLED, State.WAITING]
    click(window.queue_panel, "Pause all")
    assert spoken(view) == ["a, Paused", "b, Cancelled", "c, Paused"]
    click(window.queue_panel, "Resume all")
    click_row(view, 1, "retry")
    assert {job.state for job in window.queue.jobs} == {State.WAITING}


def test_a_job_keeps_the_choices_it_was_added_with(qtbot, window, jobs, tmp_path):
    pick(window.options.language, "de")
    pick(window.options.preset, "fast")
    assert not window.options.detect.isChecked()
    (german,) = queued(qtbot, window, jobs[0].media)
    assert (german.recipe.options.language, german.recipe.options.preset) == ("de", "fast")
    assert (jobs[0].recipe.options.language, jobs[0].recipe.options.preset) == (None, "balanced")
    click(window.area.strip, "Cancel")
    click(window.area.strip, "Use current settings")
    assert jobs[0].recipe == german.recipe

    click(window.options, "&Detect language")
    assert window.preferences.now.options().language is None
    click(window.options, "&Detect language")
    assert window.options.language.currentText() == "German"


def test_the_queue_takes_no_doubles_and_has_a_limit(qtbot, window, jobs, tmp_path, monkeypatch):
    monkeypatch.setattr(queue, "MAX_JOBS", 4)
    queued(qtbot, window, *(tmp_path / f"{name}.wav" for name in "abde"))
    assert order(window) == "abcd" and "at most 4" in window.banner.messages[0]


def test_a_folder_without_recordings_is_named(qtbot, window, tmp_path):
    (tmp_path / "papers").mkdir()
    drop(window, tmp_path / "papers")
    wait(qtbot, lambda: window.banner.messages)
    assert "no audio or video in" in window.banner.messages[0] and not window.queue.jobs


def test_the_compile_phase_and_a_fallback_are_named(window, jobs):
    """There is no NPU to ask, so the test speaks for the worker."""
    job, strip, say = jobs[0], window.area.strip, window.queue.worker.reported.emit
    job.state, window.queue._active = State.RUNNING, job
    say({"event": "progress", "progress": {"phase": "compiling", "device": "npu"}})
    assert "Compiling for the NPU" in spoken(window.queue_panel.list)[0]
    assert "several minutes" in strip.notices.text()
    notices = [notice_to_dict(Notice("device", "The NPU failed, so the CPU took over."))]
    say({"event": "status", "language": "de", "language_probability": 0.97, "notices": notices})
    say({"event": "progress", "progress": {"phase": "transcribing", "done": 3, "total": 6, "device": "cpu"}})
    assert strip.notices.text() == "The NPU failed, so the CPU took over."
    assert strip.facts.text() == "German (97% sure) · small · CPU"
    assert spoken(window.queue_panel.list)[0] == "a, Transcribing, 50%, CPU · German"


def test_a_watched_file_is_taken_once_when_it_stops_growing(
    qtbot, no_models, open_window, tmp_path, monkeypatch
):
    monkeypatch.setattr(watch, "SETTLE_SECONDS", 0)
    inbox = tmp_path / "inbox"
    inbox.mkdir()

    def look(window):
        window.watcher._poll()
        wait(qtbot, lambda: not window.watcher._background.busy)

    monkeypatch.setattr(watch, "POLL_MS", 10**8)
    window = open_window(watched_folder=str(inbox))
    for size in range(4):
        (inbox / "memo.wav").write_bytes(b"x" * size)
        look(window)
        assert not window.queue.jobs
    look(window)
    assert order(window) == "memo"
    window.queue.remove(*window.queue.jobs)
    window.close()

    window = open_window()
    look(window)
    look(window)
    assert not window.queue.jobs
    inbox.rename(tmp_path / "unplugged")
    look(window)
    assert "can't be read" in window.banner.messages[0]


def test_journals_go_once_no_started_job_needs_them(qtbot, window, jobs, monkeypatch):
    discarded = []
    monkeypatch.setattr(queue, "_discard", discarded.extend)
    first = jobs[0]
    begun, fresh = (Job(first.media, first.recipe, "again", redo_of=n) for n in (1, 2))
    begun.started = 1.0
    window.queue.add([begun, fresh])
    window.queue.remove(first, jobs[1])
    wait(qtbot, lambda: discarded)
    assert discarded == [jobs[1].media]
    window.queue.remove(begun)
    wait(qtbot, lambda: first.media in discarded)
