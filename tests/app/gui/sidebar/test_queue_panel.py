"""With no model the jobs stay put, so the controls can be tried at leisure."""

import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QModelIndex, Qt

from stillvoice import Progress
from stillvoice.runs import journal
from stillvoice.transcript import Notice
from stillvoice_app.jobs import queue, watch
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.processes.messages import ChangeModel, Progressed, Status
from stillvoice_models.base import child
from stillvoice_models.base.awake import Awake
from tests.app.gui.driving import (
    answer,
    click,
    click_row,
    drop,
    message_texts,
    opened,
    pick,
    press,
    queued,
    spoken,
    wait,
    work,
)

MOVE = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def window(no_models, open_window):
    return open_window()


@pytest.fixture
def jobs(qtbot, window, tmp_path):
    return queued(qtbot, window, *(tmp_path / f"{name}.wav" for name in "abc"))


def order(window):
    return "".join(job.title for job in window.parts.queue.jobs)


def test_reordering_by_keyboard_and_by_dragging(window, jobs):
    view = window.parts.queue_panel.list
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
    view = window.parts.queue_panel.list
    click_row(view, 0, "pause")
    click_row(view, 1)
    press(view, Qt.Key.Key_C)
    window.close()

    window = open_window()
    view = window.parts.queue_panel.list
    assert [job.state for job in window.parts.queue.jobs] == [State.PAUSED, State.CANCELLED, State.WAITING]
    click(window.parts.queue_panel, "Pause all")
    assert spoken(view) == ["a, Paused", "b, Cancelled", "c, Paused"]
    click(window.parts.queue_panel, "Resume all")
    click_row(view, 1, "retry")
    assert {job.state for job in window.parts.queue.jobs} == {State.WAITING}


def test_a_job_keeps_the_choices_it_was_added_with(qtbot, window, jobs, tmp_path):
    pick(window.parts.options.language, "de")
    pick((dialog := opened(window, "Settings")).preset, "fast")
    click(dialog, "Save")
    assert not window.parts.options.detect.isChecked()
    (german,) = queued(qtbot, window, jobs[0].media)
    assert (german.recipe.options.language, german.recipe.options.preset) == ("de", "fast")
    assert (jobs[0].recipe.options.language, jobs[0].recipe.options.preset) == (None, "balanced")

    click(window.parts.options, "Detect language")
    assert window.parts.preferences.now.recipe().options.language is None
    click(window.parts.options, "Detect language")
    assert window.parts.options.language.currentText() == "German"


def test_retry_takes_over_changed_settings_but_not_another_recordings_language(
    qtbot, open_window, window, jobs, tmp_path
):
    window.parts.queue.cancel(*jobs)
    pick(window.parts.options.language, "fr")
    queued(qtbot, window, tmp_path / "french.wav")
    window.parts.preferences.update(glossary=("Siobhán",))
    window.close()

    window = open_window()
    a, b, c, _ = window.parts.queue.jobs
    click_row(window.parts.queue_panel.list, 0, "retry")
    assert (a.state, a.recipe.options.language, a.recipe.options.glossary) == ("waiting", None, ("Siobhán",))
    window.parts.area.show_job(b)
    answer(window, "Continue as before")
    assert (b.state, b.recipe) == ("waiting", jobs[1].recipe)
    pick(window.parts.options.language, "de")
    window.parts.area.show_job(c)
    answer(window, "Retry with the new settings")
    assert c.recipe == window.parts.preferences.now.recipe()


def test_choices_that_no_job_would_take_are_pointed_out_at_once(qtbot, window):
    wait(qtbot, lambda: window.parts.models.rows)
    window.parts.preferences.update(model="large-v3-turbo", translate=True)
    assert "not trained to translate" in message_texts(window)[0]
    window.parts.preferences.update(translate=False, candidates=("de", "yue"))
    assert not message_texts(window)
    for model, lacking in (("small.en", "German"), ("small", "Cantonese")):
        window.parts.preferences.update(model=model)
        (warning,) = message_texts(window)
        assert f"does not know {lacking}" in warning


