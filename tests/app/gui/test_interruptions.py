"""Pauses, hangs and kills lose nothing."""

import json
import random
import subprocess
import sys
import time

import psutil
import pytest

from stillvoice.library import Library
from stillvoice.library.filing import file_transcript
from stillvoice_app.jobs import queue
from stillvoice_app.jobs.job import State
from stillvoice_app.processes import client
from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.base import child
from stillvoice_models.base.storage import home
from tests.app.gui.driving import (
    PATIENCE,
    answer,
    click,
    click_row,
    pid_of,
    queued,
    recording,
    spoken,
    stored_texts,
    transcript_of,
    wait,
    wait_until_idle,
    warning,
)
from tests.support.clips import clip_path


@pytest.fixture(scope="module")
def long_talk(tmp_path_factory, engine):
    path = recording(tmp_path_factory.mktemp("talk") / "long.wav", "numbered", "talk", "nonstop")
    return path, engine.transcribe(path).result().text


def worker_process(window):
    """On Windows a virtual environment's python.exe only launches the real one."""
    process = psutil.Process(pid_of(window.parts.queue.worker))
    launcher = sys.platform == "win32" and sys.prefix != sys.base_prefix
    children = process.children() if launcher else []
    return next((each for each in children if "python" in each.name().lower()), process)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_a_paused_job_continues_after_a_restart(qtbot, open_window, long_talk):
    path, expected = long_talk
    window = open_window(model="tiny", device="cpu")
    (job,) = queued(qtbot, window, path)
    wait(qtbot, lambda: job.reported.segments and job.fraction)
    answer(window, "Pause")
    window.close()

    window = open_window()
    (job,) = window.parts.queue.jobs
    assert job.state == State.PAUSED and job.fraction > 0
    click(window.parts.queue_panel, "Resume all")
    wait(qtbot, lambda: not window.parts.queue.jobs)
    assert stored_texts(window) == {"long": expected}
    assert "resumed" in [notice.kind for notice in job.reported.status.notices]


@pytest.mark.thorough
def test_a_hung_worker_is_killed_on_cancel_and_the_next_job_survives_a_crash(qtbot, window, tmp_path):
    hung, following = queued(qtbot, window, recording(tmp_path / "a.wav", "numbered"), clip_path("sample"))
    wait(qtbot, lambda: hung.reported.phase != "starting")
    frozen = worker_process(window)
    frozen.suspend()
    click_row(window.parts.queue_panel.list, 0, "close")
    assert hung.state == State.CANCELLED and client.GRACE_MS < 2000
    wait(qtbot, lambda: following.reported.phase != "starting")
    assert is_gone(frozen)
    worker_process(window).kill()
    wait_until_idle(qtbot, window)
    assert window.parts.queue.jobs == [hung] and set(stored_texts(window)) - {"a"} == {"sample"}


@pytest.mark.slow
def test_a_cancelled_jobs_text_is_kept_as_partial_until_it_is_finished(qtbot, open_window, tmp_path):
    window = open_window(model="tiny", device="cpu")
    (job,) = queued(qtbot, window, recording(tmp_path / "long.wav", "numbered", "numbered"))
    window.parts.queue.segment_found.connect(lambda: window.parts.queue.pause(job))
    wait(qtbot, lambda: job.state == State.PAUSED)
    window.close()

    window = open_window()
    with qtbot.waitSignal(window.parts.queue.text_kept, timeout=PATIENCE):
        click_row(window.parts.queue_panel.list, 0, "close")
    begun = stored_texts(window)["long"]
    answer(window, "Open")
    assert "Partial" in spoken(window.parts.library_panel.entries)[0] and len(begun.split()) > 20
    assert "is partial" in warning(window)

    click_row(window.parts.queue_panel.list, 0, "retry")
    wait(qtbot, lambda: not window.parts.queue.jobs)
    (entry,) = window.parts.library.entries()
    assert (
        not entry.partial
        and begun == stored_texts(window)["long"][: len(begun)] != stored_texts(window)["long"]
    )
    assert not warning(window)


