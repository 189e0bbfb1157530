import logging
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from stillvoice_app.gui.launch import logs
from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_app.gui.widgets import theme
from stillvoice_app.processes import serve, tasks
from stillvoice_models.base.storage import home
from tests.app.gui.driving import click, pick, press, queued, wait


def test_settings_are_checked_then_remembered(open_window, tmp_path):
    window = open_window()
    window.resize(window.width(), 610)
    dialog = window.show_settings()
    dialog.glossary.setPlainText(" Siobhán \n\nSmith, John\nSiobhán")
    dialog.translate.setChecked(True)
    dialog.formats["docx"].setChecked(True)
    dialog.candidates.setText("Germann")
    click(dialog, "Save")
    assert dialog.isVisible() and "de (German)" in dialog.problem.text()
    dialog.candidates.setText("German, fr")
    dialog.watched_folder.setText(str(tmp_path / "missing"))
    click(dialog, "Save")
    assert "There is no folder" in dialog.problem.text()
    dialog.watched_folder.clear()
    pick(dialog.device, "cpu")
    click(dialog, "Save")
    window.area.pane.glossary_added.emit("Oyelaran")
    window.close()

    window = open_window()
    settings = window.preferences.now
    assert settings.options().glossary == ("Siobhán", "Smith, John", "Oyelaran")
    assert (settings.candidates, settings.device, settings.export_formats) == (("de", "fr"), "cpu", ("docx",))
    assert window.height() == 610
    click(window.options, "Stop translating into English")
    assert settings.translate and not window.preferences.now.translate


def test_damaged_files_are_reported_in_the_window(open_window):
    for name in ("settings", "queue"):
        (home() / f"{name}.json").write_text("{")
    assert [text.split()[1] for text in open_window().banner.messages] == ["settings", "queue"]


def test_the_theme_follows_the_system_until_one_is_chosen(window):
    def background():
        return window.grab().toImage().pixelColor(5, window.height() // 2).name()

    system_changed = QApplication.styleHints().colorSchemeChanged.emit
    system_changed(Qt.ColorScheme.Dark)
    assert background() == theme.DARK["window"]
    assert QApplication.palette().text().color().name() == theme.DARK["text"]
    window.preferences.update(theme="light")
    system_changed(Qt.ColorScheme.Dark)
    assert background() == theme.LIGHT["window"]


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_enough_contrast(colours):
    def luminance(name):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [("white", colours["accent"])] + [
        (colours[ink], colours[paper])
        for ink in ("text", "muted", "link", "danger")
        for paper in ("base", "window", "tint")
    ]
    for pair in pairs:
        assert max(map(luminance, pair)) / min(map(luminance, pair)) >= 4.5, pair


def test_every_control_has_a_name_and_takes_the_keyboard(qtbot, no_models, open_window, tmp_path):
    window = open_window()
    wait(qtbot, lambda: window.models.rows)
    window.banner.warn("Something.")
    window.show_models()
    window.show_settings()
    kinds = (QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, RowList)
    controls = [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and not isinstance(widget.parent(), QLineEdit)
        and not widget.objectName().startswith("Scroll")
    ]
    assert len(controls) > 40
    for control in controls:
        name = QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
        assert control.accessibleName() or name, control
        assert control.focusPolicy().value & Qt.FocusPolicy.TabFocus.value, control


def test_keys_move_between_the_areas(qtbot, no_models, open_window, tmp_path):
    window = open_window()
    queued(qtbot, window, tmp_path / "a.wav")
    press(window, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    assert QApplication.focusWidget() is window.library_panel.search
    for area in (window.options, window.area, window.queue_panel, window.library_panel):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_F6)
        assert area.isAncestorOf(QApplication.focusWidget())


def test_errors_are_logged_without_their_text(window, monkeypatch, caplog):
    secret = "my source is the minister"

    def fail(*_):
        raise ValueError(secret)

    monkeypatch.setitem(tasks.TASKS, "transcribe", fail)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    logs.catch_errors(window.banner.warn)
    with caplog.at_level(logging.ERROR):
        window.queue.worker._end(serve.perform({"task": "transcribe"}, print, None))
        with pytest.raises(ValueError) as caught:
            fail()
        sys.excepthook(caught.type, caught.value, caught.tb)
    assert caplog.text.count("in fail") == 2 and secret not in caplog.text
    assert "Something unexpected" in window.banner.messages[0]
