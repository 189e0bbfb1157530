import io
import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest

from stillvoice.errors import OptionError
from stillvoice.exports import render, save
from stillvoice.transcript import Segment
from stillvoice_app import cli
from stillvoice_app.cli import arguments, export, transcribe
from stillvoice_app.cli.reporting import ProgressReporter
from stillvoice_models.base.progress import Progress
from tests.support.command_line import COMMAND, run, start
from tests.support.paths import ROOT
from tests.support.sample_transcripts import INTERVIEW, transcript_of


@pytest.fixture
def saved(tmp_path):
    return save(INTERVIEW, tmp_path / "interview.json")


@pytest.fixture
def windows(monkeypatch):
    opened = []
    monkeypatch.setattr("stillvoice_app.gui.launch.application.run", lambda files: opened.append(files) or 0)
    return opened


def options(*flags):
    parser = arguments.Parser()
    transcribe.register(parser.add_subparsers())
    return arguments.options_from(parser.parse_args(["transcribe", "a.mp3", *map(str, flags)]))


def test_version():
    assert run("--version") == (0, f"stillvoice {version('stillvoice')}\n", "")


@pytest.mark.parametrize("command", ["transcribe", "align", "retime", "speakers", "export"])
def test_every_flag_is_in_the_manual(command):
    manual = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    result = run(command, "--help")
    assert result.status == 0
    assert set(re.findall(r"--[a-z-]+", result.out)) <= set(re.findall(r"--[a-z-]+", manual))


def test_files_or_nothing_open_the_window(windows, saved):
    assert run().status == run(saved, "moved.mp3").status == 0
    assert windows == [[], [str(saved), "moved.mp3"]]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("transcibe a.mp3", "did you mean transcribe?"),
        ("Export", "did you mean export?"),
        ("xyzzy", "neither a command nor a file"),
        ("a.mp3 --format srt", "stillvoice transcribe FILE --format"),
        ("transcribe", "stillvoice transcribe --help"),
        ("transcribe a.mp3 --start soon", "not a time"),
        ("transcribe a.mp3 --langauge de", "did you mean --language?"),
    ],
)
def test_a_mistake_gets_one_line_and_no_window(windows, typed, advice):
    result = run(*typed.split())
    assert (result.status, result.out, windows, result.err.count("\n")) == (2, "", [], 1)
    assert advice in result.err


def test_flags_become_options():
    chosen = options(
        *[
            "--language",
            "German",
            "--candidates",
            "de,en",
            "--preset",
            "accurate",
            "--glossary",
            "AC/DC, Šimon",
        ],
        *["--prompt", "Hello.", "--translate", "--start", "1:30", "--end", "1:02:03.5", "--track", "2"],
        *["--channel", "1", "--no-vad", "--chinese-script", "traditional", "--speakers", "3"],
    )
    assert vars(chosen) == {
        "known_voices": True,
        "verbatim": False,
        "mark_pauses": None,
        "language": "de",
        "candidates": ("de", "en"),
        "translate": True,
        "glossary": ("AC/DC", "Šimon"),
        "prompt": "Hello.",
        "preset": "accurate",
        "start": 90,
        "end": 3723.5,
        "track": 2,
        "channel": 1,
        "vad": False,
        "chinese_script": "traditional",
        "speakers": 3,
    }


def test_a_glossary_is_a_file_or_a_list(tmp_path):
    (tmp_path / "names").write_text("Šimon\r\n田中", encoding="utf-16", newline="")
    assert options("--glossary", tmp_path / "names").glossary == ("Šimon", "田中")
    assert options("--glossary", "Node.js").glossary == ("Node.js",)
    assert len(options("--glossary", ",".join(map("term{}".format, range(200)))).glossary) == 200
    for missing in ("names.txt", tmp_path / "absent", "C:\\Smith, J\\terms", tmp_path):
        with pytest.raises(OptionError, match="no glossary file"):
            options("--glossary", missing)


