import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.errors import StillvoiceError
from stillvoice.library import DamagedLibrary, Library, database
from stillvoice.library.backup import Backup
from stillvoice.library.repair import count_if_sound, repair
from tests.support.paths import FORMATS
from tests.support.transcripts_to_edit import spoken, transcript_of

PAGE_BYTES = 4096
#: The seventh has a segment that takes several pages.
TRANSCRIPTS = {
    n: transcript_of(
        *(f"talk{n} part{part} " + "word " * (600 if (n, part) == (7, 1) else 8) for part in range(4))
    )
    for n in range(1, 51)
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("original") / "library.sqlite") as library:
        with library.changing():
            for n, transcript in TRANSCRIPTS.items():
                library.add(transcript, Path(f"/talks/{n}.wav"), f"Talk {n}")
        library.back_up()
    return library.path


@pytest.fixture
def path(original, tmp_path):
    return Path(shutil.copy(original, tmp_path))


@pytest.fixture
def backed_up(original, path):
    shutil.copytree(original.with_name("library-backup"), path.with_name("library-backup"))
    return path


def zero_page_with(path, text):
    content = bytearray(path.read_bytes())
    start = content.index(text) // PAGE_BYTES * PAGE_BYTES
    content[start : start + PAGE_BYTES] = bytes(PAGE_BYTES)
    path.write_bytes(content)


def stored(path):
    with Library(path) as library:
        return {entry.id: (entry.title, library.load(entry.id)) for entry in library.entries()}


def assert_whole_or_named(path, outcome):
    """Returns the number of segments that are left."""
    found, named = stored(path), "".join(outcome.losses)
    whole = [n for n, transcript in TRANSCRIPTS.items() if found.get(n) == (f"Talk {n}", transcript)]
    assert outcome.whole == len(whole) == 50 - len(outcome.losses)
    for n in set(TRANSCRIPTS) - set(whole):
        assert f"“{found[n][0]}”" in named and set(found[n][1].segments) <= set(TRANSCRIPTS[n].segments)
    return sum(len(transcript.segments) for _, transcript in found.values())


@pytest.mark.parametrize("damage", ["cut", "header", "text", "titles"])
def test_all_that_is_readable_is_carried_over_and_the_rest_is_named(path, damage):
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:-PAGE_BYTES])
    else:
        zero_page_with(path, {"header": b"SQLite", "text": b'" talk20 part2', "titles": b"Talk 20"}[damage])
    damaged = path.read_bytes()
    assert count_if_sound(path) is None
    outcome = repair(path)
    assert assert_whole_or_named(path, outcome) >= 185
    assert count_if_sound(path) == 50 and outcome.kept.read_bytes() == damaged


def test_lost_text_is_a_place_to_check(path):
    path.write_bytes(path.read_bytes().replace(b'"text":" talk20 part2', b"\0" * 21))
    assert repair(path).losses == ["“Talk 20” has lost 1 of its 4 segments."]
    (notice,) = stored(path)[20][1].notices
    assert (notice.kind, notice.start, notice.end) == ("missed_speech", 14.9, 30.0)


@pytest.mark.slow
def test_any_one_page_may_be_lost(original, tmp_path):
    content = original.read_bytes()
    for start in range(0, len(content), PAGE_BYTES):
        path = tmp_path / f"{start}.sqlite"
        path.write_bytes(content[:start] + bytes(PAGE_BYTES) + content[start + PAGE_BYTES :])
        assert assert_whole_or_named(path, repair(path)) >= 185


@pytest.mark.parametrize("content", [b"", b"not a database" * 99, None], ids=["empty", "foreign", "gone"])
def test_a_library_with_nothing_in_it_is_reported_and_comes_back(backed_up, content):
    backed_up.unlink() if content is None else backed_up.write_bytes(content)
    with pytest.raises(DamagedLibrary):
        Library(backed_up)
    assert "backup" in "".join((outcome := repair(backed_up)).losses)
    assert stored(backed_up) == {n: (f"Talk {n}", transcript) for n, transcript in TRANSCRIPTS.items()}
    assert bool(outcome.kept) == (content is not None)


