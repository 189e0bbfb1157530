import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from stillvoice.errors import StillvoiceError
from stillvoice.library import DamagedLibrary, Library, database, set_aside
from tests.support.transcripts_to_edit import spoken, transcript_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "library.sqlite"


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir() if not file.name.endswith("-shm"))


@pytest.mark.parametrize("others", [0, 2])
def test_deleting_erases_the_text_and_its_earlier_versions(path, others):
    with Library(path) as library, Library(path) as second:
        secret = transcript_of(*(f"zqinformant{n} 鱻 said" for n in range(400)))
        entry_id = library.add(secret, path.with_name("zqfile.mp3"), "zqtitle")
        for _ in range(others):
            library.add(transcript_of("public words"), None)
        library.save_edits(entry_id, secret.segments, [spoken("zqedited"), *secret.segments[200:]], 1)
        library.rename(entry_id, "zqrenamed")
        assert len(second.search("zqinformant")) == 100 and b"informant" in on_disk(path)
        library.delete(entry_id)
        for trace in ("zq", "informant", "鱻"):
            assert trace.encode() not in on_disk(path)
        assert len(second.search("public")) == others


def test_a_full_disk_is_explained_and_changes_nothing(path, monkeypatch):
    def connect_to_full_disk(*arguments, connect=sqlite3.connect, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size
        return db

    with Library(path) as library:
        entry_id = library.add(kept := transcript_of("keep me"), None)
    monkeypatch.setattr(sqlite3, "connect", connect_to_full_disk)
    with Library(path) as library:
        long = transcript_of(*["many words here"] * 2000)
        for write in (lambda: library.add(long, None), lambda: library.replace(entry_id, long)):
            with pytest.raises(StillvoiceError, match="is full"):
                write()
        assert (len(library.entries()), library.load(entry_id)) == (1, kept)
        assert len(library.search("keep")) == 1


def test_a_damaged_file_is_set_aside_intact(path):
    for content in (b"not a database" * 99, b"nor is this one" * 99):
        path.write_bytes(content)
        with pytest.raises(DamagedLibrary):
            Library(path)
        assert set_aside(path).read_bytes() == content
    assert len(list(path.parent.iterdir())) == 2
    with Library(path) as library:
        assert library.entries() == []


@pytest.mark.parametrize("seed", range(12))
def test_scrambled_bytes_give_a_message_or_the_text(path, seed):
    with Library(path) as library:
        library.add(transcript_of(*["some words"] * 200), None)
    data, chance = bytearray(path.read_bytes()), random.Random(seed)
    at = chance.randrange(len(data) - 600)
    data[at : at + 600] = chance.randbytes(600)
    path.write_bytes(data)
    try:
        with Library(path) as library:
            library.search("words")
            assert len(library.load(library.entries()[0].id).segments) == 200
    except DamagedLibrary:
        assert path.read_bytes() == data


@pytest.mark.parametrize(
    ("statement", "message"), [("PRAGMA user_version = 2", "newer"), ("PRAGMA application_id = 7", "damaged")]
)
def test_a_newer_or_foreign_file_is_refused_untouched(path, statement, message):
    Library(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)
    before = path.read_bytes()
    with pytest.raises(StillvoiceError, match=message):
        Library(path)
    assert path.read_bytes() == before


def test_a_locked_or_unreachable_library_is_explained(path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with Library(path) as library, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StillvoiceError, match="Another program"):
            library.add(transcript_of("a"), None)
    with pytest.raises(StillvoiceError, match="Can't use the transcript library"):
        Library(path / "inside a file" / "library.sqlite")


WRITER = """
import itertools, sys
from stillvoice.transcript import Segment, Transcript
from stillvoice.library import Library
library = Library(sys.argv[1])
for turn in itertools.count():
    library.replace(1, Transcript((Segment(0, 1, f"turn{turn}"),) * 300))
    print(flush=True)
"""


def test_a_kill_during_a_write_leaves_one_whole_version(path):
    with Library(path) as library:
        library.add(transcript_of("start"), None)
    for delay in (0.003, 0.02):
        with subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE) as writer:
            writer.stdout.readline()
            time.sleep(delay)
            writer.kill()
        with Library(path) as library:
            (text,) = {segment.text for segment in library.load(1).segments}
            assert len(library.search(text, limit=999)) == 300
