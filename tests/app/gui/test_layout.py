"""The window at each size, with messages, and under the Tab key."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QTextBrowser,
)

from stillvoice import Notice
from stillvoice_app.gui.controllers.speakers_dialog import SpeakersDialog
from stillvoice_app.processes.client import Worker
from tests.app.gui.driving import (
    click,
    click_row,
    opened,
    places,
    press,
    transcript_of,
    wait,
    warning,
)
from tests.app.gui.screens import controls, dialogs, list_models, screens, show_interview
from tests.support.clips import clip_path

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def window(no_models, open_window, monkeypatch):
    """On a computer without a model, and with no workers."""
    monkeypatch.setattr(Worker, "submit", lambda *_: None)
    made = open_window()
    list_models(made)
    return made


def assert_named_and_reached_by_tab(window, screen):
    links = sum(view.toHtml().count("<a ") for view in window.findChildren(QTextBrowser))
    shown, reached = controls(window), set()
    for control in shown:
        name = QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
        assert control.accessibleName() or name, (screen, control)
    for _ in range(2 * len(shown) + links):
        QTest.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert not [each.accessibleName() for each in shown if each.isEnabled() and each not in reached], screen


def test_the_text_has_most_of_a_laptops_height_also_with_a_warning(qtbot, window):
    window.resize(1366, 768)
    pane = show_interview(
        qtbot, window, Notice("missed_speech", "", 1, 2), Notice("damaged_media", "Cut off.")
    )
    assert warning(window) == "Cut off." and pane.editor.viewport().height() >= 0.7 * 768
    assert "parakeet + small" in pane.header.facts.text()


@pytest.mark.thorough
@pytest.mark.parametrize("size", [(640, 480), (960, 500), (1366, 700)])
def test_every_control_is_whole_named_and_reached_by_tab(qtbot, window, tmp_path, size):
    window.resize(*size)
    window.activateWindow()
    for screen in screens(qtbot, window, tmp_path):
        shown = controls(window)
        boxes = [QRect(each.mapTo(window, QPoint()), each.size()) for each in shown]
        assert window.size().toTuple() == size and all(map(window.rect().contains, boxes)), screen
        assert not [pair for pair in combinations(boxes, 2) if pair[0].intersects(pair[1])], screen
        assert_named_and_reached_by_tab(window, screen)


def test_the_keys_go_from_the_first_step_to_the_text_that_takes_its_place(qtbot, window):
    window.activateWindow()
    wait(qtbot, window.parts.model_step.download.hasFocus)
    assert show_interview(qtbot, window).editor.hasFocus()


def test_no_message_moves_a_control_or_widens_the_window(qtbot, window):
    window.resize(640, 480)
    pane = show_interview(qtbot, window)
    before = places(window)
    for number in range(9):
        window.parts.messages.warn(f"{number} {'W' * 300} " * 9, ("Do something about it", print))
    pane.tell("Done.")
    click(window, "8 more")
    assert places(window) == before and window.size().toTuple() == (640, 480) and pane.editor.height() > 100


def test_the_sidebar_folds_away_for_good_and_the_language_stays_in_sight(qtbot, window, open_window):
    window.resize(1366, 700)
    press(window, Qt.Key.Key_B, CTRL)
    press(window, Qt.Key.Key_D, Qt.KeyboardModifier.AltModifier)
    sidebar = window.parts.sidebar
    assert sidebar.isHidden() and sidebar.language.isVisible() and sidebar.language.text() == "EN"
    window.close()
    (window := open_window()).resize(1366, 700)
    assert window.parts.sidebar.isHidden()
    press(window, Qt.Key.Key_F, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert window.parts.library_panel.search.hasFocus() and window.parts.sidebar.width() == 310


def test_in_a_narrow_window_the_sidebar_opens_over_the_text_until_a_transcript_is_chosen(qtbot, window):
    window.resize(640, 480)
    pane = show_interview(qtbot, window)
    before, sidebar = places(pane), window.parts.sidebar
    click(window, "Show the sidebar (Ctrl+B)")
    assert sidebar.isVisible() and places(pane) == before
    click_row(window.parts.library_panel.entries, 0)
    assert sidebar.isHidden()
    window.resize(1366, 700)
    QApplication.processEvents()
    assert sidebar.isVisible() and not sidebar.rail.isVisible()


@pytest.mark.thorough
def test_dialogs_fit_a_small_screen_and_their_controls_are_named_and_reached_by_tab(qtbot, window):
    for name, dialog in dialogs(qtbot, window):
        least = dialog.minimumSizeHint().expandedTo(dialog.minimumSize())
        assert least.width() <= 624 and least.height() <= 440, name
        dialog.activateWindow()
        assert_named_and_reached_by_tab(dialog, name)


def test_enter_presses_the_button_that_has_the_focus(window):
    dialog = opened(window, "Settings")
    dialog.prompt.setText("Not to be saved.")
    (cancel,) = (each for each in dialog.findChildren(QAbstractButton) if each.text() == "Cancel")
    press(cancel, Qt.Key.Key_Return)
    assert not window.parts.preferences.now.prompt
    press(window.parts.model_step.download, Qt.Key.Key_Return)
    assert window.parts.models.task


def test_a_transcript_without_speakers_offers_to_find_them(qtbot, window):
    bar = show_interview(qtbot, window).speaker_bar
    assert not bar.finding.isVisible()
    window.parts.area.show_entry(window.parts.library.add(transcript_of("One."), clip_path("sample")))
    click(bar, "Find speakers")
    assert window.findChild(SpeakersDialog).isVisible()
