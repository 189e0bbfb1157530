"""Scenes in the real window, which test_record.py runs in a process that knows only its sound server."""

import json
import os
import subprocess
import sys
import time

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from stillvoice_app.capture import takes
from stillvoice_app.gui.main_window import MainWindow
from tests.app.gui.driving import answer, message_texts, pid_of
from tests.support.clips import clip_path


def wait(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        QTest.qWait(5)
        time.sleep(0.02)


def click(parent, text):
    next(one for one in parent.findChildren(QPushButton) if one.text().strip() == text).click()


def speak(window, clip):
    """Record until the clip's captions have come."""
    click(window.parts.sidebar, "Record")
    page, recorder = window.parts.record.page, window.parts.record.recorder
    wait(page.toggle.isEnabled)
    page.model.setCurrentText("tiny")
    click(page, "Start recording")
    wait(lambda: recorder.seconds and not recorder.loading)
    with subprocess.Popen(["paplay", "--device=room", clip]) as player:
        wait(lambda: page.meter.value > 0.5)
        wait(lambda: player.poll() is not None)
    wait(lambda: "table" in page.text.toPlainText())


def entry_of(window):
    (entry,) = window.parts.library.entries()
    return {
        "text": window.parts.library.load(entry.id).text,
        "media": str(entry.media),
        "revision": entry.revision,
    }


def stop_and_redo(window, clip):
    speak(window, clip)
    large = window.parts.record.page.large.text.toPlainText()
    click(window.parts.record.page, "Stop")
    wait(lambda: window.parts.area.entry_id is not None)
    live = entry_of(window)
    answer(window, "Transcribe at full quality")
    wait(lambda: not window.parts.queue.jobs)
    return {"large": large, "live": live, "redone": entry_of(window)}


def pause_and_mark(window, clip):
    def play(sound):
        with subprocess.Popen(["paplay", "--device=room", sound]) as player:
            wait(lambda: page.meter.value > 0.5)
            wait(lambda: player.poll() is not None and page.meter.value < 0.3)

    window.parts.record.open()
    page, recorder = window.parts.record.page, window.parts.record.recorder
    play(clip)
    assert not list(takes.folder().glob("*"))
    speak(window, clip)
    click(page, "Mark")
    click(page, "Pause")
    play(clip_path("check_a"))
    paused_at = recorder.seconds
    click(page, "Resume")
    wait(lambda: recorder.seconds > paused_at + 0.3)
    click(page, "Stop")
    wait(lambda: window.parts.area.entry_id is not None)
    wait(lambda: not subprocess.check_output(["pactl", "list", "short", "source-outputs"]).count(b"-native"))
    live = window.parts.library.load(1)
    answer(window, "Transcribe at full quality")
    wait(lambda: not window.parts.queue.jobs)
    both = live, window.parts.library.load(1)
    return {"texts": [each.text for each in both], "marked": [each.highlights[0].text for each in both]}


def lose_the_captions_then_the_microphone(window, clip):
    speak(window, clip)
    recorder = window.parts.record.recorder
    os.kill(pid_of(recorder.captions), 9)
    wait(lambda: message_texts(window))
    seconds = recorder.seconds
    wait(lambda: recorder.seconds > seconds + 0.3)
    subprocess.run(["pactl", "unload-module", "module-remap-source"], check=True)
    wait(lambda: window.parts.area.entry_id is not None)
    messages = message_texts(window)
    window.parts.record.open()
    page = window.parts.record.page
    wait(lambda: not page.toggle.isEnabled())
    return {"messages": messages, "status": page.status.text(), **entry_of(window)}


def call(window, clip):
    click(window.parts.sidebar, "Record")
    page, recorder = window.parts.record.page, window.parts.record.recorder
    wait(page.toggle.isEnabled)
    page.model.setCurrentText("tiny")
    page.call.click()
    click(page, "Start recording")
    streams = ["pactl", "list", "short", "source-outputs"]
    wait(lambda: not recorder.loading)
    wait(lambda: recorder.seconds % 1 < 0.2 and subprocess.check_output(streams).count(b"-native") == 2)
    for output, sound, meter in ("room", clip, page.meter), ("phones", clip_path("check_a"), page.far_meter):
        with subprocess.Popen(["paplay", f"--device={output}", sound]) as player:
            wait(lambda meter=meter: meter.value > 0.5)
            wait(lambda player=player: player.poll() is not None)
    seconds = recorder.seconds
    wait(lambda: recorder.seconds > seconds + 0.5)
    click(page, "Stop")
    wait(lambda: window.parts.area.entry_id is not None)
    live = entry_of(window)
    answer(window, "Transcribe with speakers")
    wait(lambda: not window.parts.queue.jobs)
    sides = {}
    for segment in window.parts.library.segments(1):
        sides[segment.speaker] = sides.get(segment.speaker, "") + segment.text
    return {"live": live, "sides": sides, "messages": message_texts(window)}


def crash(window, clip):
    speak(window, clip)
    click(window.parts.record.page, "Mark")
    captions = next(takes.folder().glob("*.captions"))
    wait(lambda: "table" in captions.read_text())
    os._exit(9)


if __name__ == "__main__":
    application, main_window = QApplication([]), MainWindow()
    main_window.parts.preferences.update(model="tiny", device="cpu", detect_language=False)
    main_window.resize(1200, 700)
    main_window.show()
    try:
        outcome = globals()[sys.argv[1]](main_window, sys.argv[2])
    finally:
        main_window.shut_down()
    print(json.dumps({**outcome, "inference_here": "openvino" in sys.modules}))
