"""The main menu, and the keys that work anywhere in the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from stillvoice_app.gui.widgets.basics import icon, message_box
from stillvoice_models.base.storage import home

if TYPE_CHECKING:
    from stillvoice_app.gui.main_window import MainWindow


def add_commands(window: "MainWindow") -> None:
    def command(text: str, keys: str, run: Callable[[], object], icon_name: str = "") -> QAction:
        action = QAction(text, window)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: run())
        if icon_name:
            action.setIcon(icon(icon_name))
            action.setIconVisibleInMenu(False)
        window.addAction(action)
        window.menu.addAction(action)
        return action

    def search() -> None:
        window.library_panel.search.setFocus()
        window.library_panel.search.selectAll()

    sidebar = window.sidebar
    sidebar.add_source(command("&Add recordings…", "Ctrl+O", window.choose_files, "add"))
    command("Add a &folder…", "Ctrl+Shift+O", window.choose_folder)
    window.record.button = sidebar.add_source(
        command("&Record", "Ctrl+Shift+R", window.record.show, "record")
    )
    window.menu.addSeparator()
    command("&Pause or resume all", "Ctrl+Shift+P", window.queue_panel.toggle_all)
    command("Search all &transcripts", "Ctrl+Shift+F", search)
    command("Go to the &next area", "F6", lambda: _focus_next_area(window))
    window.menu.addSeparator()
    sidebar.add_footer(command("&Models…", "Ctrl+Shift+M", window.show_models, "models"))
    sidebar.add_footer(command("&Settings…", "Ctrl+,", window.show_settings, "settings"))
    command("Open the &data folder", "", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(home())))
    command("A&bout Stillvoice", "", lambda: _about(window))
    window.menu.addSeparator()
    command("&Quit", "Ctrl+Q", window.close)
    window.menu.removeAction(command("Main menu", "F10", sidebar.menu_button.showMenu))


def _focus_next_area(window: "MainWindow") -> None:
    library, stage = window.library_panel, window.area
    areas: list[tuple[QWidget, QWidget]] = [
        (window.queue_panel, window.queue_panel.list),
        (library, library.hits if library.hits.isVisible() else library.entries),
        (window.options, window.options.detect),
        (stage, stage.welcome.choose_files if stage.welcome.isVisible() else stage.page or stage.pane),
    ]
    areas = [(area, target) for area, target in areas if area.isVisible()]
    focused = QApplication.focusWidget()
    current = next((n for n, (area, _) in enumerate(areas) if focused and area.isAncestorOf(focused)), -1)
    areas[(current + 1) % len(areas)][1].setFocus()


def _about(window: QWidget) -> None:
    from importlib.metadata import version

    text = (
        f"Stillvoice {version('stillvoice')}\n\nOffline transcription with Whisper. "
        "Free software under the MIT licence, built with OpenVINO and Qt."
        f"\n\nTranscripts, models and settings are in {home()}."
    )
    box = message_box(window, QMessageBox.Icon.NoIcon, "About Stillvoice", text)
    box.setIconPixmap(QApplication.windowIcon().pixmap(64))
    box.exec()
    box.deleteLater()
