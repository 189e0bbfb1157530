import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest

from stillvoice_app.gui.controllers.helping import key_areas
from stillvoice_app.gui.help.keys import listed_keys
from stillvoice_app.gui.help.manual import Manual
from stillvoice_app.gui.widgets.actions import command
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
