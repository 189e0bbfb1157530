import json
import os
import subprocess
import sys
from pathlib import Path

import soundfile
from PySide6.QtGui import QTextCursor

from stillvoice import LiveUpdate, Word
from stillvoice_app.gui.record.caption_text import CaptionText
from tests.support.clips import clip_path, clip_text, word_error_rate

SPOKEN = clip_text("check_b")


def scene(sound, name):
    sound.plug_in("Desk")
    command = [sys.executable, Path(__file__).with_name("window_scenes.py"), name, clip_path("check_b")]
    result = subprocess.run(
        command, env={**os.environ, **sound.environment}, capture_output=True, timeout=600
    )
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    assert result.returncode == (9 if name == "crash" else 0)
    return json.loads(result.stdout or "null")


def test_stopping_leaves_an_entry_that_can_be_redone(sound):
    seen = scene(sound, "stop_and_redo")
    assert "water" in seen["large"]
    assert word_error_rate(SPOKEN, seen["live"]["text"]) < 0.15
    assert word_error_rate(SPOKEN, seen["redone"]["text"]) < 0.15
    assert seen["redone"]["revision"] > seen["live"]["revision"]
    assert not seen["inference_here"]


def test_the_recording_outlives_its_captions_and_its_microphone(sound):
    seen = scene(sound, "lose_the_captions_then_the_microphone")
    assert seen["messages"][0].startswith("The captions stopped, but no audio is lost.")
    assert seen["messages"][1].startswith("The microphone Desk was unplugged")
    assert seen["status"].startswith("No microphone was found")
    assert soundfile.info(seen["media"]).duration > 2.5


def test_a_crash_is_recovered_at_the_next_start(sound, open_window, qtbot):
    scene(sound, "crash")
    window = open_window(model="tiny")
    qtbot.waitUntil(lambda: bool(window.banner.messages))
    (entry,) = window.library.entries()
    assert "recovered" in window.banner.messages[0]
    assert word_error_rate(SPOKEN, window.library.load(entry.id).text) < 0.15
    assert soundfile.info(entry.media).duration > 2.5


def test_only_the_grey_text_is_replaced_and_markup_stays_text(qtbot):
    qtbot.addWidget(view := CaptionText())

    def is_grey(position):
        cursor = QTextCursor(view.document())
        cursor.setPosition(position)
        return cursor.charFormat().foreground().color() == view.palette().placeholderText().color()

    view.show_update(LiveUpdate(provisional=(Word(" 𠮷", 0, 1), Word(" later", 9, 10))))
    assert view.toPlainText() == "𠮷\nlater"
    view.show_update(LiveUpdate(confirmed=(Word(" <b>One", 0, 1),), provisional=(Word(" too", 1, 2),)))
    assert (view.toPlainText(), is_grey(3), is_grey(9)) == ("<b>One too", False, True)
    view.show_update(LiveUpdate(confirmed=(Word(" two.", 1, 2),)))
    assert (view.toPlainText(), is_grey(9)) == ("<b>One two.", False)