def test_a_glossarys_guessed_encoding_is_named_and_can_be_overruled(tmp_path, capsys):
    (tmp_path / "names").write_text("Київ", encoding="cp1251")
    options("--glossary", tmp_path / "names")
    assert "names: The encoding was guessed as cp" in capsys.readouterr().err
    assert options("--glossary", tmp_path / "names", "--encoding", "Windows-1251").glossary == ("Київ",)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "command", ["transcribe a.mp3 --glossary", "live --glossary", "align a.mp3", "export"]
)
def test_every_command_that_reads_text_takes_an_encoding(command, saved):
    result = run(*command.split(), saved, "--encoding", "ascii")
    assert result.status == 1 and "is not ascii text" in result.err


def test_a_mistyped_time_gets_examples():
    result = run("transcribe", "talk.mp3", "--start", "1:75")
    assert result.status == 2 and "'1:75' is not a time such as 90, 1:30 or 1:02:30.5; see" in result.err


def test_wildcards_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(arguments, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.chdir(tmp_path)
    for name in ("b [x].mp3", "a [x].mp3", "c x.mp3"):
        Path(name).touch()
    assert arguments.expand_wildcards(["*[x].mp3", "*.wav"]) == ["a [x].mp3", "b [x].mp3", "*.wav"]


def test_an_unexpected_error_is_one_sentence(saved, monkeypatch):
    monkeypatch.setattr(export, "read_transcript", lambda *_: 1 / 0)
    result = run("export", saved)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "ZeroDivisionError" in result.err
    monkeypatch.setenv("STILLVOICE_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        run("export", saved)


def test_output_is_utf8_on_a_legacy_code_page(saved):
    out, err = start("export", saved, "田中.json", PYTHONIOENCODING="cp437").communicate()
    assert render(INTERVIEW, "txt") in out
    assert b"no file \\u7530\\u4e2d.json" in err


def test_a_closed_pipe_ends_quietly(tmp_path):
    long = save(transcript_of(Segment(0, 9, "word " * 100_000)), tmp_path / "long.json")
    with start("export", long) as process:
        process.stdout.read(4)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not os.path.lexists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_behind_the_output_is_one_sentence(saved):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, "export", saved], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)


def test_it_works_without_standard_streams(saved, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert cli.main(["export", str(saved)]) == cli.main(["export", str(saved), "-o", str(saved.parent)]) == 0
    assert saved.with_suffix(".txt").exists()


def test_export_imports_nothing_heavy(saved):
    process = start("export", saved, "--format", "srt,json", "-o", saved.parent, PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +(\w+)", process.communicate()[1].decode(errors="replace")))
    assert process.returncode == 0 and "stillvoice" in imported
    assert not imported & {"openvino", "numpy", "av", "PySide6", "huggingface_hub", "docx", "tqdm"}


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_a_bar_or_a_few_lines(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    with ProgressReporter("a.mp3") as report:
        for done in range(100):
            report(Progress("downloading", done * 1e6, 150e6))
        report(Progress("compiling", device="npu"))
        report(Progress("transcribing", 30, 60, "cpu"))
        report(Progress("transcribing", 61, 60, "cpu"))
    if terminal:
        assert "of 150MB" in stream.getvalue() and "a.mp3 on the CPU  50%" in stream.getvalue()
    else:
        assert stream.getvalue().splitlines() == [
            "Downloading the model",
            "Compiling the model on the NPU",
            "Transcribing a.mp3 on the CPU: 50%",
        ]


def test_the_computer_is_kept_awake_until_a_command_ends_even_in_failure(monkeypatch, tmp_path):
    wishes = []
    monkeypatch.setattr("stillvoice_models.base.awake.Awake.keep", lambda _, wanted: wishes.append(wanted))
    assert run("export", tmp_path / "missing.json").status == 1 and wishes == [True, False]
