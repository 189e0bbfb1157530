"""Playback in the real pane, which test_sound.py runs in a process that knows only its sound server.

Each recording is a row of tones, so what comes out of the null sink tells which one plays, and where.
"""

import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from stillvoice import Transcript
from stillvoice.library import Library
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.pane import ReviewPane
from stillvoice_app.settings import SettingsFile
from tests.app.gui.driving import click, news, warning
from tests.support.media import write_media
from tests.support.transcripts_to_edit import spoken, transcript_of

RATE, FRAME, TONE_SECONDS = 16000, 800, 2
A, B = [400 + 100 * n for n in range(10)], [2000 + 100 * n for n in range(10)]


def pitch(frame):
    """None for the click of a seek, whose strongest frequency may be any."""
    power = abs(np.fft.rfft(frame)) ** 2
    return int(power.argmax()) * RATE // FRAME if power.max() > 0.15 * power.sum() else None


class Ear:
    def __init__(self, sink, folder):
        self._file, self._start = folder / f"{sink}.raw", 0
        command = ["parec", f"--device={sink}.monitor", "--format=s16le", "--channels=1", f"--rate={RATE}"]
        with self._file.open("wb") as file:
            self.process = subprocess.Popen([*command, "--latency-msec=20"], stdout=file)

    def forget(self):
        self._start = self._file.stat().st_size // 2

    def tones(self):
        """In Hz for every 50 ms since `forget`; 0 is silence."""
        samples = np.fromfile(self._file, np.int16)[self._start :]
        frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
        return [pitch(frame) if frame.std() > 300 else 0 for frame in frames]

    def level(self):
        """Of the loudest 50 ms in the last 200, since a busy computer leaves gaps."""
        return np.fromfile(self._file, np.int16)[-4 * FRAME :].reshape(4, FRAME).std(axis=1).max()

    def hears(self, *tones):
        self.forget()
        wait(
            lambda: any(self.tones().count(tone) >= 3 for tone in tones), lambda: (tones, self.tones()[-20:])
        )


