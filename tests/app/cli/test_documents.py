import mammoth
import pytest

from stillvoice.exports import save
from stillvoice_app.cli import main
from tests.support.clips import clip_path
from tests.support.sample_transcripts import INTERVIEW


@pytest.fixture
def saved(tmp_path):
    return str(save(INTERVIEW, tmp_path / "Interview 3.json"))


def test_times_and_layouts_are_printed(saved, capsys):
    assert main(["export", saved, "--times", "5"]) == main(["export", saved, "--layout", "ATLAS.ti"]) == 0
    printed = capsys.readouterr().out
    assert "\n田中: A map of London.\n\n[00:00:08] 田中" in printed and "[00:00:03] 田中: A map" in printed


@pytest.mark.thorough
def test_a_report_is_named_after_its_transcript(saved, tmp_path):
    flags = "--layout", "report", "--date", "9 March", "--recording", str(clip_path("sample"))
    assert main(["export", saved, "--format", "docx", "--beside", *flags]) == 0
    with (tmp_path / "Interview 3.docx").open("rb") as file:
        text = mammoth.extract_raw_text(file).value
    assert text.startswith("Interview 3\n\nRecording\tsample.flac\n\nDate\t9 March\n")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--times 0", "whole number"),
        ("--times off --layout nvivo", "own times"),
        ("--recording x", "no recording"),
    ],
)
def test_flags_that_make_no_sense_are_refused(saved, capsys, flags, words):
    assert main(["export", saved, *flags.split()]) != 0
    assert words in capsys.readouterr().err
