from pathlib import Path

import pytest
from PySide6.QtCore import QObject

from stillvoice_app.base import locale
from stillvoice_app.jobs import queue as queue_module
from stillvoice_app.jobs.job import Job
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.settings import Settings

FULL = "The queue holds at most {count} recording; add the rest later."


@pytest.fixture
def queue(qapp):
    owner = QObject()
    yield (queue := JobQueue(Settings, lambda _: True, owner))
    queue.close()


def job(name):
    return Job(Path(f"{name}.wav"), Settings().recipe(), name)


def test_automatic_exports_are_in_the_windows_language(queue, add_catalogue):
    locale.use(add_catalogue("de"))
    tasks = []
    queue.worker.submit = tasks.append
    queue.add([job("talk")])
    assert [(task.documents.locale, task.documents.layout) for task in tasks] == [("de", "report")]


def test_a_problem_arrives_as_a_phrase(queue, add_catalogue, monkeypatch):
    monkeypatch.setattr(queue_module, "MAX_JOBS", 0)
    german, problems = add_catalogue("de", {(FULL, FULL): ("Nur eine.", "Nur {count}.")}), []
    queue.problem.connect(lambda text: problems.append(german.shown(text)))
    queue.add([job("talk")])
    assert problems == ["Nur 0."]
