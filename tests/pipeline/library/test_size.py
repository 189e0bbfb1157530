"""Work is counted in SQLite's own steps and in files listed, which don't depend on the machine."""

import os
import sqlite3

import pytest

from stillvoice import TranscriptLibrary
from stillvoice.library import Library, backup_file, text_index
from stillvoice.library.restoring import restore
from tests.support.transcripts_to_edit import transcript_of

SHORT = transcript_of("a few words")


@pytest.fixture
def work(monkeypatch):
    """Calls a function, and returns the work that it did."""
    done = []

    def connect(*arguments, real=sqlite3.connect, **options):
        db = real(*arguments, **options)
        db.set_progress_handler(lambda: done.append(1), 10)
        return db

    def scandir(folder, real=os.scandir):
        done.extend(os.listdir(folder))  # noqa: PTH208
        return real(folder)

    def measure(function, *arguments):
        done.clear()
        function(*arguments)
        return len(done)

    monkeypatch.setattr(sqlite3, "connect", connect)
    monkeypatch.setattr(os, "scandir", scandir)
    return measure


def fill(library, count):
    with library.changing():
        for _ in range(count):
            library.add(SHORT, None)


@pytest.mark.thorough
def test_adding_backing_up_and_restoring_grow_with_the_number_of_transcripts(work, tmp_path, monkeypatch):
    monkeypatch.setattr(text_index, "SHARD_ENTRIES", 20)  # so that a small library shows the growth

    def costs(count):
        with Library(tmp_path / f"{count}.sqlite") as library, Library(tmp_path / f"{count}b.sqlite") as new:
            adding, copying = work(fill, library, count), work(library.back_up)
            backup_file.write(library, backup := tmp_path / f"{count}.zip")
            return adding, copying, work(restore, new, backup)

    for few, many in zip(costs(40), costs(400), strict=True):
        assert many < 12 * few


@pytest.mark.thorough
def test_a_program_adds_one_more_at_the_same_cost(work):
    def add():
        TranscriptLibrary().add(SHORT, folder="Pilot")

    costs = []
    for count in (255, 498):
        with Library() as library:
            fill(library, count)
            library.back_up()
        add()
        costs.append(work(add))
    assert costs[1] < 1.5 * costs[0]