def test_the_queue_takes_no_doubles_and_has_a_limit(qtbot, window, jobs, tmp_path, monkeypatch):
    monkeypatch.setattr(queue, "MAX_JOBS", 4)
    queued(qtbot, window, *(tmp_path / f"{name}.wav" for name in "abde"))
    assert order(window) == "abcd" and "at most 4" in message_texts(window)[0]


def test_a_folder_without_recordings_is_named(qtbot, window, tmp_path):
    (tmp_path / "papers").mkdir()
    drop(window, tmp_path / "papers")
    wait(qtbot, lambda: message_texts(window))
    assert "no audio or video in" in message_texts(window)[0] and not window.parts.queue.jobs


def test_the_compile_phase_and_a_fallback_are_named(qtbot, window, jobs, monkeypatch):
    """There is no NPU to ask, so the test speaks for a worker that says nothing."""
    wait(qtbot, lambda: window.parts.models.rows)
    monkeypatch.setattr(
        child, "command", lambda module: [sys.executable, "-c", "import sys; sys.stdin.read()"]
    )
    window.parts.models.rows = [replace(row, download_bytes=0) for row in window.parts.models.rows]
    window.parts.queue.advance()
    say = window.parts.queue.worker.reported.emit
    say(Progressed(Progress("compiling", device="npu")))
    assert "Compiling for the NPU" in spoken(window.parts.queue_panel.list)[0]
    assert "several minutes" in work(window).detail
    say(Progressed(Progress("compiling", device="npu", note="It waits for memory.")))
    assert work(window).detail == "It waits for memory."
    say(Progressed(Progress("timing", device="gpu")))
    assert work(window).text == "Timing the GPU" and "fastest" in work(window).detail
    say(Status("de", 0.97, (Notice("device", "The NPU failed, so the CPU took over."),)))
    say(Progressed(Progress("transcribing", 3, 6, "cpu")))
    assert work(window).detail == "The NPU failed, so the CPU took over."
    header = window.parts.area.pane.header
    assert (header.language.text(), header.facts.text()) == ("German (97% sure)", "small · CPU")
    assert spoken(window.parts.queue_panel.list)[0] == "a, Transcribing, 50%, CPU · German"


def test_the_computer_is_kept_awake_while_a_job_runs(qtbot, window, jobs, monkeypatch):
    wait(qtbot, lambda: window.parts.models.rows)
    monkeypatch.setattr(child, "command", lambda module: [sys.executable, "-c", "input(); input()"])
    wishes = []
    monkeypatch.setattr(Awake, "keep", lambda _, wanted: wishes.append(wanted))
    window.parts.models.rows = [replace(row, download_bytes=0) for row in window.parts.models.rows]
    window.parts.queue.advance()
    assert wishes == [True]
    window.parts.queue.pause(*jobs)
    wait(qtbot, lambda: not wishes[-1])
    window.parts.models.request(ChangeModel("download", "base"))
    assert wishes[-1]


def test_the_watched_folder_feeds_the_queue(qtbot, no_models, open_window, tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(watch, "POLL_MS", 10)
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "memo.wav").write_bytes(b"x")
    window = open_window(watched_folder=str(inbox))
    wait(qtbot, lambda: order(window) == "memo")
    inbox.rename(tmp_path / "unplugged")
    wait(qtbot, lambda: message_texts(window))
    assert "read the watched folder" in message_texts(window)[0]


def test_journals_go_once_no_started_job_needs_them(qtbot, window, jobs, monkeypatch):
    discarded = []
    monkeypatch.setattr(journal, "discard", discarded.append)
    first = jobs[0]
    begun, fresh = (Job(first.media, first.recipe, "again", redo_of=n) for n in (1, 2))
    begun.started = 1.0
    window.parts.queue.add([begun, fresh])
    window.parts.queue.remove(first, jobs[1])
    wait(qtbot, lambda: discarded)
    assert discarded == [jobs[1].media]
    window.parts.queue.remove(begun)
    wait(qtbot, lambda: first.media in discarded)
