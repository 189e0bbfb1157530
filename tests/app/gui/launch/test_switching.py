"""What real work leaves behind in one language is shown in the next."""

import json
import subprocess
import sys

import numpy as np
import pytest

from stillvoice.locales import Locale
from stillvoice_app.settings import Settings, SettingsFile
from tests.support.clips import clip_samples
from tests.support.media import write_media

#: Opens the window with the files, waits for the queue, and prints what each transcript and job then shows.
LOOK = """
import json, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from stillvoice_app.gui.launch.application import run

def look():
    (window,) = (widget for widget in QApplication.topLevelWidgets() if hasattr(widget, "parts"))
    parts = window.parts
    if not parts.queue.jobs or any(job.state.going for job in parts.queue.jobs):
        return QTimer.singleShot(20, look)

    def said():
        return [m.text for m in parts.messages.current().values() if m.about == parts.messages.subject]

    seen = {}
    for entry in parts.library.entries():
        parts.area.show_entry(entry.id)
        while not parts.area.pane.current.draft.editable:
            application.processEvents()
        seen[entry.title] = said()
    for job in parts.queue.jobs:
        parts.area.show_job(job)
        seen[job.title] = [*said(), parts.queue_panel.list.rows.describe(job).detail]
    print(json.dumps(seen))
    application.quit()

application = QApplication([])
QTimer.singleShot(0, look)
sys.exit(run(sys.argv[1:]))
"""
CUT_OFF = "The recording is cut off at {time}; everything before that was used."
NOT_AUDIO = (
    "{file} is not audio or video that can be read; "
    "it is damaged or wrongly named, so copy or download it again."
)


def seen_in(language, *files):
    SettingsFile().save(Settings(locale=language, model="tiny", device="cpu", detect_language=False))
    done = subprocess.run([sys.executable, "-c", LOOK, *files], capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def expected_in(language):
    words = Locale(language)
    notice, failure = words.tr(CUT_OFF, time="0:03"), words.tr(NOT_AUDIO, file="letter.mp3")
    assert "cut off" not in notice and "not audio" not in failure
    return {"good": [], "cut": [notice], "letter": [failure, failure]}


@pytest.mark.thorough
def test_a_notice_and_a_failed_job_follow_the_language(tmp_path):
    speech = clip_samples("check_a")
    good = write_media(tmp_path / "good.wav", speech)
    cut = write_media(tmp_path / "cut.mp3", np.hstack([speech, np.zeros(4 * 16000, np.float32)]))
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    (letter := tmp_path / "letter.mp3").write_text("Dear Ann,\n" * 50)
    assert seen_in("de", good, cut, letter) == expected_in("de")
    assert seen_in("fr") == expected_in("fr")