def test_the_backup_fills_gaps_but_undoes_no_correction_and_no_deletion(backed_up):
    before = TRANSCRIPTS[20].segments
    with Library(backed_up) as library:
        library.save_edits(20, before, after := [spoken("corrected words " * 5), *before[1:]], 1)
        library.delete(30)
    zero_page_with(backed_up, b'" talk20 part2')
    (loss,) = repair(backed_up).losses
    found = stored(backed_up)
    assert loss.startswith("“Talk 20” is taken in part from the backup")
    assert list(found.pop(20)[1].segments) == after
    assert found == {n: (f"Talk {n}", text) for n, text in TRANSCRIPTS.items() if n not in (20, 30)}


def test_the_backup_rolls_on_and_never_takes_in_damage(backed_up):
    folder = backed_up.with_name("library-backup")
    with Library(backed_up) as library:
        library.rename(1, "Renamed")
        library.rename(2, "Renamed too")
        assert not library.back_up(seconds=0) and library.back_up()
        library.rename(20, "Damaged")
    copies = {file: file.read_bytes() for file in folder.iterdir()}
    backed_up.write_bytes(backed_up.read_bytes().replace(b'"text":" talk20 part2', b"?" * 21))
    with Library(backed_up) as library, pytest.raises(DamagedLibrary):
        library.back_up()
    assert len(copies) == 50 and copies == {file: file.read_bytes() for file in folder.iterdir()}
    backed_up.write_bytes(b"")
    next(folder.glob("3-*")).write_bytes(b"spoilt")
    assert "number 3" in "".join(repair(backed_up).losses)
    assert stored(backed_up)[1][0] == "Renamed"


def test_a_deletion_that_is_cut_short_leaves_no_spoilt_copy(backed_up, monkeypatch):
    with Library(backed_up) as library:
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(os, "fsync", sys.exit)
            library.delete(1)
        library.back_up()
    assert Backup(backed_up).read(1).transcript() == TRANSCRIPTS[1]


def test_changes_that_are_only_in_the_log_are_carried_over(path, tmp_path):
    (tmp_path / "crashed").mkdir()
    with Library(path) as library:
        library.add(latest := transcript_of("the latest"), None, "Latest")
        crashed = Path(shutil.copy(path, tmp_path / "crashed"))
        Path(f"{crashed}-wal").write_bytes(Path(f"{path}-wal").read_bytes() + b"torn" * 2000)
    crashed.write_bytes(crashed.read_bytes()[: 30 * PAGE_BYTES])
    repair(crashed)
    assert stored(crashed)[51] == ("Latest", latest)


def test_a_library_of_version_1_is_repaired(tmp_path):
    path = Path(shutil.copy(FORMATS / "library-1.sqlite", tmp_path))
    zero_page_with(path, b"SQLite")
    assert repair(path).whole == 1 and stored(path)[1][1].text == "Grüße 😀東京"


def test_a_newer_library_is_not_repaired_into_an_older_one(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(StillvoiceError, match="newer"):
        repair(path)


@pytest.mark.parametrize("moved", [False, True])
def test_a_repair_that_is_killed_while_it_swaps_the_files_is_finished(path, moved):
    path.rename(database.repaired_path(path))
    if not moved:
        path.write_bytes(b"damaged")
    assert len(stored(path)) == 50


@pytest.mark.thorough
@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, PAGE_BYTES), st.binary(min_size=1, max_size=40))))
def test_any_bytes_give_a_sound_library(original, tmp_path_factory, changes):
    content = bytearray(original.read_bytes()[: 12 * PAGE_BYTES])
    for page, place, junk in changes:
        start = page * PAGE_BYTES + (place if place % 2 else place % 20)
        content[start : start + len(junk)] = junk
    content[60:64] = bytes(4)  # A higher version would rightly be refused.
    (path := tmp_path_factory.mktemp("junk") / "library.sqlite").write_bytes(content)
    assert repair(path).whole <= count_if_sound(path)


def test_a_page_that_claims_too_many_rows_loses_none(path):
    content = bytearray(path.read_bytes())
    content[content.index(b'" talk20 part2') // PAGE_BYTES * PAGE_BYTES + 3] = 255
    path.write_bytes(content)
    repair(path)
    assert stored(path) == {n: (f"Talk {n}", transcript) for n, transcript in TRANSCRIPTS.items()}


def test_the_backups_first_format_still_opens(tmp_path):
    (tmp_path / "library-backup").mkdir()
    shutil.copy(FORMATS / "library-backup-2.jsonl.gz", tmp_path / "library-backup" / "2-0.jsonl.gz")
    repair(tmp_path / "library.sqlite")
    assert stored(tmp_path / "library.sqlite")[2][1].text == "stopped early"
