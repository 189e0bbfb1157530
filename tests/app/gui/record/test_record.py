import json
import os
import subprocess
import sys

import pytest
import soundfile

from tests.app.gui.driving import message_texts
from tests.support.clips import clip_path, clip_text, word_error_rate
from tests.support.paths import ROOT

SPOKEN = clip_text("check_b")


def scene(sound, name):
    sound.plug_in("Desk")
    command = [sys.executable, "-m", "tests.app.gui.record.scenes", name, clip_path("check_b")]
    result = subprocess.run(
        command, env={**os.environ, **sound.environment}, cwd=ROOT, capture_output=True, timeout=600
    )
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    assert result.returncode == (9 if name == "crash" else 0)
    return json.loads(result.stdout or "null")


@pytest.mark.thorough
def test_stopping_leaves_an_entry_that_can_be_redone(sound):
    seen = scene(sound, "stop_and_redo")
    assert "water" in seen["large"]
    assert word_error_rate(SPOKEN, seen["live"]["text"]) < 0.15
    assert word_error_rate(SPOKEN, seen["redone"]["text"]) < 0.15
    assert seen["redone"]["revision"] > seen["live"]["revision"]
    assert not seen["inference_here"]


@pytest.mark.thorough
def test_the_meter_moves_first_a_pause_is_left_out_and_a_mark_outlasts_a_redo(sound):
    seen = scene(sound, "pause_and_mark")
    assert all(word_error_rate(SPOKEN, text) < 0.15 for text in seen["texts"])
    assert all("table" in words for words in seen["marked"])


@pytest.mark.thorough
def test_the_recording_outlives_its_captions_and_its_microphone(sound):
    seen = scene(sound, "lose_the_captions_then_the_microphone")
    assert seen["messages"][0].startswith("The captions stopped, but no audio is lost.")
    assert seen["messages"][1].startswith("The microphone Desk was unplugged")
    assert seen["status"].startswith("No microphone was found")
    assert soundfile.info(seen["media"]).duration > 2.5


@pytest.mark.thorough
def test_the_sides_of_a_call_become_speakers(sound):
    sound.add_output("phones")
    seen, far = scene(sound, "call"), clip_text("check_a")
    assert word_error_rate(f"{SPOKEN} {far}", seen["live"]["text"]) < 0.2
    assert list(seen["sides"]) == ["Speaker 1", "Speaker 2"]
    assert word_error_rate(SPOKEN, seen["sides"]["Speaker 1"]) < 0.15
    assert word_error_rate(far, seen["sides"]["Speaker 2"]) < 0.2


@pytest.mark.thorough
def test_a_crash_is_recovered_at_the_next_start(sound, open_window, qtbot):
    scene(sound, "crash")
    window = open_window(model="tiny")
    qtbot.waitUntil(lambda: bool(message_texts(window)))
    (entry,) = window.parts.library.entries()
    assert window.parts.library.load(entry.id).highlights[0].note.startswith("Marked at")
    assert "recovered" in message_texts(window)[0]
    assert word_error_rate(SPOKEN, window.parts.library.load(entry.id).text) < 0.15
    assert soundfile.info(entry.media).duration > 2.5
