"""Where results go when a folder is run, and run again; and recordings through a pipe."""

import os
import shutil
import subprocess

import pytest

from stillvoice.exports import load, save
from tests.support.clips import clip_path, clip_samples, clip_text, word_error_rate
from tests.support.command_line import COMMAND, names_in, run
from tests.support.media import write_media
from tests.support.sample_transcripts import spoken, transcript_of

TINY = ("--model", "tiny", "--device", "cpu")


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in folder.rglob("*.*")}


@pytest.mark.thorough
def test_a_result_beside_each_recording_and_a_second_run_does_nothing(tmp_path):
    for season, clip in (("one", "check_a"), ("two", "check_b")):
        (tmp_path / season).mkdir()
        write_media(tmp_path / season / "e01.mkv", clip_samples(clip), video_seconds=1)
    flags = ("--format", "srt", "--beside", "--skip-existing")
    assert run("transcribe", tmp_path, *flags, *TINY).status == 0
    first = tree(tmp_path)
    assert sorted(first) == ["one/e01.mkv", "one/e01.srt", "two/e01.mkv", "two/e01.srt"]
    assert word_error_rate(clip_text("check_b"), load(tmp_path / "two" / "e01.srt").text) < 0.2
    again = run("transcribe", tmp_path, *flags, "--model", "absent")
    assert (again.status, again.err.count("skipped"), tree(tmp_path)) == (0, 2, first)


@pytest.fixture
def twins(tmp_path):
    return [save(transcript_of(spoken(f"{name}.")), tmp_path / name / "e01.json") for name in ("one", "two")]


def test_files_of_one_name_each_find_their_own_result_in_one_folder(twins, tmp_path):
    flags = ("-o", tmp_path / "out", "--skip-existing")
    run("export", twins[0], *flags)
    for _ in range(2):
        assert run("export", *twins, *flags).status == 0
        assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
            "e01.txt": "one.\n",
            "e01 (2).txt": "two.\n",
        }


def test_only_the_missing_formats_are_made(twins):
    twins[0].with_suffix(".txt").write_text("Corrected.")
    assert run("export", twins[0], "--beside", "--skip-existing", "--format", "txt,srt").status == 0
    assert names_in(twins[0].parent) == ["e01.json", "e01.srt", "e01.txt"]
    assert twins[0].with_suffix(".txt").read_text() == "Corrected."


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("a.mp3 --beside -o out", "use --beside or -o"),
        ("a.mp3 --skip-existing", "add --beside or -o"),
        ("a.mp3 --beside --skip-existing --overwrite", "--skip-existing or --overwrite"),
        ("- --beside", "no folder to save beside"),
    ],
)
def test_flags_that_contradict_are_explained(flags, advice):
    result = run("transcribe", *flags.split())
    assert result.status == 1 and advice in result.errors[0]


@pytest.mark.thorough
def test_an_mp3_through_standard_input(tmp_path):
    data = write_media(tmp_path / "a.mp3", clip_samples("check_a")).read_bytes()
    done = subprocess.run(
        [*COMMAND, "transcribe", "-", *TINY, "-o", tmp_path], input=data, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert word_error_rate(clip_text("check_a"), (tmp_path / "transcript.txt").read_text()) < 0.1


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("bash") or os.name == "nt", reason="needs a shell with <(...)")
def test_the_shells_pipes_and_an_empty_input():
    script = 'clip=$1; shift; "$@" <(cat "$clip") - </dev/null'
    command = ["bash", "-c", script, "_", clip_path("check_a"), *COMMAND, "transcribe", *TINY]
    done = subprocess.run(command, capture_output=True, text=True)
    assert word_error_rate(clip_text("check_a"), done.stdout.partition("\n")[2]) < 0.1
    assert done.returncode == 1 and "Standard input is empty" in done.stderr
