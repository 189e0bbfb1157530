import json

import pytest

from stillvoice import TranscriptLibrary
from stillvoice_app.settings import Settings, SettingsFile
from tests.support.command_line import run
from tests.support.media import hiss, write_media
from tests.support.transcripts_to_edit import transcript_of


@pytest.fixture
def library(tmp_path):
    made = TranscriptLibrary()
    made.add(transcript_of("Ask Laura or Lora"), write_media(tmp_path / "Laura.wav", hiss(3)), folder="Pilot")
    return made


def test_a_dry_run_shows_every_place_what_is_near_and_what_would_remain(library):
    SettingsFile().save(Settings(glossary=("Laura",)))
    status, out, _ = run("library", "replace", "Laura", "Eve", "--folder", "Pilot", "--dry-run")
    assert status == 0 and library.load(1).text == "Ask Laura or Lora"
    told = "Ask [Laura → Eve] or Lora", "3 places in 1 transcript", "--also Lora", "“Laura.wav”", "glossary"
    assert [part for part in (*told, "undo history", "earlier") if part not in out] == []


def test_replace_undo_and_clear(library):
    outcome = json.loads(run("library", "replace", "Laura", "Eve", 1, "--also", "Lora", "--json").out)
    assert outcome["replaced"] and [m["found"] for m in outcome["mentions"]].count("Lora") == 1
    assert (library.entries()[0].title, library.load(1).text) == ("Eve", "Ask Eve or Eve")
    assert run("library", "undo").out == "Put “Laura” back for “Eve” in 1 transcript.\n"
    run("library", "replace", "Laura", "Eve", "--all")
    assert json.loads(run("library", "clear-history", "--all", "--json").out) == {"cleared": [1]}
    assert "no replacement to undo" in run("library", "undo").errors[0]
    assert "nothing was replaced" in run("library", "replace", "Laura", "Eve", "--all").out


def test_a_clip_says_what_it_covered(library, tmp_path):
    run("library", "replace", "Laura", "Eve", 1)
    out = run(
        "library", "clip", 1, "--start", 0, "--end", "0:02", "-o", tmp_path / "a.mp3", "--silence", "Lora"
    ).out
    assert "Bleeped 1 place.\nSilenced 1 place." in out and (tmp_path / "a.mp3").stat().st_size


@pytest.mark.parametrize(
    "words",
    [
        "replace Laura Eve",
        "replace Laura Eve 1 --all",
        f"replace Laura Eve 1 {2**70}",
        "replace Laura Eve --folder Other",
        "clear-history",
        "clip 2 --start 0 --end 1 -o a.wav",
        "clip 1 --start 2 --end 1 -o a.wav",
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(library, words):
    result = run("library", *words.split())
    assert result.status and len(result.errors) == 1 and "unexpected" not in result.err
    assert "Laura" in library.load(1).text


@pytest.mark.thorough
def test_transcribing_a_kept_recording_again_names_its_results_after_the_title(tmp_path, home_with_tiny):
    media, folder = write_media(tmp_path / "Laura.wav", hiss(1)), tmp_path / "out"
    command = "transcribe", media, "--model", "tiny", "--to-library"
    assert run(*command).status == 0
    run("library", "replace", "Laura", "Eve", "--all")
    for flag in "--quiet", "--skip-existing", "--overwrite":
        assert run(*command, "-o", folder, flag).status == 0
        assert [file.name for file in folder.glob("[!.]*")] == ["Eve.txt"]
