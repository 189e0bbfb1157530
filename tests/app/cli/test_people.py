import json
from dataclasses import replace

import pytest
import soundfile

from stillvoice import TranscriptLibrary, exports
from tests.support.command_line import run
from tests.support.conversations import conversation
from tests.support.people import speech_of, stored
from tests.support.sample_transcripts import INTERVIEW


@pytest.fixture
def call(tmp_path, speaker_models, shared_graphs):
    """A stereo recording, and its transcript with numbered speakers."""
    rows, text = conversation("ABABAB")
    soundfile.write(media := tmp_path / "call.wav", rows.T, 16000)
    numbered = (replace(s, speaker=f"Speaker {n % 2 + 1}") for n, s in enumerate(text.segments))
    return media, replace(text, segments=tuple(numbered))


@pytest.mark.thorough
def test_a_channel_is_remembered_and_named_until_it_is_forgotten(call, tmp_path):
    media, text = call
    (saved := tmp_path / "call.json").write_bytes(exports.render(text, "json"))
    refused = run("people", "add", "Bo", media)
    assert refused.status == 1 and "more than one voice. Choose the person's channel" in refused.errors[0]
    assert (
        run("people", "add", "Bo", media, "--channel", 2).out
        == "The voice of Bo is remembered, from 1 recording.\n"
    )
    assert run("people", "add", "Ann", media, "--transcript", saved, "--speaker", "Speaker 1").status == 0
    assert run("people", "forget", "ann").status == 0
    found = run("speakers", media, saved, "--afresh")
    assert "\nBo: " in found.out and "Ann" not in found.out and "Speaker 2 is named Bo" in found.err
    assert "Bo:" not in run("speakers", media, saved, "--afresh", "--no-known-voices").out


@pytest.mark.thorough
def test_old_transcripts_are_named_on_request_and_a_confirmation_is_learnt(call, tmp_path):
    (media, text), library = call, TranscriptLibrary()
    entry_id, lost = library.add(text, media), library.add(text, tmp_path / "gone.wav")
    soundfile.write(bo := tmp_path / "bo.wav", speech_of("B"), 16000)
    run("people", "add", "Bo", bo)
    found = run("people", "find", "--all", "--json")
    assert json.loads(found.out) == [{"id": entry_id, "speaker": "Speaker 2", "name": "Bo", "sure": True}]
    assert found.status == 1 and f"Transcript {lost}" in found.errors[0]
    assert "Another speaker" in run("people", "confirm", entry_id, "Speaker 1", "bo").errors[0]
    assert "from 2 recordings" in run("people", "confirm", entry_id, "Bo", "Bo").out
    assert "not learnt" in run("people", "confirm", lost, "Speaker 1", "Ann").errors[0]
    assert [s.speaker for s in library.load(entry_id).segments] == ["Speaker 1", "Bo"] * 3


def test_listing_renaming_searching_and_backing_up(tmp_path):
    assert "Nobody is remembered" in run("people", "list").err
    stored("Šimon"), TranscriptLibrary().add(INTERVIEW, title="Map")
    assert "old name stays in 1 transcript" in run("people", "rename", "šimon", "Simon").out
    run("people", "rename", "Simon", "Šimon")
    assert run("people", "rename", "Šimon", "Sam", "--transcripts").out == "Renamed Šimon to Sam.\n"
    assert json.loads(run("people", "list", "--json").out) == [
        {"name": "Sam", "recordings": 1, "seconds": 10.0}
    ]
    assert "Map" in run("library", "list", "--speaker", "sam").out
    assert "Sam: " in run("library", "search", "find", "--speaker", "sam").out
    assert not run("library", "search", "map", "--speaker", "sam").out
    run("library", "backup", "--voices", "-o", backup := tmp_path / "all.zip")
    run("people", "forget", "Sam")
    assert "Remembered again by voice: “Sam”" in run("library", "restore", backup).out


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["add", " ", "a.wav"], "can't be blank"),
        (["add", "Ann", "missing.wav"], "missing.wav"),
        (["add", "Ann", "a.wav", "--start", "9", "--end", "3"], "range is empty"),
        (["add", "Ann", "a.wav", "--speaker", "Bo"], "add --transcript"),
        (["forget", "Ann"], "Nobody called “Ann”"),
        (["find"], "their ids, or --all"),
        (["find", "--all"], "Nobody is remembered"),
        (["confirm", "7", "Speaker 1", "Ann"], "no transcript 7"),
    ],
)
def test_mistakes_are_explained(words, reason):
    result = run("people", *words)
    assert result.status == 1 and reason in result.errors[0]
