"""A result is known by its recording, not by its name."""

import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from stillvoice.exports import FORMATS, load, save
from stillvoice.exports.origins import origins_of, recording_of
from stillvoice_models.base.storage import home
from tests.support.clips import clip_samples, clip_text, word_error_rate
from tests.support.command_line import names_in, run
from tests.support.media import write_media
from tests.support.paths import FORMATS as SAMPLES
from tests.support.sample_transcripts import spoken, transcript_of


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add(year, name="talk", text=None):
    return save(transcript_of(spoken(text or f"Said in {year}.")), f"{year}/{name}.json", overwrite=True)


def texts(folder):
    return {path.name: path.read_text().strip() for path in folder.iterdir()}


def export(*arguments, to="out"):
    result = run("export", *arguments, "-o", to, "--skip-existing")
    assert result.status == 0
    return result.err.count("skipped")


def forget():
    (home() / "origins.sqlite").unlink()


@pytest.mark.thorough
@pytest.mark.parametrize("noted", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "where"),
    [("in/2024/talk.flac", "in/2023/talk.flac", "-o out"), ("in/talk.flac", "in/talk.aac", "--beside")],
)
def test_a_new_recording_of_an_old_name_is_transcribed(tmp_path, old, new, where, noted):
    command = "transcribe", "in", *where.split(), "--skip-existing", "-f", "srt", "--model"
    for name, clip in ((old, "check_a"), (new, "check_b")):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write_media(tmp_path / name, clip_samples(clip))
        assert run(*command, "tiny").status == 0
        if name == old and not noted:
            forget()
    results = {path.name: load(path).text for path in tmp_path.rglob("*.srt")}
    assert sorted(results) == ["talk (2).srt", "talk.srt"]
    assert word_error_rate(clip_text("check_b"), results["talk (2).srt"]) < 0.2
    assert run(*command, "absent").err.count("skipped") == 2


@pytest.mark.thorough
def test_a_newcomer_that_is_named_alone_does_not_take_its_neighbours_result(tmp_path):
    write_media(tmp_path / "talk.flac", clip_samples("check_a"))
    save(transcript_of(spoken(clip_text("check_a"))), "talk.srt")
    write_media(tmp_path / "talk.aac", clip_samples("check_b"))
    assert (
        run("transcribe", "talk.aac", "--beside", "--skip-existing", "-f", "srt", "--model", "tiny").status
        == 0
    )
    assert word_error_rate(clip_text("check_b"), load("talk (2).srt").text) < 0.2


@pytest.mark.parametrize("noted", [True, False])
@pytest.mark.parametrize("format", FORMATS)
def test_in_every_format_only_the_newcomer_is_saved(tmp_path, format, noted):
    export(add("spring"), "-f", format)
    if not noted:
        forget()
    add("autumn")
    assert export("autumn", "spring", "-f", format) == 1
    assert names_in(tmp_path / "out") == [f"talk (2).{format}", f"talk.{format}"]
    assert export("spring", "autumn", "-f", format) == 2


@pytest.mark.parametrize("corrected", [True, False])
def test_folders_may_move_and_results_be_corrected(tmp_path, corrected):
    export(add("spring"))
    shutil.move("out", "moved")
    shutil.move("spring", "last spring")
    if corrected:
        (tmp_path / "moved/talk.txt").write_text("Mine.")
    assert export(add("autumn"), "last spring", to="moved") == 1
    assert texts(tmp_path / "moved") == {
        "talk.txt": "Mine." if corrected else "Said in spring.",
        "talk (2).txt": "Said in autumn.",
    }


def test_a_namesake_alone_or_in_the_old_ones_place_is_new(tmp_path):
    export(add("spring"))
    assert export(add("autumn")) == export(add("spring", text="Said again.")) == 0
    assert len(set(texts(tmp_path / "out").values())) == 3


def test_a_result_of_unknown_origin_is_not_that_of_a_later_recording(tmp_path):
    os.utime(save(transcript_of(spoken("Long ago.")), "out/talk.txt"), (1e9, 1e9))
    assert export(add("spring")) == 0
    assert texts(tmp_path / "out") == {"talk.txt": "Long ago.", "talk (2).txt": "Said in spring."}


def test_nor_of_an_old_recording_that_was_copied_in_later(tmp_path):
    save(transcript_of(spoken("Of another.")), "out/talk.txt")
    time.sleep(0.02)  # Files' times move in steps.
    os.utime(source := add("spring"), (1e9, 1e9))
    assert export(source) == 0
    assert texts(tmp_path / "out") == {"talk.txt": "Of another.", "talk (2).txt": "Said in spring."}


def test_a_further_format_joins_its_own_recordings_results(tmp_path):
    export(add("spring"), add("autumn"))
    export("autumn", "spring", "-f", "txt,srt")
    assert load("out/talk (2).srt").text == "Said in autumn." and len(names_in(tmp_path / "out")) == 4


def test_a_name_that_ends_in_a_number_is_told_from_a_numbered_result(tmp_path):
    sources = add("spring"), add("autumn"), add("winter", "talk (2)")
    assert (export(*sources[:2]), export(*sources), export(*sources)) == (0, 2, 3)
    assert len(set(texts(tmp_path / "out").values())) == 3


def test_a_result_stands_for_its_recording(tmp_path):
    export(add("spring"), "-f", "json,txt")
    assert run("export", "out", "--beside", "--skip-existing", "-f", "txt,md").status == 0
    assert names_in(tmp_path / "out") == ["talk.json", "talk.md", "talk.txt"]


def test_each_replaces_its_own_result(tmp_path):
    export(add("spring"))
    for sources in ((add("autumn"), "spring"), ["autumn"]):
        assert run("export", *sources, "-o", "out", "--overwrite").status == 0
        assert texts(tmp_path / "out") == {"talk.txt": "Said in spring.", "talk (2).txt": "Said in autumn."}


def test_damaged_notes_start_afresh_and_newer_ones_are_left_alone(tmp_path):
    (notes := home() / "origins.sqlite").write_bytes(b"damaged" * 100)
    export(source := add("spring"))
    assert origins_of(tmp_path / "out/talk.txt") == {recording_of(source)}
    with closing(sqlite3.connect(notes)) as database:
        database.execute("PRAGMA user_version = 2")
    before = notes.read_bytes()
    assert export(add("autumn"), "spring") == 1 and notes.read_bytes() == before


def test_the_stored_format_is_read(tmp_path):
    shutil.copy(SAMPLES / "origins-1.sqlite", home() / "origins.sqlite")
    (tmp_path / "talk.wav").write_bytes(b"sound")
    (tmp_path / "talk.txt").write_bytes(b"text")
    assert origins_of(tmp_path / "talk.txt") == {recording_of(tmp_path / "talk.wav")}
