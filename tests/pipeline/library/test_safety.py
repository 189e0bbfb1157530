import gzip
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from stillvoice import Highlight
from stillvoice.errors import StillvoiceError
from stillvoice.library import DamagedLibrary, Library, database
from tests.support.paths import FORMATS
from tests.support.transcripts_to_edit import spoken, transcript_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "library.sqlite"


def on_disk(path):
    return b"".join(content_of(file) for file in path.parent.rglob("*.*") if not file.name.endswith("-shm"))


def content_of(file):
    return gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()


@pytest.mark.parametrize("others", [0, 2])
def test_deleting_erases_the_text_and_its_earlier_versions(path, others):
    with Library(path) as library, Library(path) as second:
        secret = transcript_of(*(f"zqinformant{n} 鱻 said" for n in range(400)))
        entry_id = library.add(secret, path.with_name("zqfile.mp3"), "zqtitle")
        for _ in range(others):
            library.add(transcript_of("public words"), None)
        library.save_edits(
            entry_id, secret.segments, [spoken("zqedited", speaker="zqname"), *secret.segments[200:]], 1
        )
        library.save_highlights(entry_id, [Highlight(0, 1, "zqedited", "zqnote")])
        library.replace(entry_id, secret)
        library.back_up()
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


ON_A_FULL_DISK = """
import resource, sys
from stillvoice import StillvoiceError
from stillvoice.library import Library
resource.setrlimit(resource.RLIMIT_FSIZE, (0, -1))
library = Library(sys.argv[1])
assert library.entries() and "Grüße" in library.load(1).text and library.search("grusse")
try:
    library.rename(1, "no room")
except StillvoiceError:
    resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
    library.rename(1, "room again")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
@pytest.mark.parametrize("version", [1, 2])
def test_a_disk_without_a_free_byte_is_read_and_later_written(path, version):
    shutil.copy(FORMATS / f"library-{version}.sqlite", path)
    subprocess.run([sys.executable, "-c", ON_A_FULL_DISK, path], check=True)
    with Library(path) as library:
        assert library.entry(1).title == "room again"


KILLED_MIGRATION = """
import itertools, os, shutil, sqlite3, sys
from stillvoice.library import Library

def connect(*arguments, real=sqlite3.connect, **options):
    db = real(*arguments, **options)
    db.set_trace_callback(lambda statement: next(left) or os._exit(9))
    return db

sqlite3.connect = connect
for steps in itertools.count():
    path, left = shutil.copy(sys.argv[1], f"{sys.argv[2]}/{steps}.sqlite"), itertools.count(steps, -1)
    if not os.fork():
        Library(path)
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_migration_that_is_killed_at_any_statement_loses_nothing(tmp_path):
    subprocess.run(
        [sys.executable, "-c", KILLED_MIGRATION, FORMATS / "library-1.sqlite", tmp_path], check=True
    )
    left = list(tmp_path.glob("*.sqlite"))
    assert len(left) > 15
    for path in left:
        with Library(path) as library:
            assert library.snapshot(1).transcript().text == "Grüße 😀東京"
            assert [len(library.search(words)) for words in ("😀東", "host")] == [1, 1]


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.parametrize("sample", ["library-2.sqlite", "library-2-folders.sqlite"])
def test_the_second_releases_library_outlasts_a_kill_at_any_statement_of_its_first_opening(tmp_path, sample):
    def content(path):
        with Library(path) as library:
            return [
                (entry, library.load(entry.id), library.search(entry.title)) for entry in library.entries()
            ]

    subprocess.run([sys.executable, "-c", KILLED_MIGRATION, FORMATS / sample, tmp_path], check=True)
    whole, *killed = map(content, sorted(tmp_path.glob("*.sqlite"), key=lambda path: -int(path.stem)))
    assert whole and len(killed) > 3 and all(left == whole for left in killed)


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
    ("statement", "message"), [("PRAGMA user_version = 3", "newer"), ("PRAGMA application_id = 7", "damaged")]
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


@pytest.mark.skipif(sys.platform == "win32", reason="a file's name stands for the share")
@pytest.mark.parametrize(
    "name", [r"\\server\share\library.sqlite", r"\\?\UNC\server\a b\Šimon #1 50%41.sqlite", r"C:\l.sqlite"]
)
def test_sqlite_gets_the_very_path_of_a_share(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FORMATS / "library-2.sqlite", name)
    with closing(sqlite3.connect(database.uri(PureWindowsPath(name), "immutable=1"), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM entries").fetchone()[0]