def wait(condition, detail=str, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, detail()
        QTest.qWait(5)
        time.sleep(0.03)


def pactl(*arguments):
    return subprocess.run(["pactl", *arguments], capture_output=True, text=True, check=True).stdout.strip()


def switch_seek_and_change_speed(pane, a, b, room, _):
    player = pane.transport.player
    for entry, tones in ((a, A), (b, B), (a, A)):
        pane.show_entry(entry)
        player.toggle()
        room.hears(tones[0])
    player.seek(5 * TONE_SECONDS)
    room.hears(A[5])
    player.toggle()
    room.hears(0)
    for entry in (b, a, b):  # with no time to load in between
        pane.show_entry(entry)
        player.play(7 * TONE_SECONDS)
    room.hears(B[7])
    player.set_speed(2.0)
    player.seek(TONE_SECONDS - 0.3)
    room.hears(B[2])
    heard = room.tones()
    assert 0.25 < heard.count(B[1]) * FRAME / RATE / TONE_SECONDS < 0.75, heard
    player.set_speed(0.5)
    player.seek(7 * TONE_SECONDS)
    room.hears(B[7])
    player.seek(10 * TONE_SECONDS - 0.5)
    wait(lambda: not player.playing)
    player.set_speed(1.0)
    player.toggle()
    room.hears(B[0])


def unplug(pane, a, _, room, folder):
    from PySide6.QtMultimedia import QMediaDevices

    def default_is(name):
        wait(lambda: bytes(QMediaDevices.defaultAudioOutput().id().data()) == name)

    player = pane.transport.player
    pane.show_entry(a)
    player.toggle()
    room.hears(A[0])
    module = pactl("load-module", "module-null-sink", "sink_name=phones", "norewinds=1")
    pactl("set-default-sink", "phones")
    default_is(b"phones")
    phones = Ear("phones", folder)
    try:
        player.seek(3 * TONE_SECONDS)
        phones.hears(*A[3:])
    finally:
        phones.process.kill()
    pactl("unload-module", module)
    wait(lambda: not player.playing)
    assert "unplugged" in warning(pane) and player.position >= 3 * TONE_SECONDS
    room.hears(0)
    default_is(b"room")
    player.toggle()
    room.hears(*A[3:])


def name_the_turn_that_is_heard(pane, _a, _b, room, folder):
    def who():
        return "".join(segment.speaker[-1] for segment in editor.draft.segments)

    def press(key):
        QTest.keySequence(editor, QKeySequence(key))

    said = (0, 1), (4, 2), (8, 1), (10, 3), (14, 3)
    segments = tuple(spoken("some words here", start, speaker=f"Speaker {number}") for start, number in said)
    with Library() as library:
        pane.show_entry(library.add(Transcript(segments, duration=20), folder / "a.wav"))
    editor, player = pane.editor, pane.transport.player
    pane.activateWindow()
    wait(pane.isActiveWindow)
    editor.select(0, 0, 4)
    beside = editor.cursorRect(editor.cursor_at(2)).center().y()
    QTest.mouseClick(pane.gutter, Qt.MouseButton.LeftButton, pos=QPoint(30, beside))
    room.hears(*A[5:8])
    press("Ctrl+2")
    assert (who(), news(pane)) == ("12122", "Gave the turn at 0:10 to Speaker 2.")
    player.pause()
    press("Ctrl+1")
    assert who() == "12111"
    press("Ctrl+Home")
    press("Ctrl+3")
    assert who() == "32111"
    stopped_at = player.position
    pane.speakers.play_sample("Speaker 2")
    room.hears(A[2])
    wait(lambda: not player.playing)
    assert player.position == stopped_at


def help_a_typist(pane, a, _, room, __):
    def press(key):
        QTest.keySequence(pane.editor, QKeySequence(key))

    player, starts = pane.transport.player, []
    player.state_changed.connect(lambda: player.playing and starts.append(player.position))
    pane.show_entry(a)
    pane.activateWindow()
    wait(pane.isActiveWindow)
    (menu := pane.transport.speed_button.menu()).aboutToShow.emit()
    for action in menu.findChildren(QAction):
        if action.iconText() == "2 s":
            action.trigger()
    click(pane, "Pause while I type")
    player.seek(4 * TONE_SECONDS)
    press("F9")
    room.hears(*A[4:])
    for stop, go_on in (("x", None), ("F9", "F9")):
        press(stop)
        assert not player.playing
        stopped_at = player.position
        if go_on:
            press(go_on)
        wait(lambda: player.playing)
        assert starts[-1] == stopped_at - 2
        room.hears(*A[2:])
    assert starts[0] == 4 * TONE_SECONDS and pane.editor.toPlainText() == "xone\ntwo"

    press("F9")
    press("Ctrl+End")
    press("Ctrl+Shift+L")
    room.hears(A[5])
    start, end = pane.transport.aids.loop
    places = []
    player.moved.connect(places.append)
    wait(lambda: sum(a >= end - 0.3 and b == start for a, b in pairwise(places)) >= 2, lambda: places)
    assert A[6] not in room.tones() and pane.transport.loop_button.isChecked()
    press("Ctrl+Shift+L")
    room.hears(*A[6:])

    player.seek(0)
    room.hears(*A[:3])
    full = room.level()
    press("Ctrl+Down")
    press("Ctrl+Down")
    wait(lambda: abs(room.level() / full - 0.36) < 0.02, room.level)
    assert SettingsFile().load().volume == 60


def hear_each_track(pane, a, _, room, folder):
    def choose(text):
        (menu := pane.transport.speed_button.menu()).aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()

    first, second = (soundfile.read(folder / name, dtype="float32")[0] for name in ("a.wav", "b.flac"))
    first[4 * RATE : 16 * RATE] = second[: 4 * RATE] = second[16 * RATE :] = 0
    segments = spoken("a question", 0, feed=1), spoken("an answer", 10, feed=2)
    with Library() as library:
        media = write_media(folder / "call.mkv", first, second)
        pane.show_entry(library.add(Transcript(segments, duration=20, heard_apart="tracks"), media))
    player = pane.transport.player
    pane.editor.word_clicked.emit(1, 0)
    room.hears(B[5])
    wait(lambda: not player.playing)
    player.play(1)
    room.hears(A[1])
    room.hears(B[2])
    choose("Audio track 1")
    room.hears(0)
    choose("All transcribed tracks")
    player.seek(12)
    room.hears(B[6])
    player.pause()
    room.hears(0)
    pane.show_entry(a)
    player.play(6)
    room.hears(A[3])
    assert not set(room.tones()) & set(B)


def main(scene, folder):
    application = QApplication([])
    with Library() as library:
        entries = []
        for name, tones in (("a.wav", A), ("b.flac", B)):
            seconds = np.arange(TONE_SECONDS * RATE) / RATE
            soundfile.write(
                folder / name, np.concatenate([np.sin(2 * np.pi * t * seconds) / 2 for t in tones]), RATE
            )
            entries.append(library.add(transcript_of("one", "two"), folder / name))
        pane, room = ReviewPane(library, Preferences()), Ear("room", folder)
        pane.show()
        try:
            room.hears(0)
            scene(pane, *entries, room, folder)
        finally:
            room.process.kill()
            pane.clear()
            application.processEvents()


if __name__ == "__main__":
    main(globals()[sys.argv[1]], Path(sys.argv[2]))
