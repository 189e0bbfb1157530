"""Where voice prints lie, and that forgetting leaves none."""

import base64
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import FileError, OptionError, People, Person, TranscriptLibrary
from stillvoice.people import store
from stillvoice.runs import journal
from tests.support.paths import FORMATS
from tests.support.people import files_holding, stored
from tests.support.sample_transcripts import INTERVIEW

SAMPLE = (FORMATS / "person-1.json").read_bytes()
posix = pytest.mark.skipif(os.name != "posix", reason="reads a file that has been removed")


def names():
    return [person.name for person in People().list()]


def test_asking_who_is_remembered_stores_nothing(home):
    assert People().list() == [] and not (home / "people").exists()


def test_the_first_format_opens(home):
    (home / "people").mkdir()
    (home / "people" / f"{store.decode(SAMPLE).id}-1.json").write_bytes(SAMPLE)
    assert People().list() == [Person("Zoë 田中", 2, 20.0)]


@settings(max_examples=60)
@given(st.integers(0, 90) | st.integers(0, len(SAMPLE)), st.binary(max_size=6), st.integers(0, 6))
def test_any_bytes_give_a_whole_person_or_none(place, junk, dropped):
    try:
        record = store.decode(SAMPLE[:place] + junk + SAMPLE[place + dropped :])
    except FileError as error:
        assert "newer Stillvoice" in str(error)
    else:
        assert record is None or store.decode(store.encode(record)) == record


def test_a_newer_format_is_refused_and_left_as_it_is(home):
    stored("Ann")
    (path,) = home.glob("people/*.json")
    path.write_bytes(newer := b'{"format_version": 2}')
    for act in (People().list, lambda: People().forget("Ann")):
        with pytest.raises(FileError, match="newer Stillvoice"):
            act()
    assert path.read_bytes() == newer


def test_names_are_tidied_and_known_in_any_case_or_composition():
    stored("Zoë"), stored("Bo")
    assert People().rename("ZOE\u0308", " Zoë\n Ray ").name == "Zoë Ray"
    numbered = [(label, "any unknown voice") for label in ("Speaker 2", "speaker 2", "Speaker_02")]
    for new, reason in ("bo", "remembered already"), (" ", "blank"), *numbered:
        with pytest.raises(OptionError, match=reason):
            People().rename("Zoë Ray", new)
    with pytest.raises(OptionError, match="Nobody called “Zoë”"):
        People().forget("Zoë")
    assert names() == ["Bo", "Zoë Ray"]


def test_there_is_a_limit(monkeypatch):
    monkeypatch.setattr(store, "MAX_PEOPLE", 1)
    stored("Ann")
    with pytest.raises(OptionError, match="forget somebody first"):
        stored("Bo")
    assert People().rename("Ann", "Bo").name == "Bo"


@posix
def test_files_are_private_and_each_version_is_overwritten(home):
    packed = base64.b64encode(stored("Ann").samples[0].narrow)
    stored("Bo")
    for change in (lambda: People().rename("Ann", "Anna"), lambda: People().forget("Anna")):
        (path,) = files_holding(home, packed)
        assert not (path.stat().st_mode | path.parent.stat().st_mode) & 0o077
        with path.open("rb") as left:
            change()
            assert set(left.read()) == {0}
    assert names() == ["Bo"] and not files_holding(home, packed) and not files_holding(home, b"Ann")


def test_a_damaged_file_spares_the_others_and_can_be_forgotten(home):
    damaged = home / "people" / f"{stored('Ann').id}-1.json"
    stored("Bo")
    damaged.write_bytes(damaged.read_bytes()[:-40])
    assert names() == ["Bo"] and store.Store().damaged() == 1
    with pytest.raises(OptionError, match="damaged ones have been erased"):
        People().forget("Ann")
    assert names() == ["Bo"] and not damaged.exists()


@posix
def test_forgetting_takes_the_prints_out_of_journals_and_leaves_their_text(home):
    stored("Ann")
    (home / "journals").mkdir()
    path = shutil.copy(FORMATS / "journal-v1-speakers.jsonl", home / "journals" / "a-b.jsonl")
    before = path.read_bytes()
    People().forget("Ann")
    assert b'"pieces"' in before and path.read_bytes() == before[: before.index(b'{"block"')]
    ((_, text),) = journal.texts(but=[])
    assert text


KILLED = """
import itertools, os, shutil, sys
from stillvoice import People
from stillvoice.people import store
from stillvoice.runs import journal

def die(event, arguments):
    if event in ("open", "os.rename", "os.remove") and not next(left):
        os._exit(9)

for steps in itertools.count():
    os.environ["STILLVOICE_HOME"] = home = f"{sys.argv[2]}/{steps}"
    shutil.copytree(sys.argv[1], f"{home}/people")
    if not os.fork():
        left = itertools.count(steps, -1)
        sys.addaudithook(die)
        People().rename("Ann", "Anna")
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_change_that_is_killed_at_any_step_loses_nobody_and_hides_no_copy(home, tmp_path, monkeypatch):
    record = stored("Ann")
    subprocess.run([sys.executable, "-c", KILLED, home / "people", tmp_path], check=True)
    seen = set()
    for left in tmp_path.iterdir():
        monkeypatch.setenv("STILLVOICE_HOME", str(left))
        (found,) = store.Store().records()
        assert found.samples == record.samples
        seen.add(found.name)
        People().forget(found.name)
        assert not files_holding(left, base64.b64encode(record.samples[0].narrow))
    assert seen == {"Ann", "Anna"}


def test_a_backup_holds_voices_only_on_request(home, tmp_path, monkeypatch):
    library, ann = TranscriptLibrary(), stored("Ann")
    stored("Bo")
    library.add(INTERVIEW)
    library.backup(plain := tmp_path / "plain.zip")
    library.backup(full := tmp_path / "full.zip", voices=True)
    with zipfile.ZipFile(plain) as archive:
        assert archive.namelist() == ["1.jsonl", "stillvoice-library.json"]

    monkeypatch.setenv("STILLVOICE_HOME", str(tmp_path / "another computer"))
    bo = stored("BO")
    assert library.restore(plain).people == library.restore(home).people == []
    assert "Remembered again by voice: “Ann”." in library.restore(full).summary()
    People().rename("Ann", "Anna")
    assert library.restore(full).people == []
    assert [record.samples for record in store.Store().records()] == [ann.samples, bo.samples]


def test_the_first_backup_with_voices_opens():
    outcome = TranscriptLibrary().restore(FORMATS / "library-2-voices.zip")
    assert (len(outcome.added), outcome.people) == (1, ["Zoë 田中"])
