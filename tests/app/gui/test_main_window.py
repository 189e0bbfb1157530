import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_models.base.storage import home
from tests.app.gui.driving import message_texts, opened, press, queued, wait


def test_damaged_files_are_reported_in_the_window(open_window):
    for name in ("settings", "queue"):
        (home() / f"{name}.json").write_text("{")
    assert [text.split()[0] for text in message_texts(open_window())] == ["settings.json", "queue.json"]


def test_every_control_has_a_name_and_takes_the_keyboard(qtbot, no_models, open_window, tmp_path):
    window = open_window()
    wait(qtbot, lambda: window.parts.models.rows)
    window.parts.messages.warn("Something.")
    opened(window, "Models")
    opened(window, "Settings")
    kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, RowList)
    controls = [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and not isinstance(widget.parent(), QLineEdit | QAbstractSpinBox)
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
    wait(qtbot, window.parts.model_step.isVisible)
    press(window, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    assert QApplication.focusWidget() is window.parts.library_panel.search
    for area in (
        window.parts.area,
        window.parts.options,
        window.parts.queue_panel,
        window.parts.library_panel,
    ):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_F6)
        assert area.isAncestorOf(QApplication.focusWidget())


def test_showing_the_window_loads_nothing_heavy():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication; application = QApplication([]);"
        "from stillvoice_app.gui.main_window import MainWindow; window = MainWindow(); window.show();"
        "application.processEvents(); window.shut_down(); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"openvino", "numpy", "av", "PySide6.QtMultimedia"} & set(done.stdout.split())


def test_the_sidebars_buttons_keep_their_whole_text(open_window):
    sidebar = open_window(sidebar_width=0).parts.sidebar
    for button in sidebar.findChildren(QPushButton):
        assert not button.isVisible() or button.width() >= button.sizeHint().width()
