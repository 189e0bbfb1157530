"""The main menu, and the keys that work anywhere in the window."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from stillvoice.locales import ENGLISH
from stillvoice_app.base.locale import present, shown, tr
from stillvoice_app.gui.controllers.adding import Adding
from stillvoice_app.gui.controllers.choices import Choices
from stillvoice_app.gui.controllers.helping import show_keys, show_manual
from stillvoice_app.gui.controllers.library_files import LibraryFiles
from stillvoice_app.gui.controllers.replacing_everywhere import ReplacingEverywhere
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.actions import command, item
from stillvoice_app.gui.widgets.dialogs import message_box
from stillvoice_app.gui.widgets.message_tray import MessageTray
from stillvoice_models.base.phrases import sentences
from stillvoice_models.base.storage import home


def fill_main_menu(
    parts: Parts,
    adding: Adding,
    choices: Choices,
    library: LibraryFiles,
    replacing: ReplacingEverywhere,
    show_people: Callable[[], None],
    leave: Callable[[], None],
) -> None:
    window, sidebar, menu = parts.sidebar.window(), parts.sidebar, parts.sidebar.menu

    def add(text: str, run: Callable[[], object], *keys: str) -> QAction:
        menu.addAction(action := command(window, text, run, *keys))
        return action

    def search() -> None:
        parts.columns.reveal()
        parts.library_panel.search.setFocus()
        parts.library_panel.search.selectAll()

    sidebar.add_source(add(tr("&Add recordings…"), adding.choose_files, "Ctrl+O"), "add")
    add(tr("Add a &folder…"), adding.choose_folder, "Ctrl+Shift+O")
    add(tr("&Join the parts of a recording…"), adding.choose_parts)
    # Translators: a verb, in the menu and on a button.
    record = sidebar.add_source(add(tr("&Record"), parts.record.open, "Ctrl+Shift+R"), "record")
    idle = record.text()
    parts.record.ticked.connect(lambda elapsed: record.setText(f" {elapsed}" if elapsed else idle))
    parts.record.ticked.connect(sidebar.recording.setText)
    menu.addSeparator()
    add(tr("&Pause or resume all"), parts.queue_panel.toggle_all, "Ctrl+Shift+P")
    add(tr("Search all &transcripts"), search, "Ctrl+Shift+F")
    add(tr("Show or &hide the sidebar"), parts.columns.toggle, "Ctrl+B")
    add(tr("Go to the &next area"), lambda: _focus_next_area(parts), "F6")
    menu.addSeparator()
    add(tr("People and &voices"), show_people)
    names = menu.addMenu(tr("Ps&eudonyms"))
    item(names, tr("&Replace a name…"), replacing.ask)
    item(names, tr("&Undo the last replacement…"), replacing.undo_latest)
    item(names, tr("&Clear the undo history…"), replacing.clear_history)
    add(tr("Back &up the library…"), library.back_up)
    add(tr("Rest&ore a backup…"), library.restore)
    menu.addSeparator()
    sidebar.add_tool(add(tr("&Models…"), choices.show_models, "Ctrl+Shift+M"), "models")
    sidebar.add_tool(add(tr("&Settings…"), choices.show_settings, "Ctrl+,"), "settings")
    add(tr("Open the &data folder"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(home())))
    menu.addSeparator()
    add(tr("Manua&l"), lambda: show_manual(parts), "F1")
    # Translators: the list of keyboard shortcuts.
    add(tr("&Keys"), lambda: show_keys(parts), "Ctrl+F1")
    add(tr("A&bout Stillvoice"), lambda: _about(window))
    menu.addSeparator()
    add(tr("&Quit"), leave, "Ctrl+Q")
    command(window, tr("Main menu"), sidebar.show_menu, "F10")
    command(window, tr("Turn language detection on or off"), parts.options.toggle_detection, "Alt+D")


def _focus_next_area(parts: Parts) -> None:
    library, main = parts.library_panel, parts.area
    areas: list[tuple[QWidget, QWidget | None]] = [
        (parts.options, parts.options.detect),
        (parts.queue_panel, parts.queue_panel.list),
        (library, library.hits if library.hits.isVisible() else library.entries),
        (parts.sidebar.rail, parts.sidebar.unfold),
        (main, main),
        *((tray.cards, tray.first_button()) for tray in main.findChildren(MessageTray)),
    ]
    visible = [(area, target) for area, target in areas if target and area.isVisible()]
    focused = QApplication.focusWidget()
    current = max(
        (n for n, (area, _) in enumerate(visible) if focused and area.isAncestorOf(focused)), default=-1
    )
    visible[(current + 1) % len(visible)][1].setFocus(Qt.FocusReason.TabFocusReason)


def _about(window: QWidget) -> None:
    from importlib.metadata import version

    paragraphs = (
        f"Stillvoice {version('stillvoice')}",  # untranslated
        tr("Offline transcription. Free software under the MIT licence, built with OpenVINO and Qt."),
        tr("The Whisper models are by OpenAI, under the MIT licence."),
        tr(
            "Parakeet TDT 0.6B v3 is by NVIDIA, under the licence CC BY 4.0 "
            "(https://creativecommons.org/licenses/by/4.0/). Stillvoice converts it, and rounds its weights "
            "to 8 bits. NVIDIA does not endorse Stillvoice."
        ),
        sentences(
            tr("The window's translations into other languages are machine-made.")
            if present().name == ENGLISH
            else tr("This translation of the window is machine-made."),
            # Translators: the manual is in English, so keep the name of its page as it is.
            tr("The manual's page “Translating” says how to correct a translation or add one."),
        ),
        tr("Transcripts, models and settings are in {folder}.", folder=home()),
    )
    text = "\n\n".join(map(shown, paragraphs))
    box = message_box(window, QMessageBox.Icon.NoIcon, tr("About Stillvoice"), text)
    box.setIconPixmap(QApplication.windowIcon().pixmap(64))
    # Qt would make it half as wide as a small screen, and so taller than the screen.
    box.setStyleSheet("#qt_msgbox_label { min-width: 490px; }")
    box.exec()
    box.deleteLater()