@pytest.mark.parametrize("program", [[sys.executable, "-c", "raise SystemExit(3)"], ["no-such-program"]])
def test_a_worker_that_keeps_dying_fails_the_job(qtbot, window, monkeypatch, program):
    wait(qtbot, lambda: window.parts.models.rows)
    monkeypatch.setattr(child, "command", lambda module: program)
    attempts = []
    window.parts.queue.started.connect(attempts.append)
    (job,) = queued(qtbot, window, clip_path("sample"))
    wait(qtbot, lambda: job.state == State.FAILED)
    assert len(attempts) == queue.MAX_CRASHES
    assert "keeps stopping" in warning(window)


def test_a_result_stored_just_before_a_kill_is_not_doubled(qtbot, window):
    (job,) = queued(qtbot, window, clip_path("sample"))
    window.parts.queue.pause(job)
    job.started = time.time() - 1
    file_transcript(window.parts.library, transcript_of("Stored."), job.media, job=job.attempt)
    window.parts.queue.resume(job)
    wait(qtbot, lambda: not window.parts.queue.jobs)
    assert [window.parts.library.load(entry.id).text for entry in window.parts.library.entries()] == [
        "Stored."
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1])
def test_killing_the_worker_at_random_points(qtbot, window, long_talk, seed, monkeypatch):
    monkeypatch.setattr(queue, "MAX_CRASHES", 99)
    path, expected = long_talk
    chance = random.Random(seed)
    (job,) = queued(qtbot, window, path)
    for point in sorted(chance.uniform(0, 0.8) for _ in range(3)):
        wait(qtbot, lambda point=point: job.fraction >= point or not window.parts.queue.jobs)
        qtbot.wait(chance.randrange(1, 300))
        if pid_of(window.parts.queue.worker):
            worker_process(window).kill()
    wait(qtbot, lambda: not window.parts.queue.jobs)
    assert len(window.parts.library.entries()) == 1 and stored_texts(window) == {"long": expected}


@pytest.fixture
def launch():
    started = []

    def start(*files):
        command = [sys.executable, "-m", "stillvoice_app", *map(str, files)]
        started.append(process := psutil.Popen(command, stderr=subprocess.DEVNULL))
        return process

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
            process.wait()


def stored_jobs():
    try:
        return json.loads((home() / "queue.json").read_bytes())["jobs"]
    except OSError:
        return None


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1])
def test_killing_the_application_at_random_points(qtbot, launch, long_talk, seed):
    path, expected = long_talk
    SettingsFile().save(Settings(model="tiny", device="cpu"))
    chance = random.Random(seed)
    application = launch(path)
    wait(qtbot, stored_jobs)
    wait(qtbot, lambda: any((home() / "journals").glob("*")) or not stored_jobs())
    for _ in range(3):
        time.sleep(chance.uniform(0, 5))
        children = application.children(recursive=True)
        application.kill()
        application.wait()
        wait(qtbot, lambda children=children: all(map(is_gone, children)))
        application = launch()
    wait(qtbot, lambda: stored_jobs() == [])
    with Library() as library:
        assert [library.load(entry.id).text for entry in library.entries()] == [expected]
    assert not any(word in (home() / "logs" / "window.log").read_text() for word in expected.split(". "))


def test_a_second_launch_hands_its_files_to_the_first(qtbot, launch, no_models, tmp_path, monkeypatch):
    first = launch(clip_path("sample"))
    wait(qtbot, stored_jobs)
    recording(tmp_path / "田中.wav", "sample")
    monkeypatch.chdir(tmp_path)
    assert launch("田中.wav").wait(PATIENCE / 1000) == 0
    wait(qtbot, lambda: len(stored_jobs() or ()) == 2)
    assert stored_jobs()[1]["source"] == str(tmp_path / "田中.wav") and first.poll() is None
