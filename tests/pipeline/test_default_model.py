"""The model and the options that a user gets without choosing any."""

import json

import pytest
import soundfile

from stillvoice.audio import SAMPLE_RATE
from stillvoice_models.store.catalogue import FIRST_MODEL
from tests.support.clips import clip_path, clip_text, word_error_rate
from tests.support.command_line import run
from tests.support.conversations import conversation
from tests.support.media import hiss, music

pytestmark = pytest.mark.thorough


@pytest.fixture(autouse=True)
def default_model(install_model, home):
    install_model(FIRST_MODEL)


def transcribed(*arguments):
    result = run("transcribe", *arguments, "--format", "json")
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_the_first_command_of_the_readme_prints_the_text():
    result = run("transcribe", clip_path("sample"))
    assert (result.status, word_error_rate(clip_text("sample"), result.out)) == (0, 0)


def test_a_conversation_keeps_every_turn_at_its_time(tmp_path):
    voices, truth = conversation("ABABA")
    soundfile.write(tmp_path / "talk.wav", voices.sum(axis=0), SAMPLE_RATE)
    words = [word for part in transcribed(tmp_path / "talk.wav")["segments"] for word in part["words"]]
    for turn in truth.segments:
        said = (word["word"] for word in words if turn.start <= (word["start"] + word["end"]) / 2 <= turn.end)
        assert word_error_rate(turn.text, "".join(said)) < 0.2


def test_german_is_detected_and_written():
    transcript = transcribed(clip_path("german"))
    assert (transcript["model"], transcript["language"]) == (FIRST_MODEL, "de")
    assert word_error_rate(clip_text("german"), transcript["text"]) < 0.15


def test_music_and_hiss_get_no_words(tmp_path):
    soundfile.write(tmp_path / "noise.wav", music(6) + hiss(6, 0.05), SAMPLE_RATE)
    assert transcribed(tmp_path / "noise.wav")["text"] == ""
