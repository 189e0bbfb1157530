import json
import sys

import pytest
import srt

from stillvoice.exports import FORMATS, load, render, save
from tests.support.command_line import names_in, run
from tests.support.sample_transcripts import INTERVIEW, spoken, transcript_of
from tests.support.subtitle_files import SRT


@pytest.fixture
def saved(tmp_path):
    return save(INTERVIEW, tmp_path / "in" / "talk.json")


def test_text_is_printed(saved):
    assert run("export", saved) == (0, render(INTERVIEW, "txt").decode(), "")


def test_a_guessed_encoding_is_named_but_not_stored(saved):
    text = "Привет, как у вас сегодня дела?"
    saved.write_bytes(render(transcript_of(spoken(text)), "json").decode().encode("cp1251"))
    result = run("export", saved, "--format", "json")
    assert "guessed as cp1251" in result.err
    assert (json.loads(result.out)["text"], json.loads(result.out)["notices"]) == (text, [])


def test_every_format_is_saved(saved, tmp_path):
    result = run("export", saved, "--format", ",".join(FORMATS).upper(), "-o", tmp_path / "new" / "out")
    assert (result.status, result.out) == (0, "")
    assert names_in(tmp_path / "new" / "out") == sorted(f"talk.{format}" for format in FORMATS)


def test_f_is_short_for_format(saved):
    assert run("export", saved, "-f", "srt").out == render(INTERVIEW, "srt").decode()
    assert run("export", saved, "-f", "all", "-o", saved.parent / "all").status == 0
    assert len(names_in(saved.parent / "all")) == len(FORMATS)


def test_a_folder_gives_every_transcript(saved, tmp_path):
    for name in ("a.srt", "b.VTT", "c.JSON", "talk.ass"):
        save(transcript_of(spoken(f"Only in {name}")), saved.with_name(name))
    assert run("export", saved.parent, "-o", tmp_path / "out").status == 0
    assert names_in(tmp_path / "out") == ["a.txt", "b.txt", "c.txt", "talk (2).txt", "talk.txt"]
    assert (tmp_path / "out/talk.txt").read_bytes() == render(INTERVIEW, "txt")


@pytest.mark.parametrize("flag", ["--skip-existing", "--overwrite"])
def test_results_in_the_folder_itself_do_not_multiply(saved, flag):
    save(INTERVIEW, saved.with_suffix(".vtt"))
    for _ in range(3):
        assert run("export", saved.parent, "--beside", "-f", "srt", flag).status == 0
        assert names_in(saved.parent) == ["talk (2).srt", "talk.json", "talk.srt", "talk.vtt"]


def test_subtitle_flags_apply(saved):
    result = run("export", saved, "--format", "srt", "--line-width", 12, "--max-lines", 1)
    assert max(len(cue.content) for cue in srt.parse(result.out)) <= 12


def test_several_files_are_told_apart_when_printed(saved):
    other = save(transcript_of(spoken("Other.")), saved.with_name("zoo.json"))
    assert run("export", saved.parent).out.endswith(f"\n\n==> {other} <==\nOther.\n")
    lines = run("export", saved, other, "--format", "json").out.splitlines()
    assert [json.loads(line)["file"] for line in lines] == [str(saved), str(other)]


def test_earlier_results_are_replaced_only_when_asked(saved, tmp_path):
    (tmp_path / "talk.txt").write_text("mine")
    assert "talk (2).txt" in run("export", saved, "-o", tmp_path).err
    assert (tmp_path / "talk.txt").read_text() == "mine"
    assert run("export", saved, "-o", tmp_path, "--overwrite", "--quiet") == (0, "", "")
    assert (tmp_path / "talk.txt").read_bytes() == render(INTERVIEW, "txt")


def test_overwrite_spares_inputs_and_this_runs_results(saved, tmp_path):
    other = save(transcript_of(spoken("Other.")), tmp_path / "other" / "talk.json")
    assert run("export", other, saved, "--format", "json", "-o", saved.parent, "--overwrite").status == 0
    found = [load(saved.with_stem(stem)) for stem in ("talk", "talk (2)", "talk (3)")]
    assert found == [INTERVIEW, load(other), INTERVIEW]


def test_a_bad_file_does_not_stop_the_others(saved, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    (tmp_path / "empty").mkdir()
    result = run("export", tmp_path / "bad.json", tmp_path / "empty", saved, saved, "-o", tmp_path / "out")
    assert (result.status, len(result.errors), names_in(tmp_path / "out")) == (1, 2, ["talk.txt"])


def test_a_pattern_that_matches_nothing_is_named(tmp_path):
    result = run("export", tmp_path / "*.json")
    assert result.status == 1 and "No file matches" in result.err


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--format pdf", "choose one of txt"),
        ("--format txt,srt", "add -o"),
        ("--format txt --format srt", "add -o"),
        ("--format docx", "add -o"),
        ("-o result.srt", "--format srt"),
        ("--max-lines 0", "from 1 to 10"),
    ],
)
def test_bad_output_flags_are_explained(saved, flags, advice):
    result = run("export", saved, *flags.split())
    assert (result.status, result.out, len(result.errors)) == (1, "", 1)
    assert advice in result.err


def test_each_failure_in_a_batch_names_its_file_once(saved, tmp_path):
    (bad := tmp_path / "bad.json").write_text("{")
    assert run("export", bad, saved).err.count("bad.json") == 1


def test_a_run_that_failed_saves_only_what_is_missing_when_run_again(saved, tmp_path):
    (late := saved.with_name("zoo.json")).write_text("{")
    command = "export", saved.parent, "--format", "txt,docx", "-o", tmp_path / "out"
    assert run(*command).status == 1
    save(INTERVIEW, late, overwrite=True)
    assert "saved by an earlier run" in run(*command).err
    assert names_in(tmp_path / "out") == ["talk.docx", "talk.txt", "zoo.docx", "zoo.txt"]
    run(*command)
    assert len(names_in(tmp_path / "out")) == 8


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"docx"}))
def test_names_and_text_cannot_steer_the_terminal(tmp_path, format):
    steering = "\x1b]0;owned\x07\x9b2J"
    for number in range(2):
        save(transcript_of(spoken(f"a{steering}", speaker=steering)), tmp_path / f"{number}{steering}.json")
    printed = run("export", tmp_path, "--format", format)
    assert printed.status == 0 and not set(printed.out + printed.err) & set("\x1b\x07\x9b")
    if format == "json":
        assert json.loads(printed.out.splitlines()[0])["file"].endswith(f"{steering}.json")
    else:
        assert r"0\x1b]0;owned\x07\x9b2J.json <==" in printed.out


def test_subtitles_keep_their_cues_through_json_unless_they_are_recut(tmp_path):
    (tmp_path / "film.srt").write_text(SRT, encoding="utf-8")
    assert run("export", tmp_path, "--format", "json", "-o", tmp_path).status == 0
    kept = run("export", tmp_path / "film.json", "--format", "srt", "--line-width", 12)
    assert kept.out == SRT and "add --recut" in kept.err
    recut = run("export", tmp_path / "film.json", "--format", "srt", "--line-width", 12, "--recut")
    assert max(len(line) for cue in srt.parse(recut.out) for line in cue.content.splitlines()) <= 12
