import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from stillvoice import OptionError
from stillvoice_app.base.hotkey import Hotkey
from stillvoice_app.desktop.keyboard import Keyboard
from stillvoice_app.desktop.pasting import Paster
from stillvoice_app.gui.dictation import trigger
from stillvoice_app.gui.dictation.dictator import insertable


@pytest.mark.parametrize(
    "text", ["", "A", "Shift+A", "Ctrl", "Ctrl++", "Ctrl+Esc", "Ctrl+Я", "A+F1", "F1, F2"]
)
def test_a_key_that_would_spoil_typing_is_refused(text):
    with pytest.raises(OptionError, match="choose a function key"):
        Hotkey.parse(text)


def test_the_key_that_pastes_is_refused():
    with pytest.raises(OptionError, match="it pastes"):
        Hotkey.parse("Ctrl+V")
    assert Hotkey.parse("Ctrl+Alt+V").key == "V"


@given(
    st.lists(st.sampled_from(["ctrl", " Alt", "Shift", "F9", "d", "Space"]) | st.text(max_size=3), max_size=4)
)
def test_any_text_is_a_key_or_is_refused(parts):
    try:
        hotkey = Hotkey.parse("+".join(parts))
    except OptionError:
        return
    assert Hotkey.parse(str(hotkey)) == hotkey


@given(st.text() | st.text("a \n\r\t\x1b\u2028\x85"))
def test_no_line_break_or_control_is_inserted(text):
    line = insertable(text)
    assert len(line.splitlines()) <= 1 and not any(letter < " " for letter in line)
    assert [letter for letter in line if letter.isalpha()] == [letter for letter in text if letter.isalpha()]


def test_a_space_follows_only_in_scripts_that_have_them():
    assert [insertable(text) for text in (" Hello.\n", "你好。", " \n")] == ["Hello. ", "你好。", ""]


class Key(Keyboard):
    down = False

    def is_held(self):
        self.polls += 1
        return self.down


@pytest.mark.parametrize(
    ("strokes", "expected"),
    [
        ([(0, 3)], ["pressed", "released"]),
        ([(0, 0.1), (3, 3.1)], ["pressed", "pressed"]),
        ([(0, 0.1), (0.2, 0.3), (3, 3.1)], ["pressed", "pressed"]),
        ([(0, 0.1), (0.2, 3)], ["pressed", "released"]),
    ],
    ids=["hold", "press twice", "double press", "double press and hold"],
)
def test_what_the_key_means(qtbot, monkeypatch, strokes, expected):
    key, seen, now = Key(), [], [0]
    monkeypatch.setattr(trigger, "monotonic", lambda: now[0])
    meaning = trigger.Trigger(key, key)
    meaning.pressed.connect(lambda: seen.append("pressed"))
    meaning.released.connect(lambda: seen.append("released"))
    for down, up in strokes:
        for now[0], key.down in ((down, True), (up, True), (up, False)):
            key.polls = 0
            if key.down:
                key.pressed.emit()  # A held key repeats.
            qtbot.waitUntil(lambda: key.polls > 0, timeout=60_000)
    assert seen == expected


def test_a_text_that_comes_while_the_system_keeps_a_paste_waiting_follows_it(qtbot):
    later, refused = ["second"], []

    class Slow(Keyboard):
        def is_held(self):
            if later:
                paster.paste(later.pop(), 1)
                QTest.qWait(50)
            return False

        def is_modified(self):
            return False

        def focus(self):
            return 2

    QApplication.clipboard().setText("mine")
    paster = Paster(keyboard := Slow(), keyboard)
    paster.refused.connect(lambda text, _: refused.append(text))
    paster.paste("first", 1)
    qtbot.waitUntil(lambda: len(refused) == 2, timeout=60_000)
    assert refused == ["first", "second"] and QApplication.clipboard().text() == "mine"
