import time

import pytest
from PySide6.QtCore import QObject

from stillvoice import Options, StillvoiceError
from stillvoice.library import Library
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.settings import Recipe, Settings
from tests.support.clips import clip_path


@pytest.fixture
def queue(qapp, engine):
    """Holds a paused job whose text is only in its journal, as after a restart."""
    job = Job(clip_path("check_a"), Recipe("tiny", "cpu", Options()), "talk", None, State.PAUSED)
    job.started = time.time() - 5
    run = engine.transcribe(job.media, resume=True)
    run.keep_journal = True
    run.result()
    owner = QObject()
    made = JobQueue(Settings, lambda model: False, owner)
    made.add([job])
    yield made
    made.close()


def test_a_cancelled_jobs_text_is_kept_once_as_partial(queue, home):
    queue.cancel(*queue.jobs)
    queue.remove(*queue.jobs)
    queue.hold()
    with Library() as library:
        (entry,) = library.entries()
        assert entry.partial and entry.language == "en" and "garden" in library.load(entry.id).text
    assert not list(home.glob("journals/*"))


def test_the_journal_stays_if_the_library_cannot_take_the_text(qtbot, queue, home, monkeypatch):
    def full(*_):
        raise StillvoiceError("The disk is full.")

    monkeypatch.setattr(Library, "add", full)
    with qtbot.waitSignal(queue.problem):
        queue.remove(*queue.jobs)
        queue.hold()
    assert list(home.glob("journals/*.jsonl"))
