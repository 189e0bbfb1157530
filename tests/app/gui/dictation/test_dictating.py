"""The window and its real worker, with a stand-in for the microphone, on a desktop that has no keyboard."""

import os
import signal
import sys

import numpy as np
import pytest
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QPushButton, QSystemTrayIcon

from stillvoice import Notice, Segment, Transcript
from stillvoice_app.base import locale
from stillvoice_app.capture.pcm import pcm_of
from stillvoice_app.desktop.keyboard import Keyboard, taken
from stillvoice_app.desktop.pasting import FOCUS_MOVED
from stillvoice_app.gui.dictation import dictation as dictation_module
from stillvoice_app.gui.dictation import listener
from stillvoice_app.gui.settings.dialog import SettingsDialog
from stillvoice_app.processes.messages import Failed, Transcribed
from stillvoice_models.base.phrases import phrase
from tests.app.gui.driving import click, message_texts, pid_of, wait
from tests.support.clips import clip_samples, clip_text
from tests.support.command_line import run
from tests.support.media import silence


class Microphone(QObject):
    heard, failed = Signal(bytes), Signal(object)
    open = None

    def __init__(self, *_):
        super().__init__()

    def start(self):
        Microphone.open = self

    def release(self):
        Microphone.open = None


class Keys(Keyboard):
    """Its hotkey is taken until `is_free`, and the focus never stays."""

    is_free, hotkey, tries, looks = False, None, 0, 0

    def take_hotkey(self, hotkey):
        self.tries += 1
        if not self.is_free:
            raise taken(hotkey)
        self.hotkey = hotkey

    def focus(self):
        self.looks += 1
        return self.looks

    def is_held(self, *_):
        return False

    is_modified = take_escape = close = is_held


@pytest.fixture
def keys(qapp, monkeypatch):
    def open_keyboard(hotkey):
        if hotkey:
            keys.take_hotkey(hotkey)
        return keys

    keys = Keys()
    monkeypatch.setattr(dictation_module, "open_keyboard", open_keyboard)
    monkeypatch.setattr(dictation_module, "RETRY_MS", 10)
    return keys


@pytest.fixture
def window(open_window, monkeypatch):
    monkeypatch.setattr(listener, "Microphone", Microphone)
    monkeypatch.setattr(listener, "find_input", lambda _: None)
    return open_window(dictates=True, detect_language=False, device="cpu")


def say(window, clip, order="toggle"):
    answers = []

    def answer(*given):
        answers.append(given)
        return True

    window.parts.dictation.obey("toggle", answer)
    Microphone.open.heard.emit(pcm_of(clip_samples(clip)))
    window.parts.dictation.obey(order, answer)
    return answers


@pytest.mark.thorough
def test_no_text_is_lost_to_a_cancel_before_it_a_crash_or_a_dictation_after_it(window, qtbot):
    dictator = window.parts.dictation.dictator
    worker, texts = dictator.listener.worker, [clip_text("check_a") + " ", clip_text("check_b") + " "]
    say(window, "sample", "cancel")
    first, second = say(window, "check_a", "print"), say(window, "check_b", "print")
    wait(qtbot, lambda: len(first) == 2)
    os.kill(pid_of(worker), signal.SIGTERM)
    wait(qtbot, lambda: len(second) == 2)
    assert [first[1], second[1]] == [("", text) for text in texts]
    assert not (Microphone.open or dictator.indicator.isVisible() or window.parts.library.entries())

    window.parts.preferences.update(keeps_dictations=True)
    say(window, "check_a")
    wait(qtbot, lambda: not dictator.listener.busy)
    assert (
        texts[0].strip() in dictator.indicator.detail.text() and texts[0].strip() in message_texts(window)[-1]
    )
    next(each for each in dictator.indicator.findChildren(QPushButton) if each.text() == "Copy").click()
    assert QApplication.clipboard().text() == texts[0] and not dictator.indicator.isVisible()
    (entry,) = window.parts.library.entries()
    assert (entry.media, entry.folder) == (None, "Dictations")

    assert dictator.listener.idle.isActive() and pid_of(worker)
    dictator.listener.idle.start(0)
    wait(qtbot, lambda: not pid_of(worker))


@pytest.mark.thorough
def test_a_missing_model_is_told(window, qtbot):
    window.parts.preferences.update(language="yue")
    say(window, "check_a")
    indicator = window.parts.dictation.dictator.indicator
    wait(qtbot, lambda: not window.parts.dictation.dictator.listener.busy)
    assert "No model on this computer can write Cantonese" in indicator.detail.text() and not Microphone.open


def order(window, name):
    answers = []
    window.parts.dictation.obey(name, lambda *given: answers.append(given) or True)
    return answers


def end_with(window, ending):
    worker = window.parts.dictation.dictator.listener.worker
    worker.stop()
    worker.ended.emit(ending)


