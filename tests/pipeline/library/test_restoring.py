import errno
import json
import shutil
import sqlite3
import time
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import FileError, Highlight
from stillvoice.library import Library, backup_file, folders
from stillvoice.library.restoring import Restored, restore
from tests.support.paths import FORMATS
from tests.support.transcripts_to_edit import spoken, transcript_of

GERMAN = transcript_of("Guten Tag", language="de", highlights=(Highlight(0.0, 0.4, "Guten", "a greeting"),))
ENGLISH = transcript_of("Good day", translated_from="de")


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "here" / "library.sqlite") as opened:
        with opened.changing():
            opened.add(ENGLISH, tmp_path / "talk.wav", "English")
            opened.add(GERMAN, tmp_path / "talk.wav", "German")
            opened.note(1, translation_of=2)
            opened.attach(2, "marks", [1])
            folders.move(opened, [1, 2], "Trip")
        yield opened


@pytest.fixture
def backup(library, tmp_path):
    assert backup_file.write(library, tmp_path / "backup.zip") == 2
    return tmp_path / "backup.zip"


@pytest.fixture
def other():
    with Library() as opened:
        yield opened


def titles(library):
    return [entry.title for entry in library.entries()]


def test_everything_arrives_once_beside_what_is_there(library, backup, other):
    folders.move(other, [other.add(transcript_of("mine"), None, "Mine")], "TRIP")
    assert restore(other, backup) == Restored(added=[2, 3])
    assert restore(other, backup) == restore(library, backup) == Restored(present=2)
    assert [other.load(n) for n in (1, 2, 3)] == [transcript_of("mine"), GERMAN, ENGLISH]
    assert other.entry(3) == replace(library.entry(1), id=3, translation_of=2, folder="TRIP")
    assert other.attachment(2, "marks", list) == [1] and other.search("greeting")[0].entry_id == 2


def test_a_deleted_original_comes_back_and_is_linked_again(library, backup):
    library.delete(2)
    assert library.entry(1).translation_of is None
    assert restore(library, backup) == Restored(added=[3], present=1)
    assert library.entry(1).translation_of == 3


def test_a_corrected_text_is_neither_replaced_nor_doubled_unless_both_are_wanted(library, backup):
    library.rename(1, "Renamed")
    library.save_edits(2, GERMAN.segments, [spoken("Guten Abend")], 1)
    outcome = restore(library, backup)
    assert outcome == Restored(present=1, differing=["German"]) and "“German”" in outcome.summary()
    for _ in range(2):
        restore(library, backup, keep_both=True)
    assert titles(library) == ["German (from backup)", "German", "Renamed"]
    assert (library.load(2).text, library.load(3)) == ("Guten Abend", GERMAN)


def test_transcripts_that_were_added_in_one_tick_stay_two(library, other, tmp_path, monkeypatch):
    with closing(sqlite3.connect(library.path)) as db, db:
        db.execute("UPDATE entries SET created = 1e9")
    monkeypatch.setattr(time, "time", lambda: 1e9)
    library.add(ENGLISH, None)
    backup_file.write(library, tmp_path / "b.zip")
    assert len(restore(other, tmp_path / "b.zip").added) == 3 == restore(other, tmp_path / "b.zip").present


def test_a_backup_is_of_one_moment_while_others_write(library, other, tmp_path, monkeypatch):
    def snapshot(entry_id, real=library.snapshot):
        with Library(library.path) as window:
            window.replace(1, transcript_of("later"))
            window.add(transcript_of("new"), None)
        return real(entry_id)

    monkeypatch.setattr(library, "snapshot", snapshot)
    backup_file.write(library, tmp_path / "b.zip")
    assert [other.load(n) for n in restore(other, tmp_path / "b.zip").added] == [GERMAN, ENGLISH]


