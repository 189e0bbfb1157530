import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from stillvoice.errors import FileError, OptionError
from stillvoice.exports import render, save, save_all
from tests.support.sample_transcripts import INTERVIEW, spoken, transcript_of


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Šimon 田中").mkdir()
    return tmp_path / "Šimon 田中"


def names(paths):
    return sorted(path.name for path in paths)


def test_the_suffix_names_the_format(folder):
    assert save(INTERVIEW, folder / "new" / "a.SRT").read_bytes() == render(INTERVIEW, "srt")
    assert save(INTERVIEW, folder / "b.log", "txt").read_bytes() == render(INTERVIEW, "txt")
    with pytest.raises(OptionError, match="txt, srt"):
        save(INTERVIEW, folder / "c.pdf")


def test_save_overwrites_only_when_asked(folder):
    (folder / "a.txt").write_text("mine")
    with pytest.raises(FileError, match="exists already"):
        save(INTERVIEW, folder / "a.txt")
    assert (folder / "a.txt").read_text() == "mine"
    assert save(INTERVIEW, folder / "a.txt", overwrite=True).read_bytes() == render(INTERVIEW, "txt")
    assert names(folder.iterdir()) == ["a.txt"]


def test_all_formats_share_one_free_stem(folder):
    (folder / "v1.2.srt").write_text("mine")
    assert names(save_all(INTERVIEW, folder, "v1.2", ["txt", "srt", "txt"])) == [
        "v1.2 (2).srt",
        "v1.2 (2).txt",
    ]
    assert names(folder.iterdir()) == ["v1.2 (2).srt", "v1.2 (2).txt", "v1.2.srt"]


def test_overwriting_spares_folders_and_kept_files(folder):
    (folder / "a.txt").mkdir()
    saved = save_all(INTERVIEW, folder, "a", ["txt"], overwrite=True, keep={folder / "a (2).txt"})
    assert names(saved) == ["a (3).txt"]


def test_racing_writers_each_get_their_own_files(folder):
    def write(number):
        return save_all(transcript_of(spoken(f"Writer {number}.")), folder, "same", ["txt", "srt"])

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(write, range(24)))
    assert len(list(folder.iterdir())) == 48
    assert all(
        f"Writer {number}." in path.read_text() for number, paths in enumerate(results) for path in paths
    )


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("CON", "CON_.txt"),
        ("nul.part1", "nul_.part1.txt"),
        ("com1 ", "com1_.txt"),
        ("Conference", "Conference.txt"),
        ('../a: "b"?', ".._a_ _b__.txt"),
        ("..", "transcript.txt"),
        ("caf\udce9", "caf_.txt"),
    ],
)
def test_names_are_valid_on_windows(folder, stem, name):
    assert save_all(INTERVIEW, folder, stem, ["txt"]) == [folder / name]


def test_a_long_stem_leaves_room_for_a_number(folder):
    first, second = (save_all(INTERVIEW, folder, "田" * 200, ["txt"])[0] for _ in range(2))
    assert (first.name, second.name) == ("田" * 80 + ".txt", "田" * 80 + " (2).txt")


def test_a_full_disk_changes_nothing(folder, monkeypatch):
    (folder / "a.txt").write_text("mine")
    room = iter([True, False])

    def sync(descriptor):
        if not next(room):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(FileError, match="disk is full"):
        save_all(INTERVIEW, folder, "a", ["txt", "srt"], overwrite=True)
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("a.txt", "mine")]


def test_a_file_in_place_of_the_folder_is_explained(folder):
    (folder / "file").touch()
    with pytest.raises(FileError, match="choose a folder"):
        save_all(INTERVIEW, folder / "file", "a", ["txt"])
