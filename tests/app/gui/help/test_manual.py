import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from stillvoice_app.gui.controllers.helping import key_areas
from stillvoice_app.gui.help.keys import listed_keys
from stillvoice_app.gui.help.manual import Manual
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.painted import FlatButton
from tests.app.gui.driving import press
from tests.support.paths import ROOT

pytestmark = pytest.mark.thorough


def test_f1_opens_the_manual_whose_links_and_search_work(no_models, open_window):
    window = open_window()
    press(window, Qt.Key.Key_F1)
    manual = window.findChild(Manual)
    assert manual.view.toPlainText().startswith("The window")
    assert manual.contents.count() == len([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), "Keys"])
    press(manual.view, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    assert manual.search.hasFocus()
    manual.view.anchorClicked.emit(QUrl("formats.md#the-report"))
    assert manual.contents.currentItem().text() == "File formats"
    assert manual.view.textCursor().block().text() == "The report"
    manual.search.setText("from interviews to QUOTES")
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.view.textCursor().selectedText().lower() == "from interviews to quotes"
    assert manual.isVisible() and manual.contents.isRowHidden(0)


def test_the_list_of_keys_is_the_windows_own(no_models, open_window):
    window = open_window()
    command(window.parts.area.pane, "Something <new>", print, "Ctrl+F12")
    listed = listed_keys(window, key_areas(window.parts))
    assert listed["Playing"]["Play or pause"] == ["Ctrl+Space", "F9"]
    shown = {key for commands in listed.values() for keys in commands.values() for key in keys}
    real = {key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()}
    assert shown == {key.replace("Return", "Enter") for key in real}
    press(window, Qt.Key.Key_F1, Qt.KeyboardModifier.ControlModifier)
    assert "Ctrl+F12\nSomething <new>" in window.findChild(Manual).view.toPlainText()


@pytest.mark.parametrize("text", ["打开(&O)…", "打开 (&O)…", "打开（&O）…", "打开…(&O)"])
def test_a_mnemonic_in_brackets_shows_only_in_menus(qtbot, text):
    qtbot.addWidget(window := QWidget())
    action = command(window, text, print, "Ctrl+O", "Ctrl+Return", "Ctrl+Enter")
    assert action.text() == text and action.toolTip() == "打开 (Ctrl+O)"
    assert command(window, text, print).toolTip() == FlatButton(action=action).text() == "打开"
    assert listed_keys(window, {"All": window}) == {"All": {"打开": ["Ctrl+O", "Ctrl+Enter"]}}


def test_the_manual_and_time_run_from_the_left_in_a_mirrored_window(no_models, open_window, request):
    request.addfinalizer(lambda: QApplication.setLayoutDirection(Qt.LayoutDirection.LeftToRight))
    QApplication.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    window = open_window()
    manual, transport = Manual("", window), window.parts.area.pane.transport
    assert manual.isRightToLeft() and transport.isRightToLeft()
    assert all(part.isLeftToRight() for part in (manual.view, transport.waveform, transport.seek_bar))
