import json
from dataclasses import replace

import pytest

from stillvoice import exports
from tests.support.clips import clip_path
from tests.support.command_line import run
from tests.support.conversations import conversation
from tests.support.media import write_media


@pytest.fixture
def talk(tmp_path):
    voices, transcript = conversation("AB")
    first, second = transcript.segments
    exports.save(
        replace(transcript, segments=(first, replace(second, speaker="Ben"))), tmp_path / "talk.json"
    )
    return write_media(tmp_path / "talk.wav", voices.sum(0)), tmp_path / "talk.json"


def names(result):
    return [line.partition(":")[0] for line in result.out.splitlines() if line]


@pytest.mark.thorough
def test_transcribing_with_speakers(speaker_models, talk):
    result = run("transcribe", talk[0], "--model", "tiny", "--speakers", "2")
    assert names(result) == ["Speaker 1", "Speaker 2"]
    assert "Finding the speakers of talk.wav" in result.err


@pytest.mark.thorough
def test_speakers_for_a_saved_transcript(speaker_models, talk):
    assert names(run("speakers", *talk)) == ["Speaker 1", "Ben"]
    afresh = json.loads(run("speakers", *talk, "--afresh", "--format", "json").out)
    assert [segment["speaker"] for segment in afresh["segments"]] == ["Speaker 1", "Speaker 2"]


def test_mistakes_are_explained(talk, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    assert "the recording first" in run("speakers", *talk[::-1]).errors[0]
    assert "models import" in run("speakers", *talk).errors[0]
    assert "a number from 1" in run("transcribe", clip_path("check_a"), "--speakers", "many").errors[0]
