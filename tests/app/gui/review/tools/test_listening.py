import shutil
import threading

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog

from stillvoice_app.gui.playback import peaks
from stillvoice_app.settings import SettingsFile
from tests.app.gui.driving import on_screen, warning


@pytest.fixture
def recording(tmp_path):
    """Thirty quiet seconds, with a faint tone in the twenty-first."""
    samples = np.zeros(30 * 16000)
    samples[20 * 16000 : 21 * 16000] = 0.05 * np.sin(np.arange(16000) / 5)
    soundfile.write(path := tmp_path / "Šimon #1 田中.wav", samples, 16000)
    return path


@pytest.fixture
def multimedia(qapp):
    return pytest.importorskip("PySide6.QtMultimedia", exc_type=ImportError)


@pytest.fixture
def player(pane, multimedia):
    if multimedia.QMediaDevices.defaultAudioOutput().isNull():
        pytest.skip("This computer has no audio output.")
    return pane.transport.player


def click_word(qtbot, editor, index, offset):
    where = editor.cursorRect(editor.cursor_at(index, offset)).center()
    qtbot.mouseClick(editor.viewport(), Qt.MouseButton.LeftButton, pos=where)


def test_peaks_lie_where_the_sound_is(recording, monkeypatch):
    monkeypatch.setattr(peaks, "TILE_SECONDS", 15)
    levels, duration = peaks.read_tile(recording, None, 1, threading.Event())
    assert [n for n, level in enumerate(levels) if level > 128] == list(range(500, 600))
    assert duration == pytest.approx(30)


def test_the_waveform_and_keys_move_the_playhead_and_the_highlight(qtbot, pane, show, press, recording):
    show("one two", "three four", "five six", media=recording)
    qtbot.waitUntil(lambda: any(pane.transport.peaks.between(20, 21)), timeout=30_000)
    waveform = pane.transport.waveform
    qtbot.mouseClick(waveform, Qt.MouseButton.LeftButton, pos=QPoint(round(waveform.width() * 20.7 / 30), 9))
    qtbot.waitUntil(lambda: [s.cursor.selectedText() for s in pane.editor.extraSelections()] == ["six"])
    click_word(qtbot, pane.editor, 1, 8)
    press("Ctrl+J", "Ctrl+J", "Ctrl+L", "Ctrl+]")
    assert (pane.transport.player.position, SettingsFile().load().speed) == (7.5, 1.25)
    assert pane.editor.toPlainText() == "one two\nthree four\nfive six"


def test_playback_goes_on_while_typing(qtbot, pane, show, press, player, recording):
    show("one two", "three four", "five six", media=recording)
    pane.editor.select(1, 0)
    press("Ctrl+Return")
    qtbot.keyClicks(pane.editor, "and ")
    qtbot.waitUntil(lambda: pane.tints.spoken == (1, 10, 14), timeout=15_000)
    press("Ctrl+J")
    qtbot.wait(200)
    assert player.playing and 7 < player.position < 10
    press("Ctrl+Space")
    assert not player.playing and pane.editor.toPlainText() == "one two\nand three four\nfive six"


def test_a_clicked_word_is_played_and_the_playhead_returns(qtbot, pane, show, player, recording, choose):
    show("one two", "three four", "five six", media=recording)
    choose(pane.transport.speed_button.menu(), "Play a word")
    heard = []
    player.moved.connect(heard.append)
    click_word(qtbot, pane.editor, 1, 8)
    qtbot.waitUntil(lambda: not player.playing, timeout=15_000)
    assert min(heard) > 10.2 and 10.9 < max(heard) < 12 and player.position == 10.5


def test_playing_stops_at_the_end_and_starts_over(qtbot, show, player, recording):
    show("one", "two", "three", media=recording)
    player.play(29.7)
    qtbot.waitUntil(lambda: not player.playing, timeout=15_000)
    player.toggle()
    qtbot.waitUntil(lambda: 0.1 < player.position < 5, timeout=15_000)
    assert player.playing


def test_an_unplayable_file_is_explained(qtbot, pane, show, player, tmp_path):
    (tmp_path / "broken.mp3").write_bytes(b"not sound" * 50)
    show("one", media=tmp_path / "broken.mp3")
    player.toggle()
    qtbot.waitUntil(lambda: "can't be played" in warning(pane), timeout=15_000)
    assert not player.playing and "Relink…" in dict(on_screen(pane)[0].offers)


def test_the_transcribed_track_is_the_one_played(pane, show, recording):
    show("one", media=recording, track=2)
    assert pane.transport.player.track == 1  # counted from 0


def test_no_audio_device_is_explained(pane, show, press, recording, multimedia, monkeypatch):
    monkeypatch.setattr(multimedia.QMediaDevices, "defaultAudioOutput", multimedia.QAudioDevice)
    show("one", media=recording)
    press("Ctrl+Space")
    assert "No speakers" in warning(pane) and not pane.transport.player.playing


def test_a_moved_recording_is_relinked_and_its_text_still_opens(
    qtbot, pane, show, library, recording, monkeypatch
):
    moved = shutil.move(recording, recording.with_name("moved.wav"))
    entry_id = show("one two", media=recording)
    qtbot.waitUntil(pane.transport.relink_button.isVisible)
    assert pane.editor.toPlainText() == "one two"
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(moved)], ""))
    pane.transport.relink_button.click()
    assert library.entry(entry_id).media == pane.transport.player.media == moved
    assert pane.transport.waveform.isVisible() and not pane.transport.relink_button.isVisible()