@pytest.mark.thorough
def test_a_second_crash_keeps_what_was_recognised_and_fails_the_print(window, qtbot):
    dictator, reports = window.parts.dictation.dictator, []
    worker = dictator.listener.worker
    worker.reported.connect(reports.append)
    order(window, "print")
    Microphone.open.heard.emit(pcm_of(np.concatenate([clip_samples("nonstop")[: 23 * 16000], silence(2)])))
    wait(qtbot, lambda: reports)
    first = pid_of(worker)
    os.kill(first, signal.SIGTERM)
    wait(qtbot, lambda: pid_of(worker) not in (0, first))
    os.kill(pid_of(worker), signal.SIGTERM)
    wait(qtbot, lambda: not dictator.listener.busy)
    assert "ended unexpectedly" in dictator.indicator.title.text()
    click(dictator.indicator, "Copy")
    recognised = "".join(word.word for word in reports[0].update.confirmed).strip()
    assert QApplication.clipboard().text() == dictator.last_text == f"{recognised} "
    assert len(recognised.split()) > 20
    ((problem, text),) = order(window, "print")
    assert "ended unexpectedly" in problem and not (text or Microphone.open)
    assert order(window, "print") == [("", "")] and Microphone.open


def test_a_print_that_waits_is_told_of_a_failure(window):
    answers = say(window, "check_a", "print")
    end_with(window, Failed("The model is damaged."))
    assert answers[1:] == [("The model is damaged.", "")]


def test_a_failure_is_shown_translated_and_printed_in_english(window, add_catalogue):
    locale.use(add_catalogue("de", {"{name} is unplugged.": "{name} ist ausgesteckt."}))
    order(window, "toggle")
    Microphone.open.failed.emit(phrase("{name} is unplugged.", name="Desk"))
    end_with(window, Transcribed(Transcript(())))
    indicator = window.parts.dictation.dictator.indicator
    assert indicator.detail.text() == message_texts(window)[-1] == "Desk ist ausgesteckt."
    assert order(window, "print") == [("Desk is unplugged.", "")]


@pytest.mark.thorough
def test_a_refusal_during_the_next_dictation_is_shown_at_its_end(keys, window, qtbot):
    indicator = window.parts.dictation.dictator.indicator
    say(window, "check_a")
    order(window, "toggle")
    wait(qtbot, lambda: any(FOCUS_MOVED in text for text in message_texts(window)))
    assert indicator.meter.isVisible()
    order(window, "cancel")
    assert indicator.isVisible() and indicator.title.text() == FOCUS_MOVED
    click(indicator, "Copy")
    assert QApplication.clipboard().text() == clip_text("check_a") + " " and not indicator.isVisible()


def test_the_indicator_tells_of_a_language_that_was_not_written(window):
    indicator, notice = window.parts.dictation.dictator.indicator, Notice("language", "It sounds like Thai.")
    say(window, "check_a")
    end_with(window, Transcribed(Transcript((Segment(0, 1, " Hello."),), notices=(notice,))))
    click(indicator, "Copy")
    assert indicator.isVisible() and indicator.detail.text() == notice.message
    click(indicator, "Close")
    assert not indicator.isVisible()


def test_a_key_that_was_taken_at_launch_is_tried_again(keys, window, qtbot):
    wait(qtbot, lambda: keys.tries > 2)
    assert any("already uses" in text for text in message_texts(window))
    keys.is_free = True
    wait(qtbot, lambda: keys.hotkey)
    assert not any("already uses" in text for text in message_texts(window))
    assert str(keys.hotkey) in window.parts.dictation.tray.toolTip()


def test_it_is_off_until_it_is_switched_on_and_a_bad_key_is_refused(open_window, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    parts, answers = open_window().parts, []
    parts.dictation.obey("toggle", lambda *given: answers.append(given))
    assert parts.dictation.dictator is None and answers[0][0].startswith("Dictation is off")
    dialog = SettingsDialog(parts.preferences, parts.models, parts.area.window())
    dialog.dictation.switch.setChecked(True)
    dialog.dictation.key.setKeySequence(QKeySequence("D"))
    dialog.accept()
    assert "can't be the dictation key" in dialog.problem.text() and not parts.preferences.now.dictates
    dialog.dictation.key.setKeySequence(QKeySequence("Ctrl+Alt+D"))
    dialog.accept()
    assert parts.dictation.dictator and parts.preferences.now.dictation_key == "Ctrl+Alt+D"
    assert not (tmp_path / "autostart").exists()
    parts.preferences.update(dictates=False)
    assert parts.dictation.dictator is None


def test_the_window_opens_although_dictation_lacks_a_system_library(open_window, monkeypatch):
    monkeypatch.setitem(sys.modules, "stillvoice_app.gui.dictation.dictator", None)
    window = open_window(dictates=True)
    assert any("Dictation is unavailable" in text for text in message_texts(window))
    window.parts.preferences.update(dictates=False)
    assert not any("Dictation" in text for text in message_texts(window))


@pytest.mark.parametrize("has_tray", [True, False])
def test_closing_leaves_it_running_only_where_there_is_a_tray(window, monkeypatch, has_tray):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: has_tray)
    ended, dictation = [], window.parts.dictation
    window.ended.connect(lambda: ended.append(True))
    window.close()
    assert not window.isVisible() and bool(ended) != has_tray
    if has_tray:
        show, _, leave = dictation.tray.contextMenu().actions()
        show.trigger()
        assert window.isVisible()
        leave.trigger()
    assert ended == [True] and dictation.dictator is None


def test_an_order_needs_a_running_window(qapp):
    result = run("dictate", "--toggle")
    assert result.status == 1 and "Stillvoice is not running" in result.errors[0]