def test_a_backup_takes_no_files_place_unasked_or_unfinished(library, backup, monkeypatch):
    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = backup.read_bytes()
    monkeypatch.setattr(zipfile.ZipFile, "writestr", fill_disk)
    for path, overwrite, message in [
        (backup, False, "exists already"),
        (backup.parent, True, "is a folder"),
        (library.path, True, "the library itself"),
        (backup, True, "write the backup.*disk is full"),
    ]:
        with pytest.raises(FileError, match=message):
            backup_file.write(library, path, overwrite=overwrite)
    assert backup.read_bytes() == before and not list(backup.parent.glob(".*"))


def test_the_library_is_not_restored_into_itself(library, tmp_path):
    (tmp_path / "link").hardlink_to(library.path)
    for path in library.path, library.path.parent, tmp_path / "link", Path(f"{library.path}-shm"):
        with pytest.raises(FileError, match="the library itself"):
            restore(library, path)


def test_an_old_data_folder_is_restored_and_left_as_it_is(other, tmp_path):
    shutil.copy(FORMATS / "library-1.sqlite", tmp_path / "library.sqlite")
    assert restore(other, tmp_path) == Restored(added=[1]) and other.load(1).text == "Grüße 😀東京"
    assert restore(other, tmp_path / "library.sqlite") == Restored(present=1)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [(FORMATS / "library-1.sqlite").read_bytes()]


def rewritten(backup, name, change):
    with zipfile.ZipFile(backup) as archive:
        members = {member: archive.read(member).decode() for member in archive.namelist()}
    with zipfile.ZipFile(backup, "w") as archive:
        for member, text in members.items():
            archive.writestr(member, change(text) if member == name else text)
    return backup


@pytest.mark.parametrize(
    "change", [lambda text: text[:-9], lambda text: text.replace('\\"Trip\\"', "7"), lambda text: text * 99]
)
def test_a_damaged_transcript_is_named_and_the_others_are_restored(backup, other, change, monkeypatch):
    monkeypatch.setattr(backup_file, "MAX_SNAPSHOT_BYTES", 5000)
    assert restore(other, rewritten(backup, "2.jsonl", change)) == Restored(added=[1], damaged=["German"])
    assert other.entry(1).translation_of is None


def test_what_is_no_backup_is_refused(backup, other, tmp_path):
    for content in (b"", b"text", backup.read_bytes()[:-30], b"SQLite format 3\0" * 99):
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(FileError, match="not a whole backup"):
            restore(other, tmp_path / "file")
    with pytest.raises(FileError, match="absent"):
        restore(other, tmp_path / "absent.zip")
    with pytest.raises(FileError, match="newer"):
        restore(other, rewritten(backup, "stillvoice-library.json", lambda _: json.dumps({"version": 3})))


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.binary(min_size=1, max_size=4))
def test_any_damage_gives_whole_transcripts_or_a_message(backup, other, place, junk):
    content = bytearray(backup.read_bytes())
    content[place % len(content) : place % len(content) + len(junk)] = junk
    (hurt := backup.with_name("hurt.zip")).write_bytes(content)
    try:
        restore(other, hurt)
    except FileError as error:
        assert "hurt.zip" in str(error)
    assert [other.load(entry.id) for entry in other.entries()] in (
        [], [GERMAN], [ENGLISH], [GERMAN, ENGLISH], [ENGLISH, GERMAN],
    )  # fmt: skip


@pytest.mark.parametrize("index_can_be_made", [True, False])
def test_what_is_only_in_another_librarys_log_is_restored(library, other, tmp_path, index_can_be_made):
    crashed = shutil.copytree(
        library.path.parent, tmp_path / "crashed", ignore=shutil.ignore_patterns("*-shm")
    )
    before = {file: file.read_bytes() for file in crashed.iterdir()}
    assert b"Guten" not in before[crashed / "library.sqlite"]
    if not index_can_be_made:
        (crashed / "library.sqlite-shm").mkdir()
    assert restore(other, crashed) == Restored(added=[1, 2])
    assert before == {file: file.read_bytes() for file in before}
